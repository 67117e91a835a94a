/* The command's side of a runner (fuzz/runner/runner.h). One is started whenever none is alive. */
#ifndef CLI_RUNNER_H
#define CLI_RUNNER_H

#include <sys/types.h>

#include "cli/cli.h"

/* Takes @request, and gives the reply to the caller. */
json_object *runner_ask(json_object *request);
/* For a request that has nothing but its name. */
json_object *runner_ask_for(const char *name);

/* Starts a program that ends when this process does. -1 leaves a stream as /dev/null. */
pid_t start_child(char *const *arguments, int input, int output, int errors);

#endif
