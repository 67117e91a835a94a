/* Mutations that keep a program's references valid. */
#include <string.h>

#include "fuzz/program/generate.h"

static bool marked[MAX_STEPS];

static size_t pick_call(struct generator *generator, const struct program *program)
{
	return random_below(generator, program->count);
}

/* Late calls have more to work with. */
static size_t pick_position(struct generator *generator, const struct program *program)
{
	size_t first = random_below(generator, program->count + 1),
	       second = random_below(generator, program->count + 1);

	return MAX(first, second);
}

/* The first calls of most programs are the same few. */
static size_t pick_late_call(struct generator *generator, const struct program *program)
{
	size_t position = pick_position(generator, program);

	return position - !!position;
}

static void add_call(struct generator *generator, struct program *program)
{
	generate_call(generator, program, pick_position(generator, program));
}

static void drop_call(struct generator *generator, struct program *program)
{
	memset(marked, 0, program->count);
	marked[pick_position(generator, program) % program->count] = true;
	program_remove(program, marked);
}

/* Teardown goes from the newest to the oldest, and few programs end an object in any other order.
 */
static void end_object(struct generator *generator, struct program *program)
{
	size_t index = pick_call(generator, program), position;
	const struct op *op = kind_destroyer(program->calls[index].op->makes);
	struct call call;

	if (!op || program->count >= MAX_GENERATED_CALLS)
		return;
	call_init(&call, op);
	call_set(&call, 0, index);
	position = one_in(generator, 2) ? program->count : pick_position(generator, program);
	program_insert(program, MAX(position, index + 1), &call);
}

/* The same call again, later: a retry, a second registration of the same range. */
static void repeat_call(struct generator *generator, struct program *program)
{
	size_t index = pick_call(generator, program);
	struct call call = program->calls[index];

	if (one_in(generator, 2))
		call.fault_count = 0;
	if (one_in(generator, 2))
		generate_range(generator, program, index + 1, &call);
	if (program->count < MAX_GENERATED_CALLS)
		program_insert(program, index + 1 + random_below(generator, program->count - index),
			       &call);
}

static void swap_calls(struct generator *generator, struct program *program)
{
	size_t first = pick_call(generator, program), second = first + 1;
	struct call moved = program->calls[first];

	if (second == program->count)
		return;
	for_each_argument(i, program->calls[second].op)
		if (call_reference(&program->calls[second], i) == (int)first)
			return;
	program->calls[first] = program->calls[second];
	program->calls[second] = moved;
	for (struct call *later = &program->calls[second + 1];
	     later < &program->calls[program->count]; later++)
		for_each_argument(i, later->op)
			if (call_reference(later, i) == (int)first ||
			    call_reference(later, i) == (int)second)
				later->values[i] = first + second - later->values[i];
}

static void change_arguments_of(struct generator *generator, struct program *program, size_t index)
{
	unsigned int count = 0;

	while (program->calls[index].op->arguments[count].type)
		count++;
	for (bool more = count; more; more = one_in(generator, 3))
		generate_argument(generator, program, index, random_below(generator, count));
}

static void change_argument(struct generator *generator, struct program *program)
{
	change_arguments_of(generator, program, pick_late_call(generator, program));
}

static void change_range(struct generator *generator, struct program *program)
{
	size_t index = pick_late_call(generator, program);

	while (!generate_range(generator, program, index, &program->calls[index]) && index)
		index--;
}

static void add_fault(struct generator *generator, struct program *program)
{
	generate_fault(generator, &program->calls[pick_late_call(generator, program)]);
}

/* The next fault point of a call is the next error path. */
static void change_fault(struct generator *generator, struct program *program)
{
	size_t start = pick_call(generator, program);

	for (size_t i = 0; i < program->count; i++) {
		struct call *call = &program->calls[(start + i) % program->count];

		if (!call->fault_count)
			continue;
		if (one_in(generator, 2))
			call->fault_count--;
		else
			call->faults[0].nth = call->faults[0].nth % MAX_FAULT_NTH + 1;
		return;
	}
}

/* One program of one provider then tries many of the device's other answers at once. */
static void vary_device(struct generator *generator, struct program *program)
{
	for (enum setting_id id = 0; id < SETTING_COUNT; id++)
		if (!strcmp(setting_table[id].keyword, "device") && one_in(generator, 5))
			settings_set(&program->settings, id,
				     random_below(generator, setting_maximum(id) + 1));
}

static void change_setting(struct generator *generator, struct program *program)
{
	generate_setting(generator, &program->settings);
}

/* What one provider has been led to do is as new to the others. */
static void change_provider(struct generator *generator, struct program *program)
{
	settings_set(&program->settings, SETTING_PROVIDER, generate_provider(generator));
}

static void use_first_device(struct program *program)
{
	for (struct call *call = program->calls; call < &program->calls[program->count]; call++)
		for_each_argument(i, call->op)
			if (call->op->arguments[i].format &&
			    !strcmp(call->op->arguments[i].name, "device"))
				call->given &= ~BIT(i);
}

