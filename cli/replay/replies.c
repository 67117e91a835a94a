/* Asking the runner about an input, and what its reply means for the command as a whole. */
#include <string.h>

#include "cli/inputs/inputs.h"
#include "cli/replay/runner.h"

unsigned int untested_inputs;

json_object *request_for(const char *request, const struct input *input)
{
	json_object *message = request_named(request);

	json_put_flag(message, "text", input->is_text);
	json_put(message, "data", json_from_bytes(input->data, input->size));
	return message;
}

long long calls_run(const json_object *reply)
{
	return json_number(reply, "calls") - (long long)json_count(json_get(reply, "skipped"));
}

bool report_bad_text(const struct input *input, const json_object *reply)
{
	const json_object *error = json_get(reply, "error");
	int column = (int)json_number(error, "column");

	if (!error)
		return false;
	fflush(stdout);
	print_plain(stderr, input->path);
	if (column)
		fprintf(stderr, ":%lld:%d", json_number(error, "line"), column);
	fprintf(stderr, ": error: %s\n", json_text(error, "message"));
	if (column && column <= (int)strlen(json_text(error, "source")) + 1)
		fprintf(stderr, "    %s\n    %*s\n", json_text(error, "source"), column, "^");
	return true;
}

bool report_untested(const struct input *input, json_object *reply)
{
	const char *reason = json_text(reply, "untested");

	if (!reason && input->of_finding)
		reason = json_text(reply, "limited");
	if (!reason && input->lacks_sanitizer)
		reason =
			"its finding needs MSan or TSan, which was not built before this was installed";
	if (!reason || json_count(json_get(reply, "findings"))) {
		json_put_text(reply, "untested", NULL);
		return false;
	}
	say("%s was not tested: %s", input->path, reason);
	json_put_text(reply, "untested", reason);
	untested_inputs++;
	return true;
}

enum exit_status inputs_status(bool any_bad, bool any_found, const char *idle)
{
	if (any_bad)
		return EXIT_USAGE;
	if (any_found)
		return EXIT_FINDING;
	if (idle && !untested_inputs)
		say("nothing was tested: %s", idle);
	return idle || untested_inputs ? EXIT_UNAVAILABLE : EXIT_CLEAN;
}
