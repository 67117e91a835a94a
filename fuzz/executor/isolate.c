/* Runs a program in a child process, so that it may crash or spoil the sanitizers' state. */
#include <err.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzz/executor/executor.h"
#include "fuzz/executor/order.h"
#include "fuzz/known/known.h"

/* The child exits with this plus its result. A sanitizer has statuses of its own. */
#define FIRST_STATUS 42
#define LIMIT_SECONDS 2

static verdict_test *wanted;

static void exit_if_wanted(const struct verdict *verdict)
{
	if (wanted(verdict))
		_exit(FIRST_STATUS + APART_FOUND);
}

static _Noreturn void exit_quietly(void)
{
	bool is_short =
		execution.shortfalls[SHORT_OF_CALL] || execution.shortfalls[SHORT_OF_LIBRARY];

	_exit(FIRST_STATUS + (is_short ? APART_SHORT : APART_MISSED));
}

static _Noreturn void run_child(void)
{
	dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
	execution.on_finding = exit_if_wanted;
	execution.on_step = NULL;
	execution.on_death = exit_quietly;
	seam.on_trace = NULL;
	seam.on_fault_point = NULL;
	seam.on_pause_point = NULL;
	crashes_catch();
	crashes_limit_time(LIMIT_SECONDS);
	execute();
	exit_quietly();
}

enum apart_result execute_apart(verdict_test *test)
{
	int status = 0;
	pid_t child;

	wanted = test;
	/* TSan would not watch the child of a process with threads. */
	order_join(true);
	child = fork();
	if (!child)
		run_child();
	if (child < 0)
		err(3, "cannot start a process");
	while (waitpid(child, &status, 0) < 0 && errno == EINTR)
		;
	status = WIFEXITED(status) ? WEXITSTATUS(status) - FIRST_STATUS : -1;
	return status >= 0 && status < APART_BROKEN ? (enum apart_result)status : APART_BROKEN;
}

static const char *wanted_title, *wanted_known;

static bool is_same(const struct verdict *verdict)
{
	return (!wanted_title || !strcmp(verdict->finding.title, wanted_title)) &&
	       !strcmp(verdict->known ? verdict->known->name : "", wanted_known);
}

bool program_gives(struct program *program, const char *title, const char *known)
{
	struct program *earlier = execution.program;
	bool gives;

	wanted_title = title;
	wanted_known = known ?: "";
	execution.program = program;
	gives = execute_apart(is_same) == APART_FOUND;
	execution.program = earlier;
	return gives;
}
