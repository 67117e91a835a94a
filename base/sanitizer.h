/* The little that we tell the sanitizers, in a form that builds without them. */
#ifndef BASE_SANITIZER_H
#define BASE_SANITIZER_H

#include <sanitizer/asan_interface.h>
#include <sanitizer/msan_interface.h>
#include <sanitizer/tsan_interface.h>

#include "base/util.h"

/* For code that reads across redzones or stack frames on purpose. */
#define UNCHECKED __attribute__((no_sanitize("address", "memory", "undefined")))

/* memcpy() and memset(), for ranges that have redzones in them. */
static inline void copy_unchecked(void *to, const void *from, size_t size)
{
	__asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

static inline void zero_unchecked(void *to, size_t size)
{
	__asm__ volatile("rep stosb" : "+D"(to), "+c"(size) : "a"(0) : "memory");
}

/* The build says so, since TSan watches only the libraries. */
#ifndef WITH_TSAN
#define WITH_TSAN 0
#endif
#define WITH_ASAN __has_feature(address_sanitizer)
#define WITH_MSAN __has_feature(memory_sanitizer)
/* A snapshot would not know which bytes are uninitialised, nor which thread wrote them. */
#define WITH_SNAPSHOTS !(WITH_MSAN + WITH_TSAN)

/*
 * __msan_allocated_memory() does nothing under our poison_in_malloc=0, and __msan_poison() sets no
 * origin. So the bytes take a local's, whose name MSan's report then gives.
 */
static inline void mark_uninitialised(const void *start, size_t size)
{
#if WITH_MSAN
	int unwritten_heap_block;

	__msan_poison(start, size);
	__msan_set_origin(start, size, __msan_get_origin(&unwritten_heap_block));
#else
	(void)start, (void)size;
#endif
}

/* For memory that a kernel or a device has written. */
static inline void mark_initialised(const void *start, size_t size)
{
	if (WITH_MSAN)
		__msan_unpoison(start, size);
}

/* The offset of the first byte that nobody has written; -1 if there is none, or no MSan to tell. */
static inline long first_uninitialised(const void *start, size_t size)
{
	return WITH_MSAN ? __msan_test_shadow(start, size) : -1;
}

/* To TSan, all that a thread did before it released @token comes before another's acquiring it. */
static inline void order_release(const void *token)
{
	if (WITH_TSAN)
		__tsan_release((void *)token);
}

static inline void order_acquire(const void *token)
{
	if (WITH_TSAN)
		__tsan_acquire((void *)token);
}

#endif
