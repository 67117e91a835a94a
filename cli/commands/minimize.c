/* verbsfuzz minimize */

#include "cli/replay/search.h"

static bool any_bad, any_found;

static void minimize_one(const struct input *input)
{
	json_object *reply = runner_ask(request_for("run", input)), *small;
	json_object *findings = json_get(reply, "findings"),
		    *finding = json_at(findings, json_count(findings) - 1);

	if (report_bad_text(input, reply)) {
		any_bad = true;
	} else if (!finding) {
		if (!report_untested(input, reply))
			say("%s gives no finding, so there is nothing to keep", input->path);
	} else {
		small = shrink(finding, input, false);
		json_put_text(small, "title", json_text(finding, "title"));
		if (json_wanted)
			print_json(small);
		else
			printf("# %s\n%s", json_text(finding, "title"),
			       json_text(small, "program"));
		json_object_put(small);
		any_found = true;
	}
	json_object_put(reply);
}

static enum exit_status minimize(int count, char **paths)
{
	unsigned int unreadable = inputs_visit(count, paths, minimize_one);

	return inputs_status(unreadable || any_bad, any_found, NULL);
}

const struct subcommand minimize_command = {
	.name = "minimize",
	.summary = "shrink a program while it gives the same finding",
	.usage = "PATH",
	.help = "Drops calls, faults and settings, and simplifies arguments, for as long as the\n"
		"title of the program's last finding stays the same. Prints the result as text.\n\n" SANITIZER_HELP,
	.options = (const struct option[]){ SANITIZER_OPTION, {} },
	.run = minimize,
};
