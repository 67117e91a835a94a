/* verbsfuzz report */
#include "cli/report/report.h"

#include <stdlib.h>
#include <unistd.h>

#include "cli/campaign/folder.h"
#include "cli/replay/runner.h"

#define DEFAULT_FOLDER "verbsfuzz-report"

static const char *out;
static json_object *stored; /* as keys: the folders of the findings that crash files gave */
static unsigned int bad;
static bool any_call_ran;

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

static bool is_output_folder(const char *path)
{
	char *findings = text_of("%s/findings/", path);
	bool found = !access(findings, R_OK);

	free(findings);
	return found;
}

/* The folder is made only once there is something to report on. */
static void store_findings(const struct input *input)
{
	json_object *reply = runner_ask(request_for("run", input)), *finding;

	if (report_bad_text(input, reply)) {
		bad++;
	} else if (!report_untested(input, reply)) {
		if (!stored)
			folder_open(out);
		stored = stored ?: json_object_new_object();
		any_call_ran |= calls_run(reply) > 0;
		if (!json_count(json_get(reply, "findings")))
			say("%s gives no finding", input->path);
	}
	for_each_element(finding, json_get(reply, "findings")) {
		folder_save(finding, input, false);
		json_put_flag(stored, json_text(finding, "folder"), true);
	}
	json_object_put(reply);
}

static enum exit_status report_on(int count, char **operands)
{
	const char *source = count == 1 && is_output_folder(operands[0]) ? operands[0] : NULL;
	json_object *report;
	char *folder;

	if (!count)
		die(EXIT_USAGE, "name an output folder, such as verbsfuzz-out, or crash files");
	if (!source) {
		source = out = out ?: DEFAULT_FOLDER;
		bad += inputs_visit(count, operands, store_findings);
		if (!any_call_ran)
			return inputs_status(bad, false, "no call ran");
	}
	report = report_gather(source, stored);
	folder = out ? text_of("%s", out) : folder_path("report");
	write_files(report, folder);
	free(folder);
	if (json_wanted)
		print_json(report);
	else
		print_summary(report);
	return inputs_status(bad || unreadable_findings, json_count(json_get(report, "causes")),
			     NULL);
}

const struct subcommand report_command = {
	.name = "report",
	.summary = "write findings as HTML, mail, SARIF and JUnit",
	.usage = "[OPTION...] DIR | PATH...",
	.help = "Replays the findings in the output folder DIR, or those that crash files and other\n"
		"programs give. Groups them by cause, and writes report.html, report.txt,\n"
		"report.sarif and junit.xml. Nothing is sent anywhere.\n\n"
		"  --out FOLDER      for those files (default: DIR/report, or " DEFAULT_FOLDER
		")\n" SANITIZER_HELP,
	.options = (const struct option[]){ { "out", required_argument, NULL, 'o' },
					    SANITIZER_OPTION,
					    {} },
	.take_option = take_option,
	.run = report_on,
};
