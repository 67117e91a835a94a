#include "seam/fault.h"

#include <errno.h>

#include "seam/seam.h"

#define ERRORS(...) ((const int[]){ __VA_ARGS__, 0 })

static const int request_errors[] = { ENOMEM, EIO, EINVAL, EBUSY, EAGAIN, 0 };

static const struct {
	const char *name;
	const int *errors;
} kinds[FAULT_KIND_COUNT] = {
	[FAULT_ALLOC] = { "alloc", ERRORS(ENOMEM) },
	[FAULT_IOCTL] = { "ioctl", request_errors },
	[FAULT_MMAP] = { "mmap", ERRORS(ENOMEM, EAGAIN) },
	[FAULT_MADVISE] = { "madvise", ERRORS(EAGAIN, ENOMEM) },
	[FAULT_WRITE] = { "write", request_errors },
	[FAULT_OPEN] = { "open", ERRORS(EMFILE, ENOMEM, EACCES, ENOENT) },
	[FAULT_DUP] = { "dup", ERRORS(EMFILE) },
	[FAULT_SHM] = { "shm", ERRORS(ENOMEM, ENOSPC, EPERM) },
};

const char *fault_kind_name(enum fault_kind kind)
{
	return kinds[kind].name;
}

const int *fault_errors(enum fault_kind kind)
{
	return kinds[kind].errors;
}

bool errors_include(const int *errors, int error)
{
	while (*errors && *errors != error)
		errors++;
	return *errors;
}

static int planned_error(const struct fault_point *point)
{
	struct seam_call *call = &seam.call;

	for (unsigned int i = 0; i < call->fault_count; i++) {
		const struct fault *fault = &call->faults[i];

		if (fault->kind != point->kind || point->nth < fault->nth)
			continue;
		if (point->nth > fault->nth && !fault->persistent)
			continue;
		if (fault->error && !errors_include(point->errors, fault->error))
			continue;
		call->faults_fired |= BIT(i);
		return fault->error ?: point->errors[0];
	}
	return 0;
}

int fault_point(enum fault_kind kind, const int *errors)
{
	struct fault_point point;

	if (!seam.call.faultable)
		return 0;
	point.kind = kind;
	point.nth = ++seam.call.points[kind];
	point.errors = errors ?: kinds[kind].errors;
	point.injected = planned_error(&point);
	if (seam.on_fault_point)
		seam.on_fault_point(&point);
	if (!point.injected)
		return 0;
	seam_note_failure(kind, true);
	TRACE("fault: %s:%u fails with %s in %s", kinds[kind].name, point.nth,
	      error_name(point.injected),
	      stack_culprit(&seam.call.failures->stack) ?: seam.call.name);
	return -point.injected;
}
