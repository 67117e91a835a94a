/*
 * A sweep of arguments that runs alongside the fuzzing.
 *
 * When an op first succeeds on a provider, that program is kept as a *theme*. Its *variations* each
 * give one argument of that call another value: every constant, every boundary from the largest
 * down, and NULL. When an op first succeeds at all, they also try it on the other providers.
 */
#include <stdlib.h>

#include "fuzz/executor/executor.h"
#include "fuzz/program/generate.h"
#include "fuzz/targets/target.h"

#define MAX_THEME_BYTES 256
/* A bad value may show only in what uses the object. */
#define CALLS_AFTER 6
/* A round has a turn for each argument, and then one for the provider. */
#define TURNS (MAX_ARGUMENTS + 1)
#define ROUNDS (BOUNDARY_COUNT - 1)

static_assert(PROVIDER_COUNT <= ROUNDS, "each provider has a round");

static struct theme {
	unsigned int call, next_turn, size;
	bool varies_provider;
	uint8_t bytes[MAX_THEME_BYTES];
} * themes[OP_NUMBERS * PROVIDER_COUNT];
static size_t theme_count;

static uint64_t providers_met[OP_NUMBERS];

static void add_theme(size_t index, bool varies_provider)
{
	struct theme *theme = calloc(1, sizeof(*theme));

	if (!theme)
		abort();
	execution.program->count = MIN(execution.own_calls, index + 1 + CALLS_AFTER);
	theme->size = program_encode(execution.program, theme->bytes, sizeof(theme->bytes));
	theme->call = index;
	theme->varies_provider = varies_provider;
	themes[theme_count++] = theme;
}

void variations_collect(void)
{
	for (size_t index = 0; index < MIN(execution.own_calls, execution.step_count); index++) {
		const struct step *step = &execution.steps[index];
		const struct op *op = step->call->op;
		uint64_t *met = &providers_met[op->number];
		/* libdrm is the same with every provider. */
		uint64_t meeting = op->areas & AREA_DRM ? UINT64_MAX : step->providers;

		if (step->status != STATUS_OK || step->faults_fired || !(meeting & ~*met))
			continue;
		add_theme(index, !*met && meeting != UINT64_MAX && target_provider < 0);
		*met |= meeting;
	}
}

/* False if the argument has no value for that round. */
static bool vary_argument(struct call *call, unsigned int index, unsigned int round)
{
	const struct argument *argument = &call->op->arguments[index];
	uint64_t boundary = boundary_values[ROUNDS - round];
	unsigned int constants = 0;

	while (argument->constants && argument->constants[constants].name)
		constants++;
	if (argument->type == ARGUMENT_OBJECT && argument->use & USE_NULLABLE && !round)
		call_set(call, index, NULL_OBJECT);
	else if (argument->type == ARGUMENT_CHOICE && round < constants)
		call_set(call, index, argument->constants[round].value);
	else if (argument->type == ARGUMENT_FLAGS && round < constants)
		call_set(call, index, call_value(call, index) ^ argument->constants[round].value);
	else if (argument->type == ARGUMENT_NUMBER &&
		 (boundary <= argument_mask(argument) || (int64_t)boundary < 0))
		call_set(call, index, boundary & argument_mask(argument));
	else
		return false;
	return true;
}

static bool vary(struct theme *theme, struct program *program)
{
	unsigned int arguments = 0;

	if (theme->call >= program->count)
		return false;
	while (program->calls[theme->call].op->arguments[arguments].type)
		arguments++;
	while (theme->next_turn < ROUNDS * TURNS) {
		unsigned int round = theme->next_turn / TURNS, turn = theme->next_turn++ % TURNS;

		if (turn < arguments && vary_argument(&program->calls[theme->call], turn, round))
			return true;
		if (turn == MAX_ARGUMENTS && theme->varies_provider && round < PROVIDER_COUNT) {
			settings_set(&program->settings, SETTING_PROVIDER, round);
			return true;
		}
	}
	return false;
}

bool variations_take(struct generator *generator, struct program *program)
{
	while (theme_count) {
		struct theme **chosen = &themes[random_below(generator, theme_count)];

		program_decode(program, (*chosen)->bytes, (*chosen)->size);
		if (vary(*chosen, program))
			return true;
		free(*chosen);
		*chosen = themes[--theme_count];
	}
	return false;
}
