#include "fuzz/program/program.h"

#include <string.h>

void program_clear(struct program *program)
{
	memset(program->settings.given, 0, sizeof(program->settings.given));
	program->count = 0;
}

size_t program_python_calls(const struct program *program)
{
	size_t count = 0;

	for (size_t index = 0; index < program->count; index++)
		count += program->calls[index].op->areas == AREA_PYTHON;
	return count;
}

bool program_has_threads(const struct program *program)
{
	for (size_t index = 0; index < program->count; index++)
		if (program->calls[index].thread)
			return true;
	return false;
}

int call_device(const struct program *program, const struct call *call)
{
	int chooser;

	for_each_argument(i, call->op) {
		enum kind kind = call->op->arguments[i].kind;

		if (call_reference(call, i) >= 0 &&
		    (kind == KIND_CONTEXT || kinds[kind].in_context))
			return call_device(program, &program->calls[call->values[i]]);
	}
	chooser = op_argument_index(call->op, "device");
	return chooser < 0 ? -1 : (int)call_value(call, chooser);
}

void call_init(struct call *call, const struct op *op)
{
	call->op = op;
	call->given = 0;
	call->fault_count = 0;
	call->expectation = EXPECT_NOTHING;
	call->thread = 0;
	call->has_failed = false;
	call->pause = (struct pause){};
	call->line = 0;
	call->name[0] = '\0';
}

bool program_insert(struct program *program, size_t position, const struct call *call)
{
	struct call *place = &program->calls[position], *end = &program->calls[program->count + 1];

	if (program->count >= MAX_CALLS)
		return false;
	if (position < program->count)
		memmove(place + 1, place, (program->count - position) * sizeof(*place));
	*place = *call;
	program->count++;
	for (struct call *later = place + 1; later < end; later++)
		for_each_argument(i, later->op)
			if (call_reference(later, i) >= (int)position)
				later->values[i]++;
	return true;
}

void program_remove(struct program *program, bool *marked)
{
	static uint16_t new_index[MAX_STEPS];
	size_t kept = 0;

	for (size_t index = 0; index < program->count; index++) {
		struct call *call = &program->calls[index];

		for_each_argument(i, call->op) {
			int reference = call_reference(call, i);

			if (reference >= 0) {
				marked[index] |= marked[reference];
				call->values[i] = new_index[reference];
			}
		}
		if (marked[index])
			continue;
		if (kept != index)
			program->calls[kept] = *call;
		new_index[index] = kept++;
	}
	program->count = kept;
}

void program_copy(struct program *to, const struct program *from)
{
	memcpy(to, from, offsetof(struct program, calls) + from->count * sizeof(from->calls[0]));
}
