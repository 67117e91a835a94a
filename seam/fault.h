/*
 * Faults: making one of the library's calls into libc fail.
 *
 * A *fault point* is such a call that could really fail. Within each call of a program the points
 * of each kind are numbered from 1, and a fault names one of them, or it and all after it. Only an
 * errno that the point can really give is injected; a fault that asks for another does not fire.
 *
 * The numbers of the kinds, and the order of each one's errnos, are part of the binary format.
 */
#ifndef SEAM_FAULT_H
#define SEAM_FAULT_H

#include "base/util.h"

enum fault_kind {
	FAULT_ALLOC,
	FAULT_IOCTL,
	FAULT_MMAP,
	FAULT_MADVISE,
	FAULT_WRITE,
	FAULT_OPEN,
	FAULT_DUP,
	FAULT_SHM,
	FAULT_KIND_COUNT
};

static_assert(FAULT_KIND_COUNT <= 64, "a rule's set of kinds is a mask of 64 bits");

#define MAX_FAULTS 3 /* on one call */
#define MAX_FAULT_NTH 4096

struct fault {
	uint8_t kind;
	bool persistent; /* until the call returns */
	uint16_t nth;
	int error; /* 0 for the point's most usual one */
};

/* A fault point as the library met it. */
struct fault_point {
	enum fault_kind kind;
	unsigned int nth;
	const int *errors; /* what it can give, most usual first, ending in 0 */
	int injected;	   /* or 0 */
};

const char *fault_kind_name(enum fault_kind kind);
/* Every errno that some point of this kind can give, ending in 0. */
const int *fault_errors(enum fault_kind kind);
bool errors_include(const int *errors, int error);

/*
 * Counts a fault point. Returns the negative errno that it must give, or 0. NULL allows all of the
 * kind's errnos. With an empty list it never fails, and the later points keep their numbers.
 */
int fault_point(enum fault_kind kind, const int *errors);

#endif
