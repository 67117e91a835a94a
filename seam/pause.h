/*
 * Pauses: letting other threads run in the middle of a call.
 *
 * A *pause point* lies on each side of most of a library's calls into libc. Within each call of a
 * program, the calls of each function are numbered from 1. The order of the functions is part of
 * the binary format.
 */
#ifndef SEAM_PAUSE_H
#define SEAM_PAUSE_H

#include "base/util.h"

#define MAX_THREADS 4
#define MAX_PAUSE_NTH 255

/* clang-format off */
#define FOR_EACH_PAUSE_FUNCTION(row) \
	row(ioctl) row(write) row(read) row(mmap) row(munmap) row(madvise) row(open) row(close) \
	row(malloc) row(calloc) row(posix_memalign) row(free) \
	row(pthread_mutex_lock) row(pthread_mutex_unlock) row(pthread_spin_lock) row(pthread_spin_unlock)
/* clang-format on */

#define PAUSE_ID(function) PAUSE_##function,
enum pause_function {
	FOR_EACH_PAUSE_FUNCTION(PAUSE_ID) PAUSE_FUNCTION_COUNT
};

struct pause {
	uint8_t function;
	uint8_t nth; /* 0 for no pause */
	bool before;
};

static inline const char *pause_function_name(enum pause_function function)
{
#define PAUSE_NAME(function) #function,
	static const char *const names[] = { FOR_EACH_PAUSE_FUNCTION(PAUSE_NAME) };

	return names[function];
}

#endif
