/* For a reproducer that defines a function of libc, and so sees the libraries' calls of it. */
#ifndef FUZZ_HELPERS_STANDALONE_CALLS_H
#define FUZZ_HELPERS_STANDALONE_CALLS_H

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

#define ALSO_NAMED(name, function) __asm__(".globl " #name "; .set " #name ", " #function)

/* Not the calls that libc, the loader or a tool makes on the way. */
static inline bool is_library(void *caller)
{
	Dl_info from;

	return dladdr(caller, &from) && !strstr(from.dli_fname, "libc.so") &&
	       !strstr(from.dli_fname, "ld-linux") && !strstr(from.dli_fname, "preload");
}

#endif
