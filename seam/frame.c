#include "seam/frame.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "seam/state/pool.h"

static PROGRAM_STATE struct process_ledger first_process;
static struct call_frame first_frame = { &first_process };

struct call_frame *current = &first_frame;
struct seam seam;

static PROGRAM_STATE bool *failed_calls;
static PROGRAM_STATE size_t failed_capacity;

void seam_begin_call(int index, const char *name)
{
	struct process_ledger *process = current->process;

	memset(current, 0, offsetof(struct call_frame, intent.value));
	current->process = process;
	current->index = index;
	current->name = name;
	current->provider = settings_provider(seam.settings, 0);
}

void seam_end_call(bool failed)
{
	if (failed) {
		failed_calls = pool_grow(failed_calls, &failed_capacity, current->index,
					 sizeof(*failed_calls));
		failed_calls[current->index] = true;
	}
	seam_begin_call(-1, "teardown");
}

bool seam_call_failed(int index)
{
	return index >= 0 && (size_t)index < failed_capacity && failed_calls[index];
}

static bool is_same_failure(const struct failure *one, const struct failure *other)
{
	return one->kind == other->kind && one->injected == other->injected &&
	       !memcmp(one->stack.frames, other->stack.frames, sizeof(one->stack.frames));
}

bool seam_note_failure(enum fault_kind kind, bool injected)
{
	struct failure failure = { kind, injected, .earlier = current->failures };

	if (!current->in_library)
		return true;
	stack_capture(&failure.stack);
	/* A loop may fail once for each page of a range. */
	if (failure.earlier && is_same_failure(&failure, failure.earlier))
		return true;
	current->failures = memcpy(POOL_NEW(struct failure), &failure, sizeof(failure));
	if (injected && seam.withholds_fault && seam.withholds_fault()) {
		current->failures = failure.earlier;
		return false;
	}
	if (seam.on_failure)
		seam.on_failure();
	return true;
}

int seam_note_refusal(enum fault_kind kind, int error)
{
	if (error)
		seam_note_failure(kind, false);
	if (error == -ENOMEM || error == -ENOSPC || error == -EMFILE)
		current->exhausted = true;
	if (error == -EOPNOTSUPP || error == -EPROTONOSUPPORT || error == -ENOTTY ||
	    error == -ENOSYS)
		current->unsupported = true;
	if (error == -EPERM || error == -EACCES)
		current->forbidden = true;
	return error;
}

void origin_capture(struct origin *origin)
{
	origin->process = current->process->id;
	origin->call = current->index;
	stack_capture(&origin->stack);
}

void seam_trace(const char *format, ...)
{
	va_list arguments;
	char line[400];

	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	seam.on_trace(line);
}
