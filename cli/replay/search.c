#include "cli/replay/search.h"

#include <stdlib.h>
#include <string.h>

#include "cli/children.h"

static json_object *sweep_request(const struct input *input, bool steering)
{
	json_object *request = request_for("run", input);

	json_put_flag(request, "steer", steering);
	return request;
}

static bool take_reply(const struct input *input, const json_object *reply, reply_taker *take)
{
	if (report_bad_text(input, reply))
		return false;
	take(input, reply);
	return true;
}

bool sweep_program(const struct input *input, bool steering, bool faults, reply_taker *take)
{
	json_object *request = sweep_request(input, steering), *first, *reply, *point;
	struct input sweepable = { input->path, true };
	bool good;

	json_put_flag(request, "points", faults);
	first = runner_ask(request);
	good = take_reply(input, first, take);
	report_untested(input, first);
	sweepable.data = json_text(first, "sweepable");
	sweepable.size = json_object_get_string_len(json_get(first, "sweepable"));
	for_each_element(point, json_get(first, "points")) {
		if (interrupted)
			break;
		request = sweep_request(&sweepable, steering);
		json_put_number(request, "fault_call", json_number(point, "call"));
		json_put_text(request, "fault", json_text(point, "fault"));
		reply = runner_ask(request);
		good &= take_reply(&sweepable, reply, take);
		json_object_put(reply);
	}
	json_object_put(first);
	return good;
}

json_object *shrink(const json_object *finding, const struct input *input, bool steer)
{
	json_object *request = request_for("minimize", input);

	json_put_text(request, "title", json_text(finding, "title"));
	json_put_text(request, "known", json_text(finding, "known"));
	json_put_flag(request, "steer", steer);
	return runner_ask(request);
}

/* A report starts with its title and severity, and then has a line of detail. */
static void rewrite_report(json_object *finding)
{
	const char *detail = strchrnul(json_text(finding, "report"), '\n');
	const char *rest = strchrnul(detail + !!*detail, '\n');
	json_object *need;
	size_t size;
	char *text;
	FILE *out = open_memstream(&text, &size);

	fprintf(out, "%s [%s]%.*s\n  impact: %s; reach: %s", json_text(finding, "title"),
		json_text(finding, "severity"), (int)(rest - detail), detail,
		json_text(finding, "impact"), json_text(finding, "reach"));
	for_each_element(need, json_get(finding, "needs"))
		fprintf(out, "\n  it needs %s", json_object_get_string(need));
	fputs(rest, out);
	fclose(out);
	json_put_text(finding, "report", text);
	free(text);
}

void rate_finding(json_object *finding, const struct input *input, bool steer)
{
	json_object *request, *reply;

	if (json_text(finding, "known") || json_get(finding, "needs"))
		return;
	request = request_for("rate", input);
	json_put_text(request, "title", json_text(finding, "title"));
	json_put_text(request, "kind", json_text(finding, "kind"));
	json_put_flag(request, "steer", steer);
	reply = runner_ask(request);
	if (json_text(reply, "reach")) {
		json_object_object_foreach(reply, key, value)
			json_put(finding, key, json_object_get(value));
		rewrite_report(finding);
	}
	json_object_put(reply);
}
