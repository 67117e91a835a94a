/* verbsfuzz sweep */
#include <string.h>
#include <unistd.h>

#include "cli/campaign/folder.h"
#include "cli/children.h"
#include "cli/replay/search.h"

static bool steer = true;
static const char *out;
static json_object *findings; /* the first of each title */
static struct {
	long long programs, runs, steered, bad;
} totals;

static void take_option(int letter, const char *value)
{
	if (letter == 'k')
		steer = false;
	else
		out = value;
}

static json_object *finding_titled(const char *title)
{
	json_object *finding;

	for_each_element(finding, findings)
		if (!strcmp(json_text(finding, "title"), title))
			break;
	return finding;
}

static void collect(const struct input *input, const json_object *reply)
{
	const char *program = json_text(reply, "program"), *path = input->path;
	struct input faulted;
	json_object *finding;

	if (++totals.runs % 256 == 0 && isatty(STDERR_FILENO))
		fprintf(stderr, "\r\033[K%lld programs, %lld runs, %zu findings", totals.programs,
			totals.runs, json_count(findings));
	totals.steered += !!json_text(reply, "steered");
	for_each_element(finding, json_get(reply, "findings")) {
		json_object *first = finding_titled(json_text(finding, "title"));

		if (first) {
			json_put_number(first, "count", json_number(first, "count") + 1);
			continue;
		}
		faulted = (struct input){ path, true, program, strlen(program) };
		rate_finding(finding, &faulted, steer);
		if (out)
			folder_save(finding, &faulted, steer);
		json_append(findings, json_object_get(finding));
		json_put(finding, "path", json_from_path(path));
		json_put_text(finding, "program", program);
		json_put_number(finding, "count", 1);
	}
}

static void sweep_one(const struct input *input)
{
	/* Not earlier, or Ctrl-C could not end a wait for standard input. */
	catch_interrupts();
	if (!interrupted)
		*(sweep_program(input, steer, true, collect) ? &totals.programs : &totals.bad) += 1;
}

static void print_summary(void)
{
	json_object *finding;

	for_each_element(finding, findings) {
		print_quoted(stdout, json_text(finding, "path"));
		printf(": %s  seen in %lld run%s", json_text(finding, "report"),
		       json_number(finding, "count"), plural(json_number(finding, "count")));
		if (out) {
			fputs("; replay: verbsfuzz run ", stdout);
			print_quoted(stdout, json_text(finding, "folder"));
		}
		puts("\n");
	}
	printf("%lld program%s swept in %lld run%s: %zu finding%s", totals.programs,
	       plural(totals.programs), totals.runs, plural(totals.runs), json_count(findings),
	       plural((long long)json_count(findings)));
	if (totals.steered)
		printf("; %lld run%s met a known finding (--no-known shows them)", totals.steered,
		       plural(totals.steered));
	puts(interrupted ? "; interrupted" : "");
}

static enum exit_status sweep(int count, char **paths)
{
	json_object *summary = json_object_new_object();

	findings = json_put_array(summary, "findings");
	if (out)
		folder_open(out);
	totals.bad += inputs_visit(count, paths, sweep_one);
	if (isatty(STDERR_FILENO))
		fputs("\r\033[K", stderr);
	json_put_number(summary, "programs", totals.programs);
	json_put_number(summary, "runs", totals.runs);
	json_put_number(summary, "steered", totals.steered);
	json_put_number(summary, "bad_inputs", totals.bad);
	json_put_number(summary, "untested_inputs", untested_inputs);
	json_put_flag(summary, "interrupted", interrupted);
	if (json_wanted)
		print_json(summary);
	else if (totals.programs)
		print_summary();
	if (interrupted)
		return 128 + interrupted;
	return inputs_status(totals.bad, json_count(findings),
			     totals.runs > totals.programs ? NULL : "no program has a fault point");
}

const struct subcommand sweep_command = {
	.name = "sweep",
	.summary = "fail every fault point of each program in turn",
	.usage = "[OPTION...] PATH...",
	.help = "Runs each program, and its teardown, once for every way in which one of the\n"
		"library's calls into libc can fail: with each errno, and from then on. Results\n"
		"that the program states are not held against these runs.\n\n"
		"  --no-known        report known findings too\n"
		"  --out DIR         store each finding in DIR/findings/\n" SANITIZER_HELP,
	.options = (const struct option[]){ { "no-known", no_argument, NULL, 'k' },
					    { "out", required_argument, NULL, 'o' },
					    SANITIZER_OPTION,
					    {} },
	.take_option = take_option,
	.run = sweep,
};
