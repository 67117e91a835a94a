/* Signals and the sanitizers' reports, as findings. */
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/sanitizer.h"
#include "fuzz/executor/executor.h"
#include "seam/threads/fiber.h"

#define TICKS_PER_SECOND 4

/* Weak, because a build has only some of the sanitizers. */
__attribute__((weak)) void ubsan_report(const char **kind, const char **message, const char **file,
					unsigned int *line, unsigned int *column,
					char **address) __asm__("__ubsan_get_current_report_data");
void on_ubsan_report(void) __asm__("__ubsan_on_report");
const char *ubsan_options(void) __asm__("__ubsan_default_options");
/*
 * libc's own. The sanitizers intercept sigaction(), and drop the handler under options that
 * ClusterFuzz sets, but a known crash can be steered past only from a handler of ours.
 */
int unintercepted_sigaction(int number, const struct sigaction *action,
			    struct sigaction *earlier) __asm__("__sigaction");

static struct sigaction earlier_actions[NSIG];
static unsigned int allowed_ticks, ticks;

#pragma weak own_asan_options

const char *__asan_default_options(void) // NOLINT(bugprone-reserved-identifier)
{
	return own_asan_options ? own_asan_options() : USUAL_ASAN_OPTIONS;
}

/* These override MSan's own, and its summary is our only hook. */
const char *ubsan_options(void)
{
	return WITH_MSAN ? "" : "print_summary=0";
}

#if WITH_ASAN || WITH_MSAN
/* A sanitizer is ending the process, so there is no steering past this one. */
static void record_last(struct finding *finding)
{
	finding_complete(finding);
	execution.dying = true;
	execution.steer = false;
	execution.needs_restart = true;
	executor_record(finding);
	if (execution.on_death)
		execution.on_death();
}
#endif

#if WITH_ASAN
/* To ASan a snapshot's blocks and the fake address space are just poisoned. The ledgers know more.
 */
static enum finding_kind explain_poison(struct finding *finding, uintptr_t address)
{
	const struct region *region = region_at(address) ? NULL : region_released_at(address);

	if (heap_explain(address, &finding->made, &finding->released))
		return FINDING_USE_AFTER_FREE;
	if (!region)
		return FINDING_OUT_OF_BOUNDS;
	finding->made = &region->made;
	finding->released = &region->released;
	return region->kind == REGION_HEAP ? FINDING_USE_AFTER_FREE : FINDING_USE_AFTER_UNMAP;
}

void __asan_on_error(void) // NOLINT(bugprone-reserved-identifier)
{
	struct finding *finding =
		FINDING(ASAN_REPORT, __asan_get_report_description(), .fatal = true);
	void *address = __asan_get_report_address();

	if (!seam.backend)
		return;
	if (!strcmp(finding->subject, "use-after-poison") ||
	    !strcmp(finding->subject, "unknown-crash"))
		finding->kind = explain_poison(finding, (uintptr_t)address);
	else if (!strcmp(finding->subject, finding_kinds[FINDING_USE_AFTER_FREE].text))
		finding->kind = FINDING_USE_AFTER_FREE;
	snprintf(finding->detail, sizeof(finding->detail),
		 "AddressSanitizer: %s of %zu bytes at %p",
		 __asan_get_report_access_type() ? "write" : "read",
		 __asan_get_report_access_size(), address);
	stack_capture_from(&finding->at, (uintptr_t)__asan_get_report_pc() - 1,
			   (uintptr_t)__asan_get_report_bp());
	record_last(finding);
}
#endif

#if WITH_MSAN
/* json-c is not instrumented, so only the seam says which of the heap is uninitialised. */
const char *__msan_default_options(void) // NOLINT(bugprone-reserved-identifier)
{
	return "poison_in_malloc=0:poison_in_free=0:allocator_may_return_null=1:print_summary=1";
}

/* MSan has no other hook. It has printed its report, and the stack is still the library's. */
void __sanitizer_report_error_summary(const char *summary) // NOLINT(bugprone-reserved-identifier)
{
	struct finding *finding = FINDING(UNINITIALISED_VALUE, .fatal = true);

	dprintf(STDERR_FILENO, "%s\n", summary);
	if (!seam.backend || !strstr(summary, finding_kinds[finding->kind].text))
		return;
	snprintf(finding->detail, sizeof(finding->detail),
		 "MemorySanitizer: a value that nothing has written is used");
	stack_unwind(&finding->at);
	record_last(finding);
}
#endif

