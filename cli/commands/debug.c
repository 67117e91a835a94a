/* verbsfuzz debug */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/children.h"
#include "cli/inputs/inputs.h"
#include "cli/replay/runner.h"

#define MAX_ARGUMENTS 256

static char *arguments[MAX_ARGUMENTS] = { "gdb", "--quiet" };
static size_t argument_count = 2;
static json_object *request, *finding;

static void add_command(char *command)
{
	arguments[argument_count++] = "--eval-command";
	arguments[argument_count++] = command;
}

static void choose_finding(const struct input *input)
{
	json_object *reply;

	if (request)
		die(EXIT_USAGE, "debug takes one program, and %s is a second", input->path);
	request = request_for("run", input);
	reply = runner_ask(json_object_get(request));
	if (report_bad_text(input, reply))
		exit(EXIT_USAGE);
	if (report_untested(input, reply))
		exit(EXIT_UNAVAILABLE);
	finding = json_at(json_get(reply, "findings"), 0);
	if (!finding)
		die(EXIT_UNAVAILABLE, "%s gives no finding, so there is no call to stop at",
		    input->path);
}

/* The library's function that the failing call enters, from a stack of that call; or else its op.
 */
static const char *entry_function(void)
{
	static const char *const places[] = { "found", "fault", "made" };

	if (runner_has_python)
		return "PyObject_CallObject";
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		const json_object *place = json_get(finding, places[i]),
				  *stack = json_get(place, "stack");

		if (json_count(stack) && json_number(place, "call") == json_number(finding, "call"))
			return json_object_get_string(json_at(stack, json_count(stack) - 1));
	}
	return json_text(finding, "op");
}

static void plan_session(int input)
{
	const char *entry = entry_function();

	for (const char *const *tree = source_trees; *tree; tree++)
		add_command(text_of("directory %s", own_path(*tree)));
	add_command("handle SIGVTALRM nostop noprint nopass");
	if (json_number(finding, "call"))
		add_command(text_of("tbreak *seam_begin_call if $edi == %lld",
				    json_number(finding, "call") - 1));
	add_command("break executor_record");
	/* An earlier call may give a note. */
	add_command("condition $bpnum finding->impact != IMPACT_NONE");
	add_command(text_of("run </proc/self/fd/%d >/dev/null", input));
	if (!json_number(finding, "call"))
		return;
	add_command(text_of("tbreak %.*s", (int)strcspn(entry, " "), entry));
	add_command("continue");
	if (json_get(finding, "fault"))
		add_command("break seam_note_failure if injected");
}

static enum exit_status debug(int count, char **operands)
{
	int input = memfd_create("request", 0);
	char *gdb = find_on_path("gdb");

	if (!count || json_wanted || count > MAX_ARGUMENTS / 2)
		die(EXIT_USAGE,
		    "debug takes one program, then any options for gdb, and has no JSON");
	if (!gdb)
		die(EXIT_UNAVAILABLE, "gdb is not installed");
	if (inputs_visit(1, operands, choose_finding))
		return EXIT_USAGE;
	runner_finish();
	if (dprintf(input, "%s\n", json_object_to_json_string_ext(request, JSON_FLAGS)) < 0)
		die(EXIT_UNAVAILABLE, "cannot pass the program on: %m");
	printf("%s\n'continue' stops at each injected fault, and then where the finding is made.\n\n",
	       json_text(finding, "report"));
	fflush(stdout);

	plan_session(input);
	for (int i = 1; i < count; i++)
		if (i > 1 || strcmp(operands[i], "--") != 0)
			arguments[argument_count++] = operands[i];
	arguments[argument_count++] = (char *)runner_program();
	forget_user_setup();
	execv(gdb, arguments);
	die(EXIT_UNAVAILABLE, "cannot run %s: %m", gdb);
}

const struct subcommand debug_command = {
	.name = "debug",
	.summary = "open gdb at a finding's failing call",
	.usage = "[OPTION...] PATH [GDB OPTION...]",
	.help = "Replays the program under gdb, with the libraries' sources, and stops where the call\n"
		"of its first finding enters the library.\n\n" SANITIZER_HELP,
	.options = (const struct option[]){ SANITIZER_OPTION, {} },
	.takes_command = true,
	.run = debug,
};
