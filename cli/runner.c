#include "cli/runner.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_LOG_BYTES (64 << 10)

static struct {
	pid_t pid;
	FILE *channel;
	int log; /* its stderr, where the sanitizers report */
} runner;

pid_t start_child(char *const *arguments, int input, int output, int errors)
{
	const int streams[] = { input, output, errors };
	pid_t parent = getpid(), child;

	if (access(arguments[0], X_OK))
		die(EXIT_UNAVAILABLE, "%s: %m; run scripts/build", arguments[0]);
	child = fork();
	if (child < 0)
		die(EXIT_UNAVAILABLE, "cannot start %s: %m", arguments[0]);
	if (child)
		return child;
	/* Its own group, so that Ctrl-C reaches only the command, which then stops it in order. */
	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	for (int fd = 0; fd < 3; fd++)
		dup2(streams[fd] < 0 ? open("/dev/null", O_RDWR | O_CLOEXEC) : streams[fd], fd);
	if (getppid() == parent)
		execv(arguments[0], arguments);
	_exit(EXIT_UNAVAILABLE);
}

static void start(void)
{
	char *path = own_path("libexec/runner");
	int ends[2];

	runner.log = memfd_create("runner", MFD_CLOEXEC);
	if (runner.log < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		die(EXIT_UNAVAILABLE, "cannot start the runner: %m");
	runner.pid = start_child((char *[]){ path, NULL }, ends[1], ends[1], runner.log);
	runner.channel = fdopen(ends[0], "r");
	close(ends[1]);
	free(path);
}

/* Returns what it printed. */
static const char *reap(void)
{
	static char log[MAX_LOG_BYTES];
	ssize_t size;

	fclose(runner.channel);
	while (waitpid(runner.pid, NULL, 0) < 0 && errno == EINTR)
		;
	size = pread(runner.log, log, sizeof(log) - 1, 0);
	log[MAX(size, 0)] = '\0';
	close(runner.log);
	runner.pid = 0;
	return log;
}

static void send_text(const char *text)
{
	for (size_t left = strlen(text); left;) {
		ssize_t sent = send(fileno(runner.channel), text, left, MSG_NOSIGNAL);

		if (sent < 0 && errno != EINTR)
			return;
		text += MAX(sent, 0);
		left -= MAX(sent, 0);
	}
}

/* ASan's own report has more than ours, such as where a block was freed. */
static void attach_log(json_object *reply, const char *log)
{
	json_object *findings = json_get(reply, "findings"),
		    *last = json_at(findings, json_count(findings) - 1);
	const char *end = strstr(log, "Shadow bytes around") ?: log + strlen(log);
	char *report = text_of("%s\n%.*s", json_text(last, "report"), (int)(end - log), log);

	if (last)
		json_put(last, "report", json_from_path(report));
	free(report);
}

json_object *runner_ask(json_object *request)
{
	json_object *reply = NULL;
	size_t capacity = 0;
	char *line = NULL;

	if (!runner.pid)
		start();
	send_text(json_object_to_json_string_ext(request, JSON_FLAGS));
	send_text("\n");
	json_object_put(request);
	if (getline(&line, &capacity, runner.channel) > 0)
		reply = json_tokener_parse(line);
	free(line);
	if (!reply) {
		fputs(reap(), stderr);
		die(EXIT_UNAVAILABLE,
		    "the runner ended without an answer; what it printed is above");
	}
	if (json_flag(reply, "dying"))
		attach_log(reply, reap());
	else if (json_flag(reply, "exiting"))
		reap();
	json_object_object_del(reply, "dying");
	json_object_object_del(reply, "exiting");
	return reply;
}

json_object *runner_ask_for(const char *name)
{
	json_object *request = json_object_new_object();

	json_put_text(request, "request", name);
	return runner_ask(request);
}
