/* verbsfuzz show */
#include <stdlib.h>
#include <unistd.h>

#include "cli/inputs/inputs.h"
#include "cli/replay/runner.h"

static bool binary;
static unsigned int bad;
static json_object *programs;

static void take_option(int letter, const char *value)
{
	(void)letter, (void)value;
	binary = true;
}

static void convert(const struct input *input)
{
	json_object *reply = runner_ask(request_for("convert", input));

	if (report_bad_text(input, reply))
		bad++;
	else
		json_put(json_append(programs, json_object_get(reply)), "path",
			 json_from_path(input->path));
	json_object_put(reply);
}

static void print_binary(void)
{
	size_t size;
	void *bytes;

	if (json_count(programs) > 1)
		die(EXIT_USAGE, "--binary takes one program");
	if (isatty(STDOUT_FILENO))
		die(EXIT_USAGE, "--binary does not write to a terminal; redirect it to a file");
	bytes = json_to_bytes(json_get(json_at(programs, 0), "binary"), &size);
	fwrite(bytes, 1, size, stdout);
	free(bytes);
}

static void print_texts(void)
{
	const char *separator = "";
	json_object *program;

	for_each_element(program, programs) {
		if (json_count(programs) > 1) {
			printf("%s# ", separator);
			print_quoted(stdout, json_text(program, "path"));
			putchar('\n');
		}
		fputs(json_text(program, "program"), stdout);
		separator = "\n";
	}
}

static enum exit_status show(int count, char **paths)
{
	json_object *summary = json_object_new_object();

	programs = json_put_array(summary, "programs");
	bad += inputs_visit(count, paths, convert);
	if (json_wanted)
		print_json(summary);
	else if (binary && !bad)
		print_binary();
	else if (!binary)
		print_texts();
	json_object_put(summary);
	return bad ? EXIT_USAGE : EXIT_CLEAN;
}

const struct subcommand show_command = {
	.name = "show",
	.summary = "print programs as text, or one as binary",
	.usage = "[OPTION...] PATH...",
	.help = "Prints each program, text or binary, as text that can be saved as a .vf file.\n\n"
		"  --binary          print one program in the binary form instead\n",
	.options = (const struct option[]){ { "binary", no_argument, NULL, 'b' }, {} },
	.take_option = take_option,
	.run = show,
};
