/* What is set up before main(), and what happens at a fork, a crash and the exit. */
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "exec/client/gate.h"

#define STACK_ROOM (32UL << 10)

static void report_crash(int number)
{
	char name[16];

	gate_is_passed = true;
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

static void check_exit(int status, void *unused)
{
	(void)unused;
	if (!link_is_up() || !gate_is_open())
		return;
	link_call(CALL(EXIT, .site = NO_SITE, .values = { status & 0xff }));
	objects_check_exit();
}

/* A child is another process, and is not blamed for what it inherited. */
static void start_child(void)
{
	gate_after_fork();
	link_after_fork();
	pins_after_fork();
	closed_after_fork();
	objects_after_fork();
	posts_after_fork();
}

/* Our calls take room on the thread's stack that a kernel would not. */
INTERPOSE(int, pthread_attr_setstacksize, pthread_attr_t *attributes, size_t size)
{
	bool is_small = size >= (size_t)PTHREAD_STACK_MIN && size < 8 * STACK_ROOM;

	return NEXT(pthread_attr_setstacksize)(attributes, is_small ? size + STACK_ROOM : size);
}

__attribute__((constructor)) static void start_early(void)
{
	if (!gate_is_open())
		return;
	heap_watch();
	/* The first unwinding loads a library, which must not happen in a signal's handler. */
	backtrace(&(void *){ NULL }, 1);
	catch_crashes();
	pthread_atfork(NULL, NULL, start_child);
	/* Being registered before the loader's own, it runs after every destructor. */
	on_exit(check_exit, NULL);
}
