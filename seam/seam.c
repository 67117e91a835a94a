#include "seam/seam.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "seam/ledgers/ledgers.h"
#include "seam/libc/libc.h"
#include "seam/state/library.h"
#include "seam/state/pool.h"

struct seam seam = { .port = 1 };

static PROGRAM_STATE bool *failed_calls;
static PROGRAM_STATE size_t failed_capacity;

void seam_begin(const struct backend *backend, const struct settings *settings)
{
	library_restore();
	seam.backend = backend;
	seam.settings = settings;
	seam.device_removed = false;
	seam.devices_hidden = false;
	seam_begin_call(-1, "teardown");
	backend->begin(settings);
}

void seam_record(struct snapshot *snapshot)
{
	heap_lend_to(snapshot);
}

bool seam_save(struct snapshot *snapshot)
{
	if (seam.device_removed || streams_any_open() || !seam.backend->save(snapshot))
		return false;
	for (unsigned int i = 0; library_data(i).length; i++)
		snapshot_keep(snapshot, to_pointer(library_data(i).start), library_data(i).length);
	heap_save(snapshot);
	pool_save(snapshot);
	return true;
}

void seam_check_leaks(void)
{
	descriptors_check_leaks();
	regions_check_leaks();
	segments_check_leaks();
	heap_check_leaks();
}

void seam_end(void)
{
	seam_begin_call(-1, "teardown");
	stack_set_base(NULL);
	streams_reset();
	heap_reset();
	seam.backend->end();
	seam.backend = NULL;
	pool_reset();
}

void seam_begin_call(int index, const char *name)
{
	memset(&seam.call, 0, offsetof(struct seam_call, intent.value));
	seam.call.index = index;
	seam.call.name = name;
}

void seam_end_call(bool failed)
{
	if (failed) {
		failed_calls = pool_grow(failed_calls, &failed_capacity, seam.call.index,
					 sizeof(*failed_calls));
		failed_calls[seam.call.index] = true;
	}
	seam_begin_call(-1, "teardown");
}

bool seam_call_failed(int index)
{
	return index >= 0 && (size_t)index < failed_capacity && failed_calls[index];
}

void seam_enter_library(const void *frame, bool faultable)
{
	stack_set_base(frame);
	seam.call.in_library = true;
	seam.call.faultable = faultable;
}

void seam_leave_library(void)
{
	seam.call.in_library = false;
	seam.call.faultable = false;
	stack_set_base(NULL);
	locks_check_none_held();
}

static bool is_same_failure(const struct failure *one, const struct failure *other)
{
	return one->kind == other->kind && one->injected == other->injected &&
	       !memcmp(one->stack.frames, other->stack.frames, sizeof(one->stack.frames));
}

void seam_note_failure(enum fault_kind kind, bool injected)
{
	struct failure failure = { kind, injected, .earlier = seam.call.failures };

	if (!seam.call.in_library)
		return;
	stack_capture(&failure.stack);
	/* A loop may fail once for each page of a range. */
	if (failure.earlier && is_same_failure(&failure, failure.earlier))
		return;
	seam.call.failures = memcpy(POOL_NEW(struct failure), &failure, sizeof(failure));
	if (seam.on_failure)
		seam.on_failure();
}

int seam_note_refusal(enum fault_kind kind, int error)
{
	if (error)
		seam_note_failure(kind, false);
	if (error == -ENOMEM || error == -ENOSPC || error == -EMFILE)
		seam.call.exhausted = true;
	if (error == -EOPNOTSUPP || error == -EPROTONOSUPPORT || error == -ENOTTY ||
	    error == -ENOSYS)
		seam.call.unsupported = true;
	if (error == -EPERM || error == -EACCES)
		seam.call.forbidden = true;
	return error;
}

void origin_capture(struct origin *origin)
{
	origin->call = seam.call.index;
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

/* A shared libibverbs looks for it by name. */
__attribute__((visibility("default"))) const struct netlink_device *seam_netlink_device(void)
{
	return seam.backend && seam.backend->netlink_device && !seam.devices_hidden ?
		       seam.backend->netlink_device() :
		       NULL;
}
