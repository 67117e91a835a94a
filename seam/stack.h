/*
 * Stacks, and the library functions in them.
 *
 * A stack is captured by following frame pointers, which is cheap enough to do for every
 * allocation. Functions are named from the executable's own symbol table, so a title never
 * depends on an external symbolizer.
 */
#ifndef SEAM_STACK_H
#define SEAM_STACK_H

#include "base/util.h"

#ifndef STACK_DEPTH
#define STACK_DEPTH 10
#endif

/* The library's frames only, innermost first. */
struct stack {
	unsigned int depth;
	uintptr_t frames[STACK_DEPTH];
};

/* As far as the current frame's `stack_base`. */
void stack_capture(struct stack *stack);
/* Of code that was interrupted at @pc. */
void stack_capture_from(struct stack *stack, uintptr_t pc, uintptr_t frame);

/* Slower, but gets through code that keeps no frame pointer. */
void stack_unwind(struct stack *stack);

/* The function that holds @pc, or "?". */
const char *symbol_name(uintptr_t pc);

/* The innermost function that does more than carry requests; NULL if there is none. */
const char *stack_culprit(const struct stack *stack);
bool stack_contains(const struct stack *stack, const char *function);

#endif
