/* Runs a program in a child process, so that it may crash or spoil the sanitizers' state. */
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzz/executor.h"

#define FOUND 42
#define LIMIT_SECONDS 2

static verdict_test *wanted;

static void exit_if_wanted(const struct verdict *verdict)
{
	if (wanted(verdict))
		_exit(FOUND);
}

static void exit_quietly(void)
{
	_exit(0);
}

static _Noreturn void run_child(void)
{
	dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
	execution.on_finding = exit_if_wanted;
	execution.on_step = NULL;
	execution.on_death = exit_quietly;
	seam.on_trace = NULL;
	seam.on_fault_point = NULL;
	crashes_catch();
	crashes_limit_time(LIMIT_SECONDS);
	execute();
	_exit(0);
}

bool execute_apart(verdict_test *test)
{
	int status = 0;
	pid_t child;

	wanted = test;
	child = fork();
	if (!child)
		run_child();
	while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
		;
	return WIFEXITED(status) && WEXITSTATUS(status) == FOUND;
}
