/* verbsfuzz run */
#include <fnmatch.h>
#include <string.h>

#include "cli/replay/backend.h"
#include "cli/replay/search.h"

static bool tracing;
static json_object *results;
static struct {
	long long programs, with_findings, calls, skipped, bad;
} totals;

static void take_option(int letter, const char *value)
{
	if (letter == 't')
		tracing = true;
	else
		backend_take_option(letter, value);
}

static void print_trace(const json_object *trace)
{
	json_object *entry, *event;
	bool in_teardown = false;

	for_each_element(entry, trace) {
		if (json_flag(entry, "teardown") && !in_teardown)
			puts("     # teardown");
		in_teardown = json_flag(entry, "teardown");
		printf("%3lld  %s\n", json_number(entry, "call"), json_text(entry, "text"));
		for_each_element(event, json_get(entry, "events"))
			printf("         %s\n", json_object_get_string(event));
		printf("       = %s\n", json_text(entry, "result"));
	}
}

static void start_remark(const struct input *input, const json_object *place)
{
	print_quoted(stdout, input->path);
	if (json_number(place, "line"))
		printf(":%lld", json_number(place, "line"));
	else if (json_number(place, "call"))
		printf(": call %lld", json_number(place, "call"));
	fputs(": ", stdout);
}

/* A fuzzer's input is full of skips and idle faults, which only a person's text needs listed. */
static void print_remarks(const struct input *input, const json_object *reply)
{
	json_object *entry;

	if (json_text(reply, "kernel_log") && *json_text(reply, "kernel_log") &&
	    (tracing || json_count(json_get(reply, "findings")))) {
		start_remark(input, NULL);
		printf("the kernel logged:\n%s", json_text(reply, "kernel_log"));
	}
	if (!runner_variant && !backend_is_real() && !json_count(json_get(reply, "findings")) &&
	    !fnmatch("@(crash-|clusterfuzz-testcase|id:*,sig:)*", basename(input->path),
		     FNM_EXTMATCH)) {
		start_remark(input, NULL);
		puts("no finding; if it crashed an MSan build, add --sanitizer memory");
	}
	if (!input->is_text && !tracing)
		return;
	if (json_flag(reply, "settings_ignored")) {
		start_remark(input, NULL);
		puts("skipped its kernel, device and limit lines: only the mock can follow them");
	}
	if (backend_is_real() && json_text(reply, "limited")) {
		start_remark(input, NULL);
		puts(json_text(reply, "limited"));
	}
	for_each_element(entry, json_get(reply, "skipped")) {
		start_remark(input, entry);
		printf("skipped %s: %s\n", json_text(entry, "op"), json_text(entry, "reason"));
	}
	for_each_element(entry, json_get(reply, "idle_faults")) {
		start_remark(input, entry);
		printf("the fault %s never fired: %s %s\n", json_text(entry, "fault"),
		       json_text(entry, "op"),
		       json_flag(entry, "impossible") ? "cannot fail so there, on a real system" :
							"has no such point");
	}
	for_each_element(entry, json_get(reply, "idle_pauses")) {
		start_remark(input, entry);
		printf("the pause %s never came: %s has no such point\n", json_text(entry, "pause"),
		       json_text(entry, "op"));
	}
	for_each_element(entry, json_get(reply, "notes")) {
		start_remark(input, entry);
		printf("note: %s (%s)\n", json_text(entry, "title"), json_text(entry, "detail"));
	}
	if (!json_flag(reply, "checked_for_leaks") && !json_count(json_get(reply, "findings"))) {
		start_remark(input, NULL);
		puts("skipped the leak checks: something could not be released");
	}
}

static void print_result(const struct input *input, const json_object *reply)
{
	json_object *finding;

	if (tracing) {
		start_remark(input, NULL);
		putchar('\n');
		print_trace(json_get(reply, "trace"));
	}
	print_remarks(input, reply);
	if (json_number(reply, "unmodelled") && !backend_is_real()) {
		start_remark(input, NULL);
		printf("the fake kernel has no model for, and refused: %s\n",
		       json_text(reply, "first_unmodelled"));
	}
	for_each_element(finding, json_get(reply, "findings")) {
		start_remark(input, finding);
		puts(json_text(finding, "report"));
	}
	if (backend_is_real())
		fflush(stdout);
}

static void run_one(const struct input *input)
{
	json_object *request = request_for("run", input), *reply, *finding;

	json_put_flag(request, "trace", tracing);
	reply = backend_run(request, input);
	for_each_element(finding, backend_is_real() ? NULL : json_get(reply, "findings"))
		rate_finding(finding, input, false);
	if (report_bad_text(input, reply)) {
		totals.bad++;
	} else {
		report_untested(input, reply);
		totals.programs++;
		totals.with_findings += json_count(json_get(reply, "findings")) > 0;
		totals.calls += json_number(reply, "calls");
		totals.skipped += (long long)json_count(json_get(reply, "skipped"));
	}
	if (json_wanted) {
		json_put(json_append(results, reply), "path", json_from_path(input->path));
		return;
	}
	if (!json_get(reply, "error"))
		print_result(input, reply);
	json_object_put(reply);
}

static enum exit_status run(int count, char **paths)
{
	json_object *summary = json_object_new_object();

	if (runner_variant && backend_is_real())
		die(EXIT_USAGE, "--sanitizer %s works only on the mock", runner_variant);
	results = json_put_array(summary, "results");
	totals.bad += inputs_visit(count, paths, run_one);
	totals.with_findings += backend_finish(summary);
	json_put_number(summary, "programs", totals.programs);
	json_put_number(summary, "with_findings", totals.with_findings);
	json_put_number(summary, "calls", totals.calls);
	json_put_number(summary, "skipped_calls", totals.skipped);
	json_put_number(summary, "bad_inputs", totals.bad);
	json_put_number(summary, "untested_inputs", untested_inputs);
	if (json_wanted)
		print_json(summary);
	else if (totals.programs)
		printf("%lld program%s on %s: %lld with findings; %lld call%s ran, %lld skipped\n",
		       totals.programs, plural(totals.programs), backend_noun(),
		       totals.with_findings, totals.calls - totals.skipped,
		       plural(totals.calls - totals.skipped), totals.skipped);
	json_object_put(summary);
	return inputs_status(totals.bad, totals.with_findings,
			     totals.calls > totals.skipped ? NULL :
			     totals.calls		   ? "every call was skipped" :
							     "no program has a call");
}

const struct subcommand run_command = {
	.name = "run",
	.summary = "replay programs, and report what they find",
	.usage = "[OPTION...] PATH...",
	.help = "Replays files, folders, finding folders, archives, or standard input for '-'. A\n"
		"program may be text or binary. Known findings are shown, and named as such.\n\n"
		"  --trace           print each call, its kernel requests and its result\n" SANITIZER_HELP
		"  --backend NAME    mock (the default), real for this host, or vm for a QEMU guest\n" BACKEND_HELP,
	.options = (const struct option[]){ BACKEND_OPTIONS,
					    SANITIZER_OPTION,
					    { "trace", no_argument, NULL, 't' },
					    {} },
	.take_option = take_option,
	.run = run,
};
