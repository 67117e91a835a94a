/*
 * The runner: the process that holds the libraries under test, and serves the command.
 *
 * It reads one JSON request on a line of its input, and answers with one line. A request that
 * carries a program has its bytes in "data", and "text" says in which form. A reply with "exiting"
 * is the process's last, because a sanitizer is ending it or would not report the same again.
 */
#ifndef FUZZ_RUNNER_RUNNER_H
#define FUZZ_RUNNER_RUNNER_H

#include "fuzz/executor/executor.h"
#include "fuzz/runner/json.h"

typedef void request_handler(json_object *request, json_object *reply);

struct service {
	const char *name;
	request_handler *handler;
};

/*
 * serve.c. Serves until its input ends; the execution's backend must be set. The rows of @own, up
 * to an empty one, come before the usual services.
 */
int runner_serve(const struct service *own);

/* reply.c */
void runner_reply(json_object *reply);
bool runner_reply_to(int fd);
/* Whether to steer past the known findings. The first use tries their reproducers. */
unsigned int runner_steer(bool steer);

/* Collects what is printed to the stream, until capture_end() returns it as a JSON string. */
FILE *capture_begin(void);
json_object *capture_end(void);

/* programs.c */
request_handler serve_run, serve_convert, serve_minimize, serve_repro;
/* Adds to @entry the "needs" of a finding of the program. Returns as rate(). */
enum reach describe_needs(json_object *entry, const char *title, const char *known);
request_handler serve_rate;
/* supervise.c: serve_run() in a child process, which may take the request's "seconds". */
request_handler serve_run_apart;
/* mirror.c: makes the program, or the mock, suit the real "machine" that a request describes. */
request_handler serve_generate;
void mirror_machine(const json_object *machine);
/* catalogue.c */
request_handler serve_ops, serve_known;
/* outcome.c */
void describe_outcome(json_object *reply);
void describe_shortfalls(json_object *reply);
json_object *describe_program(void);

#endif