static void finish(const struct generator *generator, struct program *program)
{
	if (generator->provider >= 0) {
		settings_set(&program->settings, SETTING_PROVIDER, generator->provider);
		if (settings_devices(&program->settings) > 1)
			settings_set(&program->settings, SETTING_SECOND_PROVIDER,
				     generator->provider);
	}
	/* Fewer openings, and so more warm starts. */
	for (enum setting_id id = 0; id < SETTING_COUNT; id++)
		if (program->settings.given[id])
			program->settings.given[id] = setting_suits(id, &program->settings);
	if (settings_devices(&program->settings) == 1)
		use_first_device(program);
	program_repair(program);
}

/*
 * Ends the program at one call, and leaves only what that call needs: the makers of its arguments,
 * and some of the calls that change those. Then it changes that call, or what it meets.
 */
static void focus(struct generator *generator, struct program *program)
{
	size_t last = pick_late_call(generator, program);

	program->count = last + 1;
	for (size_t index = 0; index < last; index++)
		marked[index] = program->calls[index].op->makes || one_in(generator, 2);
	marked[last] = false;
	for (size_t index = last + 1; index--;) {
		const struct call *call = &program->calls[index];

		for_each_argument(i, call->op)
			if (call_reference(call, i) >= 0 && !marked[index] &&
			    (call->op->makes || index == last))
				marked[call->values[i]] = false;
	}
	program_remove(program, marked);
	if (one_in(generator, 4))
		change_setting(generator, program);
	else if (one_in(generator, 4))
		generate_call(generator, program, program->count);
	else
		change_arguments_of(generator, program, program->count - 1);
	finish(generator, program);
}

static void mutate_calls(struct generator *generator, struct program *program)
{
	static void (*const mutations[])(struct generator *, struct program *) = {
		add_call,	 add_call,	  add_call,	   add_call,	 change_argument,
		change_argument, change_argument, change_argument, add_fault,	 add_fault,
		change_fault,	 drop_call,	  drop_call,	   repeat_call,	 swap_calls,
		change_setting,	 change_provider, vary_device,	   change_range, end_object,
	};

	if (program->count && one_in(generator, 2)) {
		focus(generator, program);
		return;
	}
	/* The longer a program, the likelier it is to lose calls first: short ones run faster. */
	while (random_below(generator, MAX_GENERATED_CALLS) + 8 < program->count)
		drop_call(generator, program);
	do {
		if (program->count)
			mutations[random_below(generator, ARRAY_SIZE(mutations))](generator,
										  program);
		else
			program_generate(generator, program, 8);
		finish(generator, program);
	} while (one_in(generator, 3));
}

static void add_more_calls(struct generator *generator, struct program *program)
{
	if (!generator->more_calls)
		return;
	generator->careful = true;
	for (size_t left = random_below(generator, generator->more_calls + 1); left--;)
		generate_call(generator, program, program->count);
	generator->careful = false;
	finish(generator, program);
}

void program_mutate(struct generator *generator, struct program *program)
{
	if (!(generator->areas & AREA_THREADS)) {
		mutate_calls(generator, program);
		add_more_calls(generator, program);
		return;
	}
	if (program->count && one_in(generator, 8)) {
		focus(generator, program);
		if (program->count <= MAX_GENERATED_CALLS / 2)
			program_mirror(program, random_below(generator, MIRROR_COUNT));
	} else if (!program->count || one_in(generator, 2)) {
		mutate_calls(generator, program);
	} else if (one_in(generator, 3)) {
		change_provider(generator, program);
	}
	do
		program_interleave(generator, program);
	while (one_in(generator, 3));
	finish(generator, program);
}

/* The newest object of @kind before @position, or -1. */
static int newest_of(const struct program *program, size_t position, enum kind kind)
{
	while (position--)
		if (program->calls[position].op->makes == kind)
			return (int)position;
	return -1;
}

void program_splice(struct generator *generator, struct program *program,
		    const struct program *other)
{
	static int new_index[MAX_STEPS];
	size_t position = pick_position(generator, program), start = position;
	size_t first = random_below(generator, other->count + 1);
	size_t end = first + random_below(generator, other->count - first + 1);

	for (size_t index = first; index < end && program->count < MAX_GENERATED_CALLS; index++) {
		struct call call = other->calls[index];
		bool joined = true;

		for_each_argument(i, call.op) {
			int reference = call_reference(&call, i);

			if (reference < 0)
				continue;
			reference = reference >= (int)first ?
					    new_index[reference] :
					    newest_of(program, start, call.op->arguments[i].kind);
			joined &= reference >= 0;
			call.values[i] = reference;
		}
		new_index[index] =
			joined && program_insert(program, position, &call) ? (int)position++ : -1;
	}
	for (enum setting_id id = 0; id < SETTING_COUNT; id++)
		if (other->settings.given[id] && one_in(generator, 4))
			settings_set(&program->settings, id, other->settings.value[id]);
	finish(generator, program);
}
