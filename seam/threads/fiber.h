/* Fibers: stacks between which one thread of the system switches, as the sanitizers are told. */
#ifndef SEAM_THREADS_FIBER_H
#define SEAM_THREADS_FIBER_H

#include "base/util.h"

struct fiber {
	char *bottom;
	size_t size;
	void *stack_pointer; /* while another runs */
	void *fake_stack;    /* ASan's */
};

/* The next fiber_enter() starts @function from the top. It must leave, and never return. */
void fiber_prepare(struct fiber *fiber, void (*function)(void));
/* From the process's own stack. Returns at the next fiber_leave(). */
void fiber_enter(struct fiber *fiber);
void fiber_leave(void);
/* Its frames will never return. If it was running, a jump has left it for below @frame. */
void fiber_abandon(struct fiber *fiber, const void *frame);
/* Of the running fiber's stack; 0 on the process's own. */
uintptr_t fiber_top(void);

#endif
