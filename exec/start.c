/* What is set up before main(), outside the gate. */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "exec/gate.h"

static void report_crash(int number)
{
	char name[16];

	gate_shut();
	snprintf(name, sizeof(name), "SIG%s", sigabbrev_np(number));
	record_here("crash", name);
	raise(number);
}

static void catch_crashes(void)
{
	static const int signals[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT };
	struct sigaction ours = { .sa_handler = report_crash,
				  .sa_flags = SA_RESETHAND | SA_NODEFER },
			 old;

	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		if (!sigaction(signals[i], NULL, &old) && old.sa_handler == SIG_DFL)
			sigaction(signals[i], &ours, NULL);
}

__attribute__((constructor)) static void start_early(void)
{
	if (!gate_is_open())
		return;
	releases_watch();
	/* The first unwinding loads a library, which must not happen inside the gate. */
	stack_unwind(&(struct stack){});
	if (board->reports_crashes)
		catch_crashes();
}
