#include "seam/stack.h"

#include <execinfo.h>
#include <string.h>
#include <strings.h>

#include "base/sanitizer.h"
#include "seam/frame.h"
#include "seam/state/library.h"

/* Every request passes through these, so they say nothing about whose request it was. */
static const char *const carriers[] = {
	"?", /* one that a stripped library does not name */
	"drmIoctl",
	"drmCommandWrite",
	"drmCommandWriteRead",
	"drmCloseBufferHandle",
	"drmMalloc",
	"drmFree",
	"execute_ioctl",
	"_execute_ioctl_fallback",
	"ioctl_write",
	"_execute_cmd_write",
	"_execute_cmd_write_ex",
};

UNCHECKED __attribute__((noinline)) void stack_capture_from(struct stack *stack, uintptr_t pc,
							    uintptr_t frame)
{
	uintptr_t base = current->stack_base, floor = (uintptr_t)__builtin_frame_address(0);

	/* A signal handler may run on a stack of its own. */
	if (floor > base || base - floor > (8 << 20))
		floor = base - (8 << 20);
	stack->depth = 0;
	while (stack->depth < STACK_DEPTH) {
		const uintptr_t *saved = to_pointer(frame);

		if (library_holds(pc))
			stack->frames[stack->depth++] = pc;
		if (frame <= floor || frame >= base || frame % sizeof(frame))
			break;
		floor = frame;
		frame = saved[0];
		pc = saved[1] - 1; /* inside the call instruction */
	}
}

__attribute__((noinline)) void stack_capture(struct stack *stack)
{
	if (LIBRARY_KEEPS_FRAME_POINTERS || !current->stack_base)
		stack_capture_from(stack, 0, (uintptr_t)__builtin_frame_address(0));
	else
		stack_unwind(stack);
	__asm__ volatile(""); /* no tail call: our frame must outlive the walk */
}

void stack_unwind(struct stack *stack)
{
	void *frames[4 * STACK_DEPTH];
	int count = backtrace(frames, ARRAY_SIZE(frames));

	mark_initialised(frames, sizeof(frames));
	stack->depth = 0;
	for (int i = 0; i < count && stack->depth < STACK_DEPTH; i++)
		if (library_holds((uintptr_t)frames[i] - 1))
			stack->frames[stack->depth++] = (uintptr_t)frames[i] - 1;
}

static bool is_carrier(const char *function)
{
	/* Cython's own helpers */
	if (!strncasecmp(function, "__pyx_", strlen("__pyx_")))
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(carriers); i++)
		if (!strcmp(function, carriers[i]))
			return true;
	return false;
}

const char *stack_culprit(const struct stack *stack)
{
	for (unsigned int i = 0; i < stack->depth; i++) {
		const char *function = symbol_name(stack->frames[i]);

		if (!is_carrier(function))
			return function;
	}
	return NULL;
}

bool stack_contains(const struct stack *stack, const char *function)
{
	for (unsigned int i = 0; i < stack->depth; i++)
		if (!strcmp(symbol_name(stack->frames[i]), function))
			return true;
	return false;
}
