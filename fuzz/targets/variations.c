/*
 * A sweep of arguments that runs alongside the fuzzing.
 *
 * When an op first succeeds on a provider, that program is kept as a *theme*. Its *variations* each
 * give one argument of that call another value: every constant, every boundary from the largest
 * down, and NULL. When an op first succeeds at all, they also try it on the other providers.
 *
 * A seed's call that has several flags is a theme too. Its variations leave each flag alone, since
 * what one forgets to ask for, another may supply. And a program with a new finding is tried on the
 * other providers, which often copy each other.
 */
#include <stdlib.h>

#include "fuzz/executor/executor.h"
#include "fuzz/program/generate.h"
#include "fuzz/targets/target.h"

#define MAX_THEME_BYTES 512
#define MAX_THEMES 16384
/* A bad value may show only in what uses the object. */
#define CALLS_AFTER 6
/* A round has a turn for each argument, and then one for the provider. */
#define TURNS (MAX_ARGUMENTS + 1)
#define ROUNDS (BOUNDARY_COUNT - 1)

static_assert(PROVIDER_COUNT <= ROUNDS, "each provider has a round");

static struct theme {
	unsigned int call, next_turn, size;
	/* False if the argument has no value for that round. */
	bool (*vary)(struct call *call, unsigned int index, unsigned int round);
	bool varies_provider;
	uint8_t bytes[];
} * themes[MAX_THEMES];
static size_t theme_count;

static uint64_t providers_met[OP_NUMBERS];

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

static bool has_several_flags(const struct call *call, unsigned int index)
{
	return call->op->arguments[index].type == ARGUMENT_FLAGS && call_has(call, index) &&
	       __builtin_popcountll(call_value(call, index)) > 1;
}

static bool leave_one_flag(struct call *call, unsigned int index, unsigned int round)
{
	if (!has_several_flags(call, index) || !(call_value(call, index) & BIT(round)))
		return false;
	call_set(call, index, BIT(round));
	return true;
}

static void add_theme(struct theme head, size_t calls)
{
	uint8_t bytes[MAX_THEME_BYTES];
	struct theme *theme;

	if (theme_count == MAX_THEMES)
		return;
	execution.program->count = MIN(execution.own_calls, calls);
	head.size = program_encode(execution.program, bytes, sizeof(bytes));
	theme = malloc(sizeof(*theme) + head.size);
	if (!theme)
		abort();
	*theme = head;
	memcpy(theme->bytes, bytes, head.size);
	themes[theme_count++] = theme;
}

static void collect_first_success(const struct step *step, unsigned int index)
{
	const struct op *op = step->call->op;
	uint64_t *met = &providers_met[op->number];
	/* libdrm is the same with every provider. */
	uint64_t meeting = op->areas & AREA_DRM ? UINT64_MAX : step->providers;

	if (!(meeting & ~*met))
		return;
	add_theme((struct theme){ index, .vary = vary_argument,
				  .varies_provider =
					  !*met && meeting != UINT64_MAX && target_provider < 0 },
		  index + 1 + CALLS_AFTER);
	*met |= meeting;
}

static void collect_flags(const struct step *step, unsigned int index)
{
	for_each_argument(i, step->call->op) {
		if (has_several_flags(step->call, i)) {
			add_theme((struct theme){ index, .vary = leave_one_flag }, MAX_CALLS);
			return;
		}
	}
}

void variations_collect(bool is_seed)
{
	for (size_t index = 0; index < MIN(execution.own_calls, execution.step_count); index++) {
		const struct step *step = &execution.steps[index];

		if (step->status != STATUS_OK || step->faults_fired)
			continue;
		collect_first_success(step, index);
		if (is_seed && theme_count < MAX_THEMES / 4)
			collect_flags(step, index);
	}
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

		if (turn < arguments && theme->vary &&
		    theme->vary(&program->calls[theme->call], turn, round))
			return true;
		if (turn == MAX_ARGUMENTS && theme->varies_provider && round < PROVIDER_COUNT) {
			settings_set(&program->settings, SETTING_PROVIDER, round);
			return true;
		}
	}
	return false;
}

void variations_spread(void)
{
	if (target_provider < 0)
		add_theme((struct theme){ .varies_provider = true }, MAX_CALLS);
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
