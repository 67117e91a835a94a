/* System calls that neither a sanitizer nor our own stand-ins for libc see, and that leave errno.
 */
#ifndef EXEC_RAW_H
#define EXEC_RAW_H

#include <sys/syscall.h>

static inline long raw_syscall(long number, long a, long b, long c, long d, long e, long f)
{
	register long fourth __asm__("r10") = d, fifth __asm__("r8") = e, sixth __asm__("r9") = f;

	__asm__ volatile("syscall"
			 : "+a"(number)
			 : "D"(a), "S"(b), "d"(c), "r"(fourth), "r"(fifth), "r"(sixth)
			 : "rcx", "r11", "memory");
	return number;
}

#define RAW_OF_SIX(name, a, b, c, d, e, f, ...) \
	raw_syscall(name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))
/* Gives a negative errno on failure. */
#define RAW(name, ...) RAW_OF_SIX(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)

#endif
