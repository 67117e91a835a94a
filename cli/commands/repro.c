/* verbsfuzz repro */
#include <stdlib.h>
#include <string.h>

#include "cli/replay/search.h"

static json_object *result;
static unsigned int programs;

/* A fuzzer's input is shrunk first. A text is taken to be as its author wants it. */
static json_object *request_about(const struct input *input)
{
	json_object *reply = input->is_text ? NULL : runner_ask(request_for("run", input)), *small,
		    *request;
	json_object *findings = json_get(reply, "findings"),
		    *finding = json_at(findings, json_count(findings) - 1);
	const char *text;

	if (!finding) {
		json_object_put(reply);
		return request_for("repro", input);
	}
	small = shrink(finding, input, false);
	text = json_text(small, "program");
	request = request_for("repro", &(struct input){ input->path, true, text, strlen(text) });
	json_put_text(request, "title", json_text(finding, "title"));
	json_object_put(small);
	json_object_put(reply);
	return request;
}

static void repro_one(const struct input *input)
{
	if (programs++)
		die(EXIT_USAGE, "repro takes one program, and %s is a second", input->path);
	result = runner_ask(request_about(input));
	if (report_bad_text(input, result))
		exit(EXIT_USAGE);
	if (!json_text(result, "title") && report_untested(input, result))
		exit(EXIT_UNAVAILABLE);
	if (!json_text(result, "title"))
		say("%s gives no finding, so its reproducer only makes the calls", input->path);
}

static enum exit_status repro(int count, char **paths)
{
	if (inputs_visit(count, paths, repro_one))
		return EXIT_USAGE;
	if (json_wanted)
		print_json(result);
	else
		fputs(json_text(result, "source"), stdout);
	return EXIT_CLEAN;
}

const struct subcommand repro_command = {
	.name = "repro",
	.summary = "print a program as a C file that needs only the libraries",
	.usage = "[OPTION...] PATH",
	.help = "Prints one C file that makes the program's calls, injects its faults, and shows its\n"
		"finding. Its first comment says what it needs and how to build it. A binary input\n"
		"is shrunk first.\n\n" SANITIZER_HELP,
	.options = (const struct option[]){ SANITIZER_OPTION, {} },
	.run = repro,
};
