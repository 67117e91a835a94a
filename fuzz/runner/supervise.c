/* Runs a program in a child process, and answers for the child if it hangs or is killed. */
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzz/runner/runner.h"

#define MAX_LOG_BYTES (64 << 10)
/* How long a killed process may take to go. */
#define GRACE_SECONDS 3

/* Shared with the child */
static struct progress {
	size_t calls;
	const char *op;
} * progress;

static void note_progress(size_t index)
{
	*progress = (struct progress){ index + 1, execution.program->calls[index].op->name };
}

static _Noreturn void run_child(json_object *request, pid_t parent, int answer, int log)
{
	json_object *reply = json_object_new_object();

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() != parent)
		_exit(1);
	dup2(log, STDERR_FILENO);
	runner_reply_to(answer);
	execution.before_step = note_progress;
	serve_run(request, reply);
	runner_reply(reply);
	_exit(0);
}

/* @signals holds SIGCHLD, which is blocked. */
static bool ends_within(pid_t child, const sigset_t *signals, long long seconds, int *status)
{
	while (waitpid(child, status, WNOHANG) != child)
		if (sigtimedwait(signals, NULL, &(struct timespec){ seconds }) < 0 &&
		    errno == EAGAIN)
			return false;
	return true;
}

static void take_answer(json_object *reply, int fd)
{
	json_object *answer = lseek(fd, 0, SEEK_SET) ? NULL : json_object_from_fd(fd);

	if (!answer)
		return;
	json_object_object_foreach(answer, key, value) json_put(reply, key, json_object_get(value));
	json_object_object_del(reply, "exiting");
	json_object_put(answer);
}

static const char *read_log(int fd)
{
	static char log[MAX_LOG_BYTES];
	ssize_t size = pread(fd, log, sizeof(log) - 1, 0);

	log[MAX(size, 0)] = '\0';
	return log;
}

static void blame(json_object *reply, enum finding_kind kind, const char *detail, int log)
{
	json_object *finding =
		json_add_finding(reply, kind, NULL, progress->op, detail, read_log(log));

	json_put_number(finding, "call", (long long)progress->calls);
	json_put_text(finding, "op", progress->op);
	json_put_number(reply, "calls", (long long)progress->calls);
}

void serve_run_apart(json_object *request, json_object *reply)
{
	int answer = memfd_create("answer", 0), log = memfd_create("log", 0), status = 0;
	pid_t parent = getpid(), child;
	sigset_t signals;
	bool ended;

	progress = progress ?:
			      mmap(NULL, sizeof(*progress), PROT_READ | PROT_WRITE,
				   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (answer < 0 || log < 0 || progress == MAP_FAILED)
		abort();
	*progress = (struct progress){ .op = "the start" };
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	child = fork();
	if (child < 0)
		abort();
	if (!child)
		run_child(request, parent, answer, log);

	ended = ends_within(child, &signals, json_number(request, "seconds"), &status);
	if (!ended)
		kill(child, SIGKILL);
	take_answer(reply, answer);
	if (!ended && !ends_within(child, &signals, GRACE_SECONDS, &status))
		blame(reply, FINDING_KERNEL_STALL,
		      "the process ran out of time, and cannot be killed", log);
	else if (!ended)
		blame(reply, FINDING_NO_RETURN, "the program ran out of time", log);
	else if (!json_object_object_length(reply))
		blame(reply, FINDING_PROCESS_ENDS,
		      WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited", log);
	else if (json_flag(reply, "dying"))
		json_put_text(reply, "log", read_log(log));
	close(answer);
	close(log);
}
