/*
 * The front end for whole programs: a library that stands in for libc through LD_PRELOAD.
 *
 * A call that concerns a fake path or descriptor passes *the gate* into the seam and the fake
 * kernel. One thread is inside at a time, and its own calls into libc go straight through. So does
 * everything else: the program's memory and its other files are real.
 *
 * To the ledgers the caller owns everything, and may release it at any time. A child that fork()
 * makes is another process, and is not blamed for what it inherited.
 */
#ifndef EXEC_GATE_H
#define EXEC_GATE_H

#include <dlfcn.h>
#include <errno.h>
#include <setjmp.h>

#include "exec/board.h"
#include "seam/seam.h"

#define EXPORTED __attribute__((visibility("default")))

#define INTERPOSE(type, name, ...)                                   \
	EXPORTED type interposed_##name(__VA_ARGS__) __asm__(#name); \
	type interposed_##name(__VA_ARGS__)

/* Another name for the same call. On x86-64 those that end in 64 are no different. */
#define ALIAS(name, original)                                                              \
	EXPORTED extern __typeof__(interposed_##original) interposed_##name __asm__(#name) \
		__attribute__((alias(#original)))

/* The function that the program would have reached without us. */
#define NEXT(name)                                           \
	({                                                   \
		static __typeof__(&interposed_##name) next_; \
		next_ ?: (next_ = dlsym(RTLD_NEXT, #name));  \
	})

extern sigjmp_buf gate_escape;

/* Whether a call is the program's own, and not one that we make. */
bool gate_is_open(void);
void gate_enter(const void *frame);
void gate_leave(void);
/* For a thread that has crashed: its calls go straight through from now on. */
void gate_shut(void);

/* Gives what @call does as libc would. After a finding that it cannot survive, that is EBADF. */
#define GATED(call)                                           \
	({                                                    \
		int saved_ = errno;                           \
		long result_;                                 \
		gate_enter(__builtin_frame_address(0));       \
		if (sigsetjmp(gate_escape, 0))                \
			result_ = -EBADF;                     \
		else                                          \
			result_ = (call);                     \
		gate_leave();                                 \
		errno = result_ < 0 ? (int)-result_ : saved_; \
		result_ < 0 ? -1 : result_;                   \
	})

/* board.c; @board stays NULL if something other than `verbsfuzz exec` loaded the library. */
extern struct exec_board *board;
extern char exec_folder[];
void board_map(void);

/* library.c: what symbol_name() gives for every function. */
#define UNNAMED "?"

/* descriptors.c */
bool descriptor_is_fake(int fd);
void descriptors_begin(void);
void descriptors_after_fork(void);
/* Reports what this process has made and still holds. */
int descriptors_check_exit(void);

/* device.c: the thread that does a device's work. Call both inside the gate. */
void device_tend(void);
void device_after_fork(void);

/* releases.c */
void releases_watch(void);
/* With "limit huge_pages", small pages stand in for the huge ones that this host lacks. */
bool lends_huge_pages(void);

/* records.c */
void record_finding(const struct finding *finding);
/* With the stack of the thread that calls it. */
void record_here(const char *kind, const char *text);
void record_point(const struct fault_point *point);
void record_trace(const char *text);

#endif
