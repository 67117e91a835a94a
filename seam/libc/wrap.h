/* How a function that stands in for one of libc's is defined. */
#ifndef SEAM_LIBC_WRAP_H
#define SEAM_LIBC_WRAP_H

#include <errno.h>

#define WRAP(type, name, ...)                                      \
	type wrapped_##name(__VA_ARGS__) __asm__("__wrap_" #name); \
	type wrapped_##name(__VA_ARGS__)

/* _FILE_OFFSET_BITS=64 renames calls. */
#define ALIAS(name, original)                                                         \
	extern __typeof__(wrapped_##original) wrapped_##name __asm__("__wrap_" #name) \
		__attribute__((alias("__wrap_" #original)))

#define WRAP_VARIABLE(type, name) type wrapped_##name __asm__("__wrap_" #name)

/*
 * Runs a seam function and turns its result into libc's. Success leaves errno as it was, whatever
 * the harness did on the way.
 */
#define SYSTEM_CALL(call)                                     \
	({                                                    \
		int saved_ = errno;                           \
		__auto_type result_ = (call);                 \
		errno = result_ < 0 ? (int)-result_ : saved_; \
		result_ < 0 ? -1 : result_;                   \
	})

#endif
