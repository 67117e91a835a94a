/* What the services share. */
#include <stdlib.h>

#include "fuzz/known/known.h"
#include "fuzz/runner/runner.h"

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

bool runner_reply_to(int fd)
{
	replies = fdopen(fd, "w");
	return replies;
}
