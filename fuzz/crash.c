/* Signals and the sanitizers' reports, as findings. */
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#include "abi/sanitizer.h"
#include "fuzz/executor.h"

/* The sanitizers' interfaces; weak, because a build has only some of them. */
#pragma weak __asan_get_report_description
#pragma weak __asan_get_report_address
#pragma weak __asan_get_report_pc
#pragma weak __asan_get_report_bp
#pragma weak __asan_get_report_access_type
#pragma weak __asan_get_report_access_size
__attribute__((weak)) void ubsan_report(const char **kind, const char **message, const char **file,
					unsigned int *line, unsigned int *column,
					char **address) __asm__("__ubsan_get_current_report_data");
void on_ubsan_report(void) __asm__("__ubsan_on_report");
const char *ubsan_options(void) __asm__("__ubsan_default_options");

static struct sigaction earlier_actions[NSIG];

/* The ledgers find leaks, and say more about them. A small quarantine keeps memory flat. */
const char *__asan_default_options(void) // NOLINT(bugprone-reserved-identifier)
{
	return "detect_leaks=0:quarantine_size_mb=16:clear_shadow_mmap_threshold=16777216:"
	       "malloc_context_size=8:allocator_may_return_null=1:allocator_release_to_os_interval_ms=-1";
}

const char *ubsan_options(void)
{
	return "print_summary=0";
}

/* To ASan a snapshot's blocks and the fake address space are just poisoned. The ledgers know more.
 */
static const char *explain_poison(struct finding *finding, uintptr_t address)
{
	const struct region *region = region_at(address) ? NULL : region_released_at(address);

	if (heap_explain(address, &finding->made, &finding->released))
		return "heap-use-after-free";
	if (!region)
		return "out-of-bounds access";
	finding->made = &region->made;
	finding->released = &region->released;
	return region->kind == REGION_HEAP ? "heap-use-after-free" : "use after unmap";
}

/* A sanitizer is ending the process, so there is no steering past this one. */
static void record_last(struct finding *finding)
{
	finding_complete(finding);
	execution.dying = true;
	execution.steer = false;
	execution.spoilt = true;
	executor_record(finding);
	if (execution.on_death)
		execution.on_death();
}

void __asan_on_error(void) // NOLINT(bugprone-reserved-identifier)
{
	struct finding *finding =
		FINDING(SANITIZER, HIGH, __asan_get_report_description(), .fatal = true);
	void *address = __asan_get_report_address();

	if (!seam.backend)
		return;
	if (!strcmp(finding->what, "use-after-poison") || !strcmp(finding->what, "unknown-crash"))
		finding->what = explain_poison(finding, (uintptr_t)address);
	snprintf(finding->detail, sizeof(finding->detail),
		 "AddressSanitizer: %s of %zu bytes at %p",
		 __asan_get_report_access_type() ? "write" : "read",
		 __asan_get_report_access_size(), address);
	stack_capture_from(&finding->at, (uintptr_t)__asan_get_report_pc(),
			   (uintptr_t)__asan_get_report_bp());
	record_last(finding);
}

#if WITH_MSAN
/* json-c is not instrumented, so only the seam says which of the heap is uninitialised. */
const char *__msan_default_options(void) // NOLINT(bugprone-reserved-identifier)
{
	return "poison_in_malloc=0:poison_in_free=0:allocator_may_return_null=1:print_summary=1";
}

/* MSan has no other hook. It has printed its report, and the stack is still the library's. */
void __sanitizer_report_error_summary(const char *summary) // NOLINT(bugprone-reserved-identifier)
{
	struct finding *finding =
		FINDING(SANITIZER, MEDIUM, "use-of-uninitialized-value", .fatal = true);

	dprintf(STDERR_FILENO, "%s\n", summary);
	if (!seam.backend || !strstr(summary, finding->what))
		return;
	snprintf(finding->detail, sizeof(finding->detail),
		 "MemorySanitizer: a value that nothing has written is used");
	stack_unwind(&finding->at);
	record_last(finding);
}
#endif

void on_ubsan_report(void)
{
	struct finding *finding = FINDING(SANITIZER, LOW, NULL);
	const char *message, *file;
	unsigned int line, column;
	char *address;

	if (!seam.backend || !ubsan_report)
		return;
	ubsan_report(&finding->what, &message, &file, &line, &column, &address);
	snprintf(finding->detail, sizeof(finding->detail),
		 "UndefinedBehaviorSanitizer: %s, at %s:%u", message, basename(file), line);
	stack_unwind(&finding->at);
	finding_complete(finding);
	/* It reports each place once in a process. */
	execution.spoilt = true;
	executor_record(finding);
}

static void assert_signal(int number, siginfo_t *information, void *context)
{
	struct finding *finding =
		FINDING(SANITIZER, HIGH, "access to unmapped memory", .fatal = true);
	(void)context;

	if (!seam.backend) {
		/* Not the libraries' doing: let it happen again, to whoever handled it before. */
		if (number != SIGVTALRM)
			sigaction(number, &earlier_actions[number], NULL);
		return;
	}
	snprintf(finding->detail, sizeof(finding->detail), "SIG%s at address %p",
		 sigabbrev_np(number), information->si_addr);
	if (number == SIGVTALRM) {
		*finding = *FINDING(HANG, HIGH, "no return", .fatal = true, .of_call = true,
				    .detail = "the program ran out of processor time");
		execution.spoilt = true;
	} else if (number == SIGFPE) {
		finding->what = "arithmetic trap";
	} else if ((uintptr_t)information->si_addr < 16 * PAGE_BYTES &&
		   information->si_code != SI_KERNEL) {
		finding->what = "null dereference";
	}
	/* libc keeps no frame pointers, and the crash may be inside it. */
	stack_unwind(&finding->at);
	finding_complete(finding);
	finding_handler(finding);
}

void crashes_catch(void)
{
	static const int signals[] = { SIGSEGV, SIGBUS, SIGFPE, SIGVTALRM };
	/* The handler leaves by a jump, which would keep the signal blocked. */
	struct sigaction action = { .sa_sigaction = assert_signal,
				    .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK };

	/* The first unwinding loads a library, which a signal handler must not. */
	stack_unwind(&(struct stack){});
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaction(signals[i], &action, &earlier_actions[signals[i]]);
}

void crashes_limit_time(unsigned int seconds)
{
	setitimer(ITIMER_VIRTUAL, &(struct itimerval){ .it_value.tv_sec = seconds }, NULL);
}
