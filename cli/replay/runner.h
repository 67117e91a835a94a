/* The command's side of a runner (fuzz/runner/runner.h). */
#ifndef CLI_REPLAY_RUNNER_H
#define CLI_REPLAY_RUNNER_H

#include <sys/types.h>

#include "cli/builds.h"

struct runner {
	pid_t pid; /* 0 while there is none */
	FILE *channel;
	int log; /* its stderr, where the sanitizers report */
};

/* Requests go to the program's stdin, which is a socket, and replies come back on it. */
void runner_start(struct runner *runner, char *const *arguments);
/* NULL if it ends, or with errno EAGAIN if @seconds pass, with no answer. 0 waits for ever. */
json_object *runner_exchange(struct runner *runner, json_object *request, unsigned int seconds);
/* Kills it if @by_force. Returns the last that it printed, which is valid until the next call. */
const char *runner_stop(struct runner *runner, bool by_force);
/* Adds the sanitizer's report in @log to the last finding of @reply. */
void attach_sanitizer_log(json_object *reply, const char *log);

/* The variant whose runner is asked; NULL for the usual build. --sanitizer sets it. */
extern const char *runner_variant;
/* Whether it is the one that embeds Python. The first program that calls pyverbs sets this. */
extern bool runner_has_python;

#define SANITIZER_OPTION                                  \
	{                                                 \
		"sanitizer", required_argument, NULL, 'Z' \
	}
#define SANITIZER_HELP "  --sanitizer NAME  address (the default, with UBSan), memory or thread\n"

/* The executable of the mock's runner that was last asked. */
const char *runner_program(void);
/* Ends the mock's runner, and waits for it. */
void runner_finish(void);
/* Asks the mock's runner, which is started whenever none is alive. Takes @request. */
json_object *runner_ask(json_object *request);
/* For a request that has nothing but its name. */
json_object *runner_ask_for(const char *name);
json_object *request_named(const char *name);

#endif
