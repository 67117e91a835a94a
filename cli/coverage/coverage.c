/* verbsfuzz coverage */
#include "cli/coverage/coverage.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/files.h"
#include "cli/replay/search.h"

static const char *scope, *pages, *lcov;
static bool sweeping;
static json_object *failed_calls;
static long long programs, runs, bad;

static void take_option(int letter, const char *value)
{
	if (letter == 'w')
		sweeping = true;
	else if (!*value)
		die(EXIT_USAGE, "%s needs a name",
		    letter == 's' ? "--scope" :
		    letter == 'l' ? "--lcov" :
				    "--html");
	else
		*(letter == 's' ? &scope : letter == 'l' ? &lcov : &pages) = value;
}

static void take_reply(const struct input *input, const json_object *reply)
{
	(void)input;
	runs++;
	if (json_get(reply, "failed_calls")) {
		json_object_object_foreach(json_get(reply, "failed_calls"), address, value)
			json_put(failed_calls, address, json_object_get(value));
	}
}

/* A known finding that is a crash would lose the counts of its run, so those are steered past. */
static void run_one(const struct input *input)
{
	bool good = sweep_program(input, true, sweeping, take_reply);

	programs += good;
	bad += !good;
}

static void counts_print(const char *indent, const json_object *counts)
{
	printf("%s%-*s %5lld/%-5lld %5.1f%% %5lld/%-5lld %5.1f%%\n", indent,
	       40 - (int)strlen(indent), json_text(counts, "name"),
	       json_number(counts, "covered_lines"), json_number(counts, "lines"),
	       percentage(counts, "covered_lines", "lines"),
	       json_number(counts, "covered_branches"), json_number(counts, "branches"),
	       percentage(counts, "covered_branches", "branches"));
}

static void print_table(const json_object *result)
{
	json_object *library, *function, *point;

	whole_print(json_get(result, "whole"));
	puts("\nThe functions in scope");
	for_each_element(library, json_get(result, "libraries")) {
		printf("%-40s %11s %21s\n", json_text(library, "name"), "lines", "branches");
		for_each_element(function, json_get(library, "functions"))
			counts_print("  ", function);
		putchar('\n');
	}
	printf("%lld of %lld fault points never failed\n", json_number(result, "never_failed"),
	       json_number(result, "fault_points"));
	for_each_element(library, json_get(result, "libraries"))
		for_each_element(function, json_get(library, "functions"))
			for_each_element(point, json_get(function, "never_failed"))
				printf("  %s:%lld: %s in %s\n", json_text(function, "file"),
				       json_number(point, "line"), json_text(point, "call"),
				       json_text(function, "name"));
	if (json_count(json_get(result, "unlisted")))
		puts("\nReached, but the scope does not list them:");
	for_each_element(function, json_get(result, "unlisted"))
		printf("  %s\n", json_object_get_string(function));
	printf("\n%lld program%s in %lld run%s\n", programs, plural(programs), runs, plural(runs));
	for_each_element(library, json_get(result, "libraries"))
		counts_print("", library);
}

static void write_lcov(char *runner, char *profile)
{
	FILE *counts = run_tool((char *[]){ "llvm-cov", "export", "--format=lcov",
					    "--instr-profile", profile, runner, NULL });
	size_t capacity = 0;
	char *text = NULL;
	ssize_t size = getdelim(&text, &capacity, '\0', counts);

	write_file(lcov, text, MAX(size, 0));
	free(text);
	fclose(counts);
}

static enum exit_status coverage(int count, char **paths)
{
	char *seeds[] = { own_path("seeds/"), own_path("seeds/providers/") };
	char *own_scope = own_path("scope.txt"), *scratch, *runner, *raw, *profile;
	json_object *result;

	runner = built_path("coverage", "libexec/runner", "runner");
	scope_read(scope ?: own_scope);
	scratch = scratch_folder();
	raw = text_of("%s/%%m.profraw", scratch);
	profile = text_of("%s/merged.profdata", scratch);
	setenv("LLVM_PROFILE_FILE", raw, true);

	runner_variant = "coverage";
	failed_calls = json_object_new_object();
	bad += inputs_visit(count ?: (int)ARRAY_SIZE(seeds), count ? paths : seeds, run_one);
	runner_finish();
	if (!programs)
		return EXIT_USAGE;

	fclose(run_tool(
		(char *[]){ "llvm-profdata", "merge", "--output", profile, scratch, NULL }));
	result = coverage_measure(runner, profile, failed_calls);
	json_put_number(result, "programs", programs);
	json_put_number(result, "runs", runs);
	json_put_number(result, "bad_inputs", bad);
	if (lcov)
		write_lcov(runner, profile);
	if (pages)
		coverage_write_pages(result, runner, profile, pages);
	if (json_wanted)
		print_json(result);
	else
		print_table(result);
	return inputs_status(bad, false, NULL);
}

const struct subcommand coverage_command = {
	.name = "coverage",
	.summary = "show what programs reach of the libraries",
	.usage = "[OPTION...] [PATH...]",
	.help = "Runs the programs, or the seeds if none is named. Gives the share of each whole library's\n"
		"lines that they cover. Then it lists the lines and branches of each lifecycle function in\n"
		"scope, and the fault points that never failed.\n\n"
		"  --sweep           also fail every fault point of each program\n"
		"  --html FOLDER     also write FOLDER/index.html, with the annotated source\n"
		"  --lcov FILE       also write the counts of every line, in scope or not\n"
		"  --scope FILE      the functions in scope (default: the project's scope.txt)\n",
	.options = (const struct option[]){ { "sweep", no_argument, NULL, 'w' },
					    { "html", required_argument, NULL, 'H' },
					    { "lcov", required_argument, NULL, 'l' },
					    { "scope", required_argument, NULL, 's' },
					    {} },
	.take_option = take_option,
	.run = coverage,
};
