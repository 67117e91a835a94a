#include <stdlib.h>
#include <unistd.h>

#include "fuzz/known/known.h"
#include "fuzz/runner/runner.h"

static const struct service services[] = {
	{ "run", serve_run },		{ "convert", serve_convert },
	{ "minimize", serve_minimize }, { "repro", serve_repro },
	{ "ops", serve_ops },		{ "known", serve_known },
	{ "generate", serve_generate }, {},
};

static struct {
	FILE *stream;
	char *text;
	size_t size;
} capture;

static FILE *replies;

FILE *capture_begin(void)
{
	capture.stream = open_memstream(&capture.text, &capture.size);
	if (!capture.stream)
		abort();
	return capture.stream;
}

json_object *capture_end(void)
{
	json_object *text;

	fclose(capture.stream);
	text = json_object_new_string_len(capture.text, (int)capture.size);
	free(capture.text);
	return text;
}

unsigned int runner_steer(bool steer)
{
	static unsigned int active;
	static bool tried;

	if (steer && !tried)
		active = known_activate();
	tried |= steer;
	execution.steer = steer;
	return active;
}

void runner_reply(json_object *reply)
{
	if (execution.needs_restart)
		json_put_flag(reply, "exiting", true);
	fprintf(replies, "%s\n", json_object_to_json_string_ext(reply, JSON_FLAGS));
	fflush(replies);
}

void runner_reply_to(int fd)
{
	replies = fdopen(fd, "w");
}

static request_handler *handler_in(const struct service *table, const json_object *request)
{
	while (table->name && strcmp(table->name, json_text(request, "request") ?: "") != 0)
		table++;
	return table->handler;
}

int runner_serve(const struct service *own)
{
	static struct program program;
	size_t capacity = 0;
	char *line = NULL;

	/* Whatever a library prints must not land among the replies. */
	runner_reply_to(dup(STDOUT_FILENO));
	if (!replies || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
		return 3;
	execution.program = &program;
	known_load();
	crashes_catch();
	while (!execution.needs_restart && getline(&line, &capacity, stdin) > 0) {
		json_object *request = json_tokener_parse(line), *reply = json_object_new_object();
		request_handler *handler =
			handler_in(own, request) ?: handler_in(services, request);

		if (handler)
			handler(request, reply);
		runner_reply(reply);
		json_object_put(request);
		json_object_put(reply);
	}
	free(line);
	return 0;
}
