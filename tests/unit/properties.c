/* What must hold for every program, tried on seeded random ones. */
#include <stdlib.h>

#include "fuzz/known/known.h"
#include "fuzz/program/generate.h"
#include "fuzz/targets/campaign.h"
#include "mock/backend.h"
#include "tests/unit/support.h"

#define ROUNDS 1500

static uint8_t bytes[4096];

static void generate(uint64_t seed)
{
	struct generator generator = { seed, AREA_ALL, -1 };
	static struct program other;

	program_generate(&generator, &other, 12);
	program_generate(&generator, &program, 20);
	for (int i = 0; i < 4; i++)
		program_mutate(&generator, &program);
	program_splice(&generator, &program, &other);
}

static size_t random_bytes(uint64_t seed)
{
	struct generator generator = { seed };
	size_t size = random_below(&generator, 200);

	for (size_t i = 0; i < size; i++)
		bytes[i] = random_below(&generator, 256);
	return size;
}

/* Compares the program with what printed as @before, and frees that. */
static void assert_still(char *before)
{
	char *after = printed(&program);

	assert_string_equal(before, after);
	free(before);
	free(after);
}

static void assert_round_trips(void)
{
	char *text = printed(&program);

	parse(text);
	program_decode(&program, bytes, program_encode(&program, bytes, sizeof(bytes)));
	assert_still(text);
}

static void text_and_binary_convert_without_loss(void **state)
{
	for (uint64_t seed = 0; seed < ROUNDS; seed++) {
		generate(seed);
		assert_round_trips();
		program_decode(&program, bytes, random_bytes(seed));
		assert_round_trips();
	}
}

static void unknown_records_change_nothing(void **state)
{
	static const uint8_t unknown[] = { 0xe6, 0x00, 0x05, 0x07, 0xf0, 0x00,
					   0xf9, 0x01, 0xe8, 0x7f, 0x3f, 0x01 };

	for (uint64_t seed = 0; seed < ROUNDS; seed++) {
		size_t size;
		char *text;

		generate(seed);
		text = printed(&program);
		size = program_encode(&program, bytes, sizeof(bytes));
		memcpy(bytes + size, unknown, sizeof(unknown));
		program_decode(&program, bytes, size + sizeof(unknown));
		assert_still(text);
	}
}

static void the_generator_uses_every_op(void **state)
{
	bool used[OP_NUMBERS] = {};

	/* A call of one provider's own is rare. */
	for (uint64_t seed = 0; seed < 5 * ROUNDS; seed++) {
		generate(seed);
		for (size_t i = 0; i < program.count; i++)
			used[program.calls[i].op->number] = true;
	}
	for_each_op(op)
		if (op->run && op->areas & AREA_ALL && !used[op->number])
			fail_msg("%s is never generated", op->name);
}

/* Every result and every title. */
static uint64_t outcome_of(uint64_t seed)
{
	uint64_t hash = 0;

	if (seed % 2)
		generate(seed);
	else
		program_decode(&program, bytes, random_bytes(seed));
	run_parsed();
	for (size_t i = 0; i < execution.step_count; i++)
		hash = hash * 1009 + (uint64_t)execution.steps[i].status * 256 +
		       execution.steps[i].error;
	for (size_t i = 0; i < execution.verdict_count; i++)
		hash += hash_bytes(execution.verdicts[i].finding.title,
				   strlen(execution.verdicts[i].finding.title));
	return hash + (uintptr_t)execution.steered + execution.checked_for_leaks;
}

static void a_verdict_does_not_depend_on_what_ran_before(void **state)
{
	static uint64_t outcomes[ROUNDS];
	size_t succeeded = 0;

	known_load();
	execution.backend = &mock_backend;
	known_activate();
	execution.steer = true;
	for (uint64_t seed = 0; seed < ROUNDS; seed++) {
		outcomes[seed] = outcome_of(seed);
		for (size_t i = 0; i < execution.step_count; i++)
			succeeded += execution.steps[i].status == STATUS_OK;
	}
	assert_true(succeeded > 5UL * ROUNDS);
	for (uint64_t i = 0; i < ROUNDS; i++)
		assert_int_equal(outcome_of(i * 7 % ROUNDS), outcomes[i * 7 % ROUNDS]);
}

static void a_warm_start_gives_the_same_verdict(void **state)
{
	size_t warm = 0;

	known_load();
	execution.backend = &mock_backend;
	known_activate();
	execution.steer = true;
	for (uint64_t seed = 0; seed < ROUNDS; seed++) {
		uint64_t cold;

		execution.warm = false;
		cold = outcome_of(seed);
		execution.warm = true;
		/* An opening is noted, then recorded, then restored. */
		for (int run = 0; run < 3; run++)
			assert_int_equal(outcome_of(seed), cold);
		warm += !!execution.restored_calls;
	}
	execution.warm = false;
	assert_true(warm > ROUNDS / 4);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(text_and_binary_convert_without_loss),
		cmocka_unit_test(unknown_records_change_nothing),
		cmocka_unit_test(the_generator_uses_every_op),
		cmocka_unit_test(a_verdict_does_not_depend_on_what_ran_before),
		cmocka_unit_test(a_warm_start_gives_the_same_verdict),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