void on_ubsan_report(void)
{
	struct finding *finding = FINDING(UBSAN_REPORT);
	const char *message, *file;
	unsigned int line, column;
	char *address;

	if (!seam.backend || !ubsan_report)
		return;
	ubsan_report(&finding->subject, &message, &file, &line, &column, &address);
	snprintf(finding->detail, sizeof(finding->detail),
		 "UndefinedBehaviorSanitizer: %s, at %s:%u", message, basename(file), line);
	stack_unwind(&finding->at);
	finding_complete(finding);
	/* It reports each place once in a process. */
	execution.needs_restart = true;
	execution.in_sanitizer = true;
	executor_record(finding);
	execution.in_sanitizer = false;
}

static __attribute__((noinline)) void assert_signal(int number, const siginfo_t *information,
						    uintptr_t pc)
{
	struct finding *finding = FINDING(UNMAPPED_ACCESS, .fatal = true);

	snprintf(finding->detail, sizeof(finding->detail), "SIG%s at address %p",
		 sigabbrev_np(number), information->si_addr);
	if (number == SIGVTALRM) {
		*finding = *FINDING(NO_RETURN, .fatal = true, .of_call = true,
				    .detail = "the call ran out of processor time");
		execution.needs_restart = true;
	} else if (number == SIGFPE) {
		finding->kind = FINDING_ARITHMETIC_TRAP;
	} else if ((uintptr_t)information->si_addr < 16 * PAGE_BYTES &&
		   information->si_code != SI_KERNEL) {
		finding->kind = FINDING_NULL_DEREFERENCE;
	} else {
		finding->wild = true;
	}
	/* libc keeps no frame pointers, and the crash may be inside it. */
	stack_unwind(&finding->at);
	/* Unlike the others, this frame's address is no return address. */
	if (finding->at.depth && finding->at.frames[0] == pc - 1)
		finding->at.frames[0] = pc;
	finding_complete(finding);
	finding_handler(finding);
}

/* A long program is no hang, for as long as its calls return. */
UNCHECKED static bool call_is_overdue(void)
{
	static size_t step;

	ticks = step == execution.step_count ? ticks + 1 : 0;
	step = execution.step_count;
	return ticks >= allowed_ticks;
}

/* ASan clears the redzones of the frames that a jump leaves, but not under a large stack limit. */
static void forget_frames(const ucontext_t *context)
{
	uintptr_t lowest = align_down(context->uc_mcontext.gregs[REG_RSP], 8);
	uintptr_t top = fiber_top() ?: (uintptr_t)execution.frame;

	if (lowest < top)
		ASAN_UNPOISON_MEMORY_REGION(to_pointer(lowest), top - lowest);
}

/* MSan has not seen the kernel write the arguments. */
UNCHECKED static void on_signal(int number, siginfo_t *information, void *context)
{
	mark_initialised(information, sizeof(*information));
	mark_initialised(context, offsetof(ucontext_t, uc_sigmask));
	if (number == SIGVTALRM && (!seam.backend || !call_is_overdue()))
		return;
	if (!seam.backend) {
		/* Not the libraries' doing: let it happen again, to whoever handled it before. */
		unintercepted_sigaction(number, &earlier_actions[number], NULL);
		return;
	}
	forget_frames(context);
	assert_signal(number, information, ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP]);
}

void crashes_catch(void)
{
	static const int signals[] = { SIGSEGV, SIGBUS, SIGFPE, SIGVTALRM };
	/* The handler leaves by a jump, which would keep the signal blocked. */
	struct sigaction action = { .sa_sigaction = on_signal,
				    .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK | SA_RESTART };

	/* The first unwinding loads a library, which a signal handler must not. */
	stack_unwind(&(struct stack){});
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		unintercepted_sigaction(signals[i], &action, &earlier_actions[signals[i]]);
}

void crashes_limit_time(unsigned int seconds)
{
	struct timeval tick = { .tv_usec = seconds ? 1000000 / TICKS_PER_SECOND : 0 };

	allowed_ticks = seconds * TICKS_PER_SECOND;
	ticks = 0;
	setitimer(ITIMER_VIRTUAL, &(struct itimerval){ tick, tick }, NULL);
}
