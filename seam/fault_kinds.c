/* The kinds of fault, and the errnos of each. */
#include <errno.h>

#include "seam/fault.h"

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
