/*
 * A program's *mirror* has a second thread that repeats each call at once. So whatever one thread
 * has been led to do meets itself, and the calls on either side of it, with nothing to order them.
 */
#include "fuzz/program/generate.h"

static struct program original;
static int first[MAX_STEPS], second[MAX_STEPS]; /* where each call and its repeat are; or -1 */

/* Teardown is T1's alone, so the program must end its objects itself. */
static void add_endings(struct program *program)
{
	struct call call;

	for (size_t index = program->count; index--;) {
		enum kind kind = program->calls[index].op->makes;

		if (!kind || !kind_destroyer(kind) || !op_sharing(kind_destroyer(kind)) ||
		    kind == KIND_CONTEXT)
			continue;
		call_init(&call, kind_destroyer(kind));
		call_set(&call, 0, index);
		program_insert(program, program->count, &call);
	}
	program_repair(program);
}

static bool is_shared(enum kind kind, enum mirror mirror)
{
	if (kind == KIND_POLL)
		return false;
	if (mirror == MIRROR_SHARES_ALL)
		return true;
	if (mirror == MIRROR_SHARES_ALL_BUT_QPS)
		return kind != KIND_QP;
	return kind == KIND_MEMORY || kind == KIND_GPU || kind == KIND_AMDGPU;
}

/* Gives the repeat its objects. False if it would only do again, alone, what has been done. */
static bool aim_repeat(struct call *repeat, enum mirror mirror)
{
	bool is_new = repeat->op->makes || op_sharing(repeat->op);

	for_each_argument(i, repeat->op) {
		int reference = call_reference(repeat, i);
		bool ends = repeat->op->arguments[i].use & (USE_ENDS | USE_UNIMPORTS);

		if (reference < 0)
			continue;
		if (second[reference] >= 0 &&
		    (ends || !is_shared(original.calls[reference].op->makes, mirror))) {
			repeat->values[i] = second[reference];
			is_new = true;
		} else if (ends) {
			return false;
		} else {
			repeat->values[i] = first[reference];
		}
	}
	return is_new && repeat->op->makes != KIND_CONTEXT;
}

static int append(struct program *program, struct call *call, unsigned int thread)
{
	call->thread = thread;
	call->name[0] = '\0';
	call->line = 0;
	call->expectation = call->expectation > EXPECT_OK ? EXPECT_ANY : EXPECT_NOTHING;
	program->calls[program->count] = *call;
	return (int)program->count++;
}

void program_mirror(struct program *program, enum mirror mirror)
{
	add_endings(program);
	program_copy(&original, program);
	program->count = 0;
	for (size_t index = 0; index < MIN(original.count, MAX_CALLS / 2); index++) {
		struct call call = original.calls[index], repeat = call;

		for_each_argument(i, call.op)
			if (call_reference(&call, i) >= 0)
				call.values[i] = first[call.values[i]];
		first[index] = append(program, &call, 0);
		repeat.pause.nth = 0;
		second[index] = aim_repeat(&repeat, mirror) ? append(program, &repeat, 1) : -1;
	}
	program_repair(program);
}
