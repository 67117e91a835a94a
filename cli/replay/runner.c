#include "cli/replay/runner.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/children.h"

#define MAX_LOG_BYTES (64 << 10)

const char *runner_variant;
bool runner_has_python;
static struct runner mock;
static char *path;

void runner_start(struct runner *runner, char *const *arguments)
{
	int ends[2];

	runner->log = memfd_create("runner", MFD_CLOEXEC);
	if (runner->log < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		die(EXIT_UNAVAILABLE, "cannot start the runner: %m");
	runner->pid = start_child(arguments, ends[1], ends[1], runner->log);
	runner->channel = fdopen(ends[0], "r");
	close(ends[1]);
}

const char *runner_stop(struct runner *runner, bool by_force)
{
	static char log[MAX_LOG_BYTES];
	off_t start;
	ssize_t size;

	if (by_force)
		kill(runner->pid, SIGKILL);
	fclose(runner->channel);
	while (waitpid(runner->pid, NULL, 0) < 0 && errno == EINTR)
		;
	start = lseek(runner->log, 0, SEEK_END) - (off_t)sizeof(log) + 1;
	size = pread(runner->log, log, sizeof(log) - 1, MAX(start, 0));
	log[MAX(size, 0)] = '\0';
	close(runner->log);
	runner->pid = 0;
	return log;
}

static bool send_text(int fd, const char *text)
{
	for (size_t left = strlen(text); left;) {
		ssize_t sent = send(fd, text, left, MSG_NOSIGNAL);

		if (sent < 0 && errno != EINTR)
			return false;
		text += MAX(sent, 0);
		left -= MAX(sent, 0);
	}
	return true;
}

json_object *runner_exchange(struct runner *runner, json_object *request, unsigned int seconds)
{
	struct timeval limit = { seconds };
	int fd = fileno(runner->channel), error;
	json_object *reply = NULL;
	size_t capacity = 0;
	char *line = NULL;

	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof(limit));
	setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit));
	errno = 0;
	if (send_text(fd, json_object_to_json_string_ext(request, JSON_FLAGS)) &&
	    send_text(fd, "\n") && getline(&line, &capacity, runner->channel) > 0)
		reply = json_tokener_parse(line);
	error = errno;
	free(line);
	errno = error;
	return reply;
}

/* ASan's own report has more than ours, such as where a block was freed. */
void attach_sanitizer_log(json_object *reply, const char *log)
{
	json_object *findings = json_get(reply, "findings"),
		    *last = json_at(findings, json_count(findings) - 1);
	const char *end = strstr(log, "Shadow bytes around") ?: log + strlen(log);
	char *report;

	if (!last)
		return;
	report = text_of("%s\n%.*s", json_text(last, "report"), (int)(end - log), log);
	json_put(last, "report", json_from_path(report));
	free(report);
}

const char *runner_program(void)
{
	return path;
}

void runner_finish(void)
{
	if (mock.pid)
		runner_stop(&mock, false);
}

static void start_mock(void)
{
	static const char *variant;
	static bool with_python;

	if (!path || variant != runner_variant || with_python != runner_has_python) {
		runner_finish();
		need_address_space();
		free(path);
		variant = runner_variant;
		with_python = runner_has_python;
		path = with_python && !variant ?
			       built_path(NULL, "libexec/runner-pyverbs", "runner-pyverbs") :
			       built_path(variant, "libexec/runner", variant ? "runner" : NULL);
	}
	if (!mock.pid)
		runner_start(&mock, (char *[]){ path, NULL });
}

json_object *runner_ask(json_object *request)
{
	json_object *reply;

	start_mock();
	if (!json_get(request, "may_use_python"))
		json_put_flag(request, "may_use_python", !runner_variant);
	reply = runner_exchange(&mock, request, 0);
	if (json_flag(reply, "needs_python")) {
		json_object_put(reply);
		runner_has_python = can_have("libexec/runner-pyverbs");
		json_put_flag(request, "may_use_python", runner_has_python);
		return runner_ask(request);
	}
	json_object_put(request);
	if (!reply) {
		fputs(runner_stop(&mock, false), stderr);
		die(EXIT_UNAVAILABLE,
		    "the runner ended without an answer; what it printed is above");
	}
	if (json_flag(reply, "dying"))
		attach_sanitizer_log(reply, runner_stop(&mock, false));
	else if (json_flag(reply, "exiting"))
		runner_stop(&mock, false);
	json_object_object_del(reply, "dying");
	json_object_object_del(reply, "exiting");
	return reply;
}

json_object *request_named(const char *name)
{
	json_object *request = json_object_new_object();

	json_put_text(request, "request", name);
	return request;
}

json_object *runner_ask_for(const char *name)
{
	return runner_ask(request_named(name));
}
