/*
 * The real backend's address space. Mappings go into an arena, a gap apart, and no address is
 * given out twice. So a hole that a program makes stays a hole, and a range that is too long ends
 * in one.
 */
#ifndef REAL_MEMORY_H
#define REAL_MEMORY_H

#include <errno.h>
#include <sys/types.h>

#include "base/util.h"

/* A libc result, as the kernel gave it. */
#define RAW(call)                          \
	({                                 \
		__auto_type raw_ = (call); \
		raw_ < 0 ? -errno : raw_;  \
	})

bool arena_holds(uint64_t address);

/* The backend's functions of the same names */
int real_mmap(void **address, size_t length, int protection, int flags, int fd, off_t offset);
int real_munmap(void *address, size_t length);
int real_madvise(void *address, size_t length, int advice);
int real_shmget(size_t size, int flags);
int real_shmat(int id, void **address);
int real_shmdt(void *address);
int real_shmremove(int id);
void *real_allocate_pages(size_t size, size_t alignment, bool untouched);
void real_free_pages(void *address, size_t size);
int real_make_memfd(size_t size);

#endif
