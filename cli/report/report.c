/* verbsfuzz report */
#include "cli/report/report.h"

#include <stdlib.h>

#include "cli/folder.h"

static const char *out;

static const struct {
	const char *key, *name;
	report_writer *write;
} files[] = {
	{ "html", "report.html", write_page },
	{ "text", "report.txt", write_mail },
	{ "sarif", "report.sarif", write_sarif },
	{ "junit", "junit.xml", write_junit },
};

static void take_option(int letter, const char *value)
{
	(void)letter;
	if (!*value)
		die(EXIT_USAGE, "--out needs a folder's name");
	out = value;
}

static void write_files(json_object *report, char *folder)
{
	json_object *paths = json_object_new_object();

	make_parents_and(folder);
	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		char *path = text_of("%s/%s", folder, files[i].name);
		FILE *file = fopen(path, "we");

		if (file)
			files[i].write(file, report);
		if (!file || ferror(file) || fclose(file))
			die(EXIT_UNAVAILABLE, "cannot write %s: %m", path);
		json_put(paths, files[i].key, json_from_path(path));
		free(path);
	}
	json_put(report, "files", paths);
}

static void print_summary(const json_object *report)
{
	long long count = (long long)json_count(json_get(report, "causes"));
	json_object *cause;

	for_each_element(cause, json_get(report, "causes")) {
		printf("[%s] ", json_text(cause, "severity"));
		print_plain(stdout, json_text(cause, "name"));
		puts(json_text(cause, "known") ? "" : " (new)");
	}
	printf("%lld cause%s, written to:\n", count, plural(count));
	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		fputs("    ", stdout);
		print_quoted(stdout, json_text(json_get(report, "files"), files[i].key));
		putchar('\n');
	}
}

static enum exit_status report_on(int count, char **operands)
{
	json_object *report;
	char *folder;

	if (count != 1)
		die(EXIT_USAGE, "name one output folder, such as verbsfuzz-out");
	report = report_gather(operands[0]);
	folder = out ? text_of("%s", out) : folder_path("report");
	write_files(report, folder);
	free(folder);
	if (json_wanted)
		print_json(report);
	else
		print_summary(report);
	if (unreadable_findings)
		return EXIT_USAGE;
	return json_count(json_get(report, "causes")) ? EXIT_FINDING : EXIT_CLEAN;
}

const struct subcommand report_command = {
	.name = "report",
	.summary = "write an output folder's findings as HTML, mail, SARIF and JUnit",
	.usage = "[OPTION...] DIR",
	.help = "Replays the findings in DIR, groups them by cause, and writes report.html,\n"
		"report.txt, report.sarif and junit.xml. Nothing is sent anywhere.\n\n"
		"  --out FOLDER      for those files (default: DIR/report)\n",
	.options = (const struct option[]){ { "out", required_argument, NULL, 'o' }, {} },
	.take_option = take_option,
	.run = report_on,
};
