#include "seam/threads/fiber.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/sanitizer.h"

#define STACK_BYTES (1 << 20)
#define SAVED_REGISTERS 6

static struct fiber home, *running;

/* swapcontext() would make two system calls, for the mask of signals. */
void switch_stacks(void **from, void *to) __asm__("verbsfuzz_switch_stacks");
/* Calls %rbx with %r12, and is where a backtrace ends. */
void first_frame(void) __asm__("verbsfuzz_first_frame");
__asm__(".pushsection .text\n"
	"verbsfuzz_switch_stacks:\n"
	"	push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
	"	mov %rsp, (%rdi)\n"
	"	mov %rsi, %rsp\n"
	"	pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
	"	ret\n"
	"verbsfuzz_first_frame:\n"
	"	.cfi_startproc\n"
	"	.cfi_undefined rip\n"
	"	mov %r12, %rdi\n"
	"	call *%rbx\n"
	"	ud2\n"
	"	.cfi_endproc\n"
	".popsection");

UNCHECKED static void depart(struct fiber *from, const struct fiber *to)
{
	if (WITH_ASAN)
		__sanitizer_start_switch_fiber(&from->fake_stack, to->bottom, to->size);
}

/* Only ASan knows where the process's own stack is. */
UNCHECKED static void arrive(const struct fiber *at)
{
	if (WITH_ASAN)
		__sanitizer_finish_switch_fiber(at->fake_stack,
						at == &home ? NULL : (const void **)&home.bottom,
						at == &home ? NULL : &home.size);
}

UNCHECKED static void begin(void (*function)(void))
{
	arrive(running);
	function();
}

static void forget_frames(const struct fiber *fiber, const void *top)
{
	ASAN_UNPOISON_MEMORY_REGION(fiber->stack_pointer,
				    (const char *)top - (const char *)fiber->stack_pointer);
}

UNCHECKED void fiber_prepare(struct fiber *fiber, void (*function)(void))
{
	uintptr_t *top;

	if (!fiber->bottom) {
		fiber->size = STACK_BYTES;
		fiber->bottom = mmap(NULL, fiber->size, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
		if (fiber->bottom == MAP_FAILED || mprotect(fiber->bottom, PAGE_BYTES, PROT_NONE))
			abort();
	} else {
		forget_frames(fiber, fiber->bottom + fiber->size);
	}
	top = (uintptr_t *)(fiber->bottom + fiber->size);
	top[-1] = (uintptr_t)first_frame;
	top[-2] = 0;
	top[-3] = (uintptr_t)begin;
	top[-4] = (uintptr_t)function;
	fiber->stack_pointer = top - 1 - SAVED_REGISTERS;
}

UNCHECKED void fiber_enter(struct fiber *fiber)
{
	running = fiber;
	depart(&home, fiber);
	switch_stacks(&home.stack_pointer, fiber->stack_pointer);
	arrive(&home);
}

UNCHECKED void fiber_leave(void)
{
	struct fiber *fiber = running;

	running = NULL;
	depart(fiber, &home);
	switch_stacks(&fiber->stack_pointer, home.stack_pointer);
	arrive(fiber);
}

UNCHECKED void fiber_abandon(struct fiber *fiber, const void *frame)
{
	if (fiber != running)
		return;
	running = NULL;
	depart(fiber, &home);
	arrive(&home);
	forget_frames(&home, frame);
}

uintptr_t fiber_top(void)
{
	return running ? (uintptr_t)running->bottom + running->size : 0;
}
