#include <stdlib.h>
#include <unistd.h>

#include "fuzz/known/known.h"
#include "fuzz/runner/runner.h"

static const struct service services[] = {
	{ "run", serve_run },
	{ "convert", serve_convert },
	{ "minimize", serve_minimize },
	{ "repro", serve_repro },
	{ "ops", serve_ops },
	{ "known", serve_known },
	{ "generate", serve_generate },
	{ "rate", serve_rate },
	{},
};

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
	if (!runner_reply_to(dup(STDOUT_FILENO)) || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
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
