/* What a campaign mutates next: the parents of its features, and the variations of its calls. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/program/generate.h"
#include "fuzz/targets/target.h"
#include "tests/unit/support.h"

#define COUNTERS 64
#define CHOICES 4096

int target_provider = -1;

/* Runs @text, as an input that is only its one-letter @name, and that hits one counter. */
static bool offer(char name, const char *text, size_t counter, unsigned int hits)
{
	run_text(text);
	parents_begin((uint8_t *)&name, 1, COUNTERS);
	parents_note(counter, hits);
	return parents_end();
}

static unsigned int times_chosen(char name)
{
	struct generator generator = { 1 };
	unsigned int times = 0;
	uint8_t input[8];

	for (int i = 0; i < CHOICES; i++) {
		assert_int_equal(parents_take(&generator, input, sizeof(input)), 1);
		times += input[0] == (uint8_t)name;
	}
	return times;
}

static void the_time_goes_to_the_cheapest_input_of_a_neglected_feature(void **state)
{
	assert_true(offer('a', MEMORY, 1, 1));
	assert_false(offer('b', CONTEXT, 1, 1));
	assert_false(offer('c', DOMAIN, 1, 1));
	assert_int_equal(times_chosen('b'), CHOICES);

	/* A second hit is another feature, and a third is not. */
	assert_true(offer('d', MEMORY, 1, 2));
	assert_int_equal(parents_barren_runs(), 0);
	assert_int_equal(times_chosen('d'), CHOICES);
	for (int i = 0; i < 10; i++)
		assert_false(offer('e', MEMORY, 1, 3));
	assert_int_equal(parents_barren_runs(), 10);
	assert_int_equal(times_chosen('b'), CHOICES);
}

/* How many of the calls that are added to @text use its last call's object. */
static unsigned int uses_of_last(const char *text, size_t counter)
{
	struct generator generator = { 1, AREA_MR, -1, .careful = true };
	unsigned int uses = 0;
	uint8_t input[8];

	offer('f', text, counter, 1);
	for (int i = 0; i < 200; i++) {
		size_t last;

		do
			parents_take(&generator, input, sizeof(input));
		while (input[0] != 'f');
		parse(text);
		last = program.count - 1;
		parents_mark_failures(&program);
		generate_call(&generator, &program, program.count);
		for_each_argument(argument, program.calls[program.count - 1].op)
			uses += call_reference(&program.calls[program.count - 1], argument) ==
				(int)last;
	}
	return uses;
}

static void more_calls_build_only_on_what_the_parent_made(void **state)
{
	assert_int_equal(uses_of_last(MEMORY "ibv_reg_mr(pd, mem, access=REMOTE_WRITE)", 2), 0);
	assert_true(uses_of_last(DOMAIN, 2) > 50);
}

/* Each variation of what is new in @text, one after another. The caller frees the result. */
static char *variations_of_input(const char *text, bool is_seed)
{
	struct generator generator = { 1 };
	char *all;
	size_t size;
	FILE *out = open_memstream(&all, &size);

	run_text(text);
	variations_collect(is_seed);
	while (variations_take(&generator, &program))
		program_print(out, &program);
	fclose(out);
	return all;
}

static char *variations_of(const char *text)
{
	return variations_of_input(text, false);
}

static void a_call_is_varied_once_on_each_provider(void **state)
{
	char *first = variations_of(CONTEXT "ibv_create_cq(ctx)");
	char *again = variations_of(CONTEXT "ibv_create_cq(ctx, cqe=5)");
	char *elsewhere = variations_of("provider rxe\n" CONTEXT "ibv_create_cq(ctx)");
	char *failed = variations_of(CONTEXT "ibv_alloc_pd(ctx) fail ioctl:1");

	assert_non_null(strstr(first, "cqe=0)"));
	assert_non_null(strstr(first, "cqe=0xffffffff)"));
	assert_non_null(strstr(first, "provider siw"));
	assert_string_equal(again, "");
	assert_non_null(strstr(elsewhere, "cqe=0)"));
	assert_null(strstr(elsewhere, "provider siw"));
	assert_string_equal(failed, "");
	free(failed);
	free(elsewhere);
	free(again);
	free(first);
}

static void each_flag_of_a_seed_is_tried_alone(void **state)
{
	const char *text =
		MEMORY "ibv_reg_mr(pd, mem, access=REMOTE_READ|MW_BIND)\nibv_alloc_mw(pd)";
	char *of_mutant, *of_seed;

	free(variations_of(text));
	of_mutant = variations_of(text);
	of_seed = variations_of_input(text, true);
	assert_string_equal(of_mutant, "");
	assert_non_null(strstr(of_seed, "access=REMOTE_READ)"));
	assert_non_null(strstr(of_seed, "access=MW_BIND)"));
	assert_non_null(strstr(of_seed, "ibv_alloc_mw("));
	free(of_seed);
	free(of_mutant);
}

static void a_finding_is_tried_on_the_other_providers(void **state)
{
	struct generator generator = { 1 };
	uint64_t tried = 0;

	run_text(DOMAIN);
	variations_spread();
	while (variations_take(&generator, &program)) {
		assert_string_equal(program.calls[program.count - 1].op->name, "ibv_alloc_pd");
		tried |= BIT(settings_provider(&program.settings, 0)->id);
	}
	assert_int_equal(tried, BIT(PROVIDER_COUNT) - 1);

	target_provider = 0;
	variations_spread();
	target_provider = -1;
	assert_false(variations_take(&generator, &program));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_time_goes_to_the_cheapest_input_of_a_neglected_feature),
		cmocka_unit_test(more_calls_build_only_on_what_the_parent_made),
		cmocka_unit_test(a_call_is_varied_once_on_each_provider),
		cmocka_unit_test(each_flag_of_a_seed_is_tried_alone),
		cmocka_unit_test(a_finding_is_tried_on_the_other_providers),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
