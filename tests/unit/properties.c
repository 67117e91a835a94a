/* What must hold for every program, tried on seeded random ones. */
#include <stdlib.h>

#include "fuzz/known/known.h"
#include "fuzz/program/generate.h"
#include "fuzz/targets/campaign.h"
#include "mock/backend.h"
#include "tests/unit/support.h"

#define ROUNDS 1500

static uint8_t bytes[4096];

static void generate_for(uint64_t seed, int provider)
{
	struct generator generator = { seed,
				       seed % 6 == 1 ? AREA_ALL | AREA_CM | AREA_THREADS : AREA_ALL,
				       provider };
	static struct program other;

	generator.more_calls = seed % 3;
	program_generate(&generator, &other, 12);
	program_generate(&generator, &program, 20);
	for (int i = 0; i < 4; i++)
		program_mutate(&generator, &program);
	program_splice(&generator, &program, &other);
}

static void generate(uint64_t seed)
{
	generate_for(seed, -1);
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

static size_t calls_on_second_device(void)
{
	size_t count = 0;

	for (size_t i = 0; i < program.count; i++)
		count += call_device(&program, &program.calls[i]) == 1;
	return count;
}

/* Left to itself, the generator seldom asks for a second one. */
static void two_devices_convert_without_loss(void **state)
{
	size_t total = 0;

	for (uint64_t seed = 0; seed < ROUNDS; seed++) {
		struct generator generator = { seed, AREA_ALL, -1 };
		size_t count;

		program_clear(&program);
		settings_set(&program.settings, SETTING_SECOND_PROVIDER, seed % PROVIDER_COUNT);
		for (int i = 0; i < 12; i++)
			generate_call(&generator, &program, program.count);
		count = calls_on_second_device();
		assert_round_trips();
		assert_int_equal(settings_devices(&program.settings), 2);
		assert_int_equal(calls_on_second_device(), count);
		total += count;
	}
	assert_true(total > ROUNDS);
}

static void assert_decodes_as(const uint8_t *data, size_t size, const char *text)
{
	char *expected;

	parse(text);
	expected = printed(&program);
	program_decode(&program, data, size);
	assert_still(expected);
}

#define BYTES(...) (const uint8_t[]){ __VA_ARGS__ }, sizeof((const uint8_t[]){ __VA_ARGS__ })
#define FORMAT_2 0xff, 2
#define OPEN_DEVICE 0x83
#define SECOND_RXE 0xe8, SETTING_SECOND_PROVIDER, provider_rxe.id

static void format_1_passes_over_what_format_2_added(void **state)
{
	const struct {
		const uint8_t *data;
		size_t size;
		const char *in_format_1, *in_format_2;
	} rows[] = {
		{ BYTES(SECOND_RXE, OPEN_DEVICE), "ctx = ibv_open_device()",
		  "second_provider rxe\nctx = ibv_open_device()" },
		/* The second device comes later, so that only the format rules the argument out. */
		{ BYTES(OPEN_DEVICE, 0, 2, FORMAT_2, SECOND_RXE),
		  "second_provider rxe\nctx = ibv_open_device()",
		  "second_provider rxe\nctx = ibv_open_device(device=1)" },
		{ BYTES(OPEN_DEVICE, 0xf8, FAULT_MMAP, 1), "ctx = ibv_open_device()",
		  "ctx = ibv_open_device() fail mmap:2" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		uint8_t versioned[16] = { FORMAT_2 };

		memcpy(versioned + 2, rows[i].data, rows[i].size);
		assert_decodes_as(rows[i].data, rows[i].size, rows[i].in_format_1);
		assert_decodes_as(versioned, 2 + rows[i].size, rows[i].in_format_2);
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

static void a_new_call_often_uses_what_the_program_has_made(void **state)
{
	unsigned int users = 0, rounds = 400;

	for (uint64_t seed = 0; seed < rounds; seed++) {
		struct generator generator = { seed, AREA_ALL, -1 };
		const struct call *last;

		run_text(CONTEXT "ibv_alloc_dm(ctx)");
		program.count = execution.own_calls;
		last = &program.calls[generate_call(&generator, &program, program.count) - 1];
		for_each_argument(i, last->op)
			users += last->op->arguments[i].kind == KIND_DM;
	}
	assert_in_range(users, rounds / 4, 3 * rounds / 4);
}

static void the_generator_uses_every_op(void **state)
{
	bool used[OP_NUMBERS] = {};

	/* A call of one provider's own is rare, so each provider also gets programs to itself. */
	for (uint64_t seed = 0; seed < 5 * ROUNDS; seed++) {
		generate_for(seed, seed % 2 ? -1 : (int)(seed / 2 % PROVIDER_COUNT));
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

static void a_mutation_leaves_each_reference_to_an_earlier_maker(void **state)
{
	for (uint64_t seed = 0; seed < ROUNDS; seed++) {
		struct generator generator = { seed, AREA_ALL | (seed % 2 ? AREA_THREADS : 0), -1 };

		program_generate(&generator, &program, 12);
		for (int round = 0; round < 20; round++) {
			program_mutate(&generator, &program);
			for (const struct call *call = program.calls;
			     call < &program.calls[program.count]; call++) {
				for_each_argument(i, call->op) {
					int reference = call_reference(call, i);

					assert_true(reference < call - program.calls);
					assert_true(reference < 0 ||
						    program.calls[reference].op->makes ==
							    call->op->arguments[i].kind);
				}
			}
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_mutation_leaves_each_reference_to_an_earlier_maker),
		cmocka_unit_test(text_and_binary_convert_without_loss),
		cmocka_unit_test(two_devices_convert_without_loss),
		cmocka_unit_test(format_1_passes_over_what_format_2_added),
		cmocka_unit_test(unknown_records_change_nothing),
		cmocka_unit_test(a_new_call_often_uses_what_the_program_has_made),
		cmocka_unit_test(the_generator_uses_every_op),
		cmocka_unit_test(a_verdict_does_not_depend_on_what_ran_before),
		cmocka_unit_test(a_warm_start_gives_the_same_verdict),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
