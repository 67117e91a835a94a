/* Mutations of the schedule. A call's *rival* is the next one, if that is on another thread. */
#include "fuzz/program/generate.h"

uint8_t libc_calls_seen[OP_NUMBERS][PAUSE_FUNCTION_COUNT];

/* A late call that may overlap others; -1 if there is none. */
static int pick_sharer(struct generator *generator, const struct program *program, size_t end)
{
	size_t first = random_below(generator, end), second = random_below(generator, end);
	int index = (int)MAX(first, second);

	while (index >= 0 && !op_sharing(program->calls[index].op))
		index--;
	return index;
}

static void pick_pause(struct generator *generator, struct call *call)
{
	const uint8_t *seen = libc_calls_seen[call->op->number];
	unsigned int function = 0;

	for (int tries = 0; tries < 16 && (!tries || !seen[function]); tries++)
		function = random_below(generator, PAUSE_FUNCTION_COUNT);
	call->pause.function = function;
	call->pause.nth =
		1 + random_below(generator, one_in(generator, 2) ? MIN(seen[function] ?: 1, 2) :
					    seen[function]	 ?:
								   1);
	call->pause.before = one_in(generator, 2);
}

/* The first object that a call takes; -1 if there is none. */
static int subject_of(const struct call *call)
{
	return call->op->arguments[0].type ? call_reference(call, 0) : -1;
}

/* One of @kind that is made before @end; -1 if there is none. */
static int pick_maker(struct generator *generator, const struct program *program, size_t end,
		      enum kind kind)
{
	unsigned int seen = 0;
	int chosen = -1;

	for (size_t index = 0; index < end; index++)
		if (program->calls[index].op->makes == kind && one_in(generator, ++seen))
			chosen = (int)index;
	return chosen;
}

/* Objects of one kind share the most: tables, pools and numbers. So it makes or ends another. */
static bool invent_rival(struct generator *generator, const struct program *program, size_t index,
			 struct call *rival)
{
	const struct call *call = &program->calls[index];
	enum kind kind = call->op->makes ?: call->op->arguments[0].kind;
	int other = one_in(generator, 4) || !kind ? pick_sharer(generator, program, index + 1) :
						    pick_maker(generator, program, index + 1, kind);

	if (other < 0)
		return false;
	*rival = program->calls[other];
	rival->fault_count = rival->pause.nth = 0;
	if (other != (int)index && other != subject_of(call) && kind_destroyer(rival->op->makes) &&
	    one_in(generator, 2)) {
		call_init(rival, kind_destroyer(rival->op->makes));
		call_set(rival, 0, other);
	}
	return true;
}

static void give_rival(struct generator *generator, struct program *program, size_t index)
{
	struct call rival, *call;

	if (one_in(generator, 4)) {
		index = generate_call(generator, program, index);
		index -= !!index;
	} else if ((index + 1 == program->count || one_in(generator, 2)) &&
		   program->count < MAX_GENERATED_CALLS &&
		   invent_rival(generator, program, index, &rival)) {
		program_insert(program, index + 1, &rival);
	}
	call = &program->calls[index];
	if (index + 1 == program->count || !op_sharing(call->op))
		return;
	call[1].thread = call->thread ? random_below(generator, MAX_THREADS) : 1;
	if (call[1].thread == call->thread)
		call[1].thread = 0;
	if (!one_in(generator, 4))
		pick_pause(generator, call);
}

/* The next call from @index on that has a rival, round the program; NULL if there is none. */
static struct call *next_with_rival(struct program *program, size_t index)
{
	for (size_t i = 0; i < program->count; i++) {
		struct call *call = &program->calls[(index + i) % program->count];

		if (call + 1 < &program->calls[program->count] && call->thread != call[1].thread &&
		    op_sharing(call->op))
			return call;
	}
	return NULL;
}

void program_interleave(struct generator *generator, struct program *program)
{
	int index = program->count ? pick_sharer(generator, program, program->count) : -1;
	struct call *racer = index < 0 ? NULL : next_with_rival(program, index);

	if (index < 0)
		return;
	switch (racer ? random_below(generator, 8) : 0) {
	case 0 ... 2:
		give_rival(generator, program, index);
		break;
	case 3:
		program->calls[index].thread = random_below(generator, MAX_THREADS);
		break;
	case 4:
		racer->pause.nth = 0;
		break;
	case 5:
		settings_set(&program->settings, SETTING_REUSE_NUMBERS, true);
		__attribute__((fallthrough));
	default:
		pick_pause(generator, racer);
	}
}
