/* verbsfuzz diff */
#include <stdlib.h>
#include <string.h>

#include "cli/replay/backend.h"
#include "cli/replay/runner.h"

static unsigned long to_generate, seed = 1;
static json_object *differences, *compared_by_op;
static struct {
	long long programs, compared, skipped, uncompared, too_large, kernel_findings, bad;
} totals;

static void take_option(int letter, const char *value)
{
	if (letter == 'G')
		to_generate = option_number("--generate", value, 1, 10000000);
	else if (letter == 'S')
		seed = option_number("--seed", value, 0, UINT32_MAX);
	else
		backend_take_option(letter, value);
}

static json_object *with_machine(json_object *request)
{
	json_put(request, "machine", json_object_get(json_get(backend_machine(), "mirror")));
	return request;
}

static json_object *compare_request(const struct input *input)
{
	json_object *request = with_machine(request_for("run", input));

	json_put_flag(request, "trace", true);
	json_put_flag(request, "only_completions", true);
	return request;
}

static void differ(const struct input *input, const json_object *call, const char *kind,
		   const char *on_mock, const char *on_device)
{
	json_object *difference = json_append_object(differences);

	json_put(difference, "path", json_from_path(input->path));
	json_put_number(difference, "call", json_number(call, "call"));
	json_put_text(difference, "text", json_text(call, "text"));
	json_put_text(difference, "op", json_text(call, "op"));
	json_put_text(difference, "kind", kind);
	json_put_text(difference, "mock", on_mock);
	json_put_text(difference, "device", on_device);
	if (to_generate && input->is_text)
		json_put(difference, "program",
			 json_object_new_string_len(input->data, (int)input->size));
	if (json_wanted)
		return;
	print_quoted(stdout, input->path);
	printf(": call %lld, %s\n  %s on the mock: %s\n  %s on %s: %s\n", json_number(call, "call"),
	       json_text(call, "text"), kind, on_mock, kind, backend_noun(), on_device);
	if (json_text(difference, "program"))
		printf("\n%s\n", json_text(difference, "program"));
	fflush(stdout);
}

/* The title of the first finding in call @number. */
static const char *finding_in(const json_object *reply, long long number)
{
	json_object *finding;

	for_each_element(finding, json_get(reply, "findings"))
		if (json_number(finding, "call") == number)
			return json_text(finding, "title");
	return "none";
}

static bool is_skipped(const json_object *call)
{
	return !strcmp(json_text(call, "result"), "skipped");
}

/*
 * No address or key is in what is compared. Both sides hold the bytes that they move to the same
 * model, so a difference in data is a finding that only one side has.
 */
static bool calls_agree(const struct input *input, json_object *const replies[2], size_t index)
{
	const json_object *mock = json_at(json_get(replies[0], "trace"), index),
			  *device = json_at(json_get(replies[1], "trace"), index);
	const json_object *events[] = { json_get(mock, "events"), json_get(device, "events") };
	const char *texts[] = { finding_in(replies[0], json_number(mock, "call")),
				finding_in(replies[1], json_number(mock, "call")) };

	if (strcmp(texts[0], texts[1]) != 0) {
		differ(input, mock, "finding", texts[0], texts[1]);
		return false;
	}
	if (strcmp(json_text(mock, "result"), json_text(device, "result")) != 0) {
		differ(input, mock, "result", json_text(mock, "result"),
		       json_text(device, "result"));
		return false;
	}
	for (size_t i = 0; i < MAX(json_count(events[0]), json_count(events[1])); i++) {
		for (int side = 0; side < 2; side++)
			texts[side] =
				strchr(json_object_get_string(json_at(events[side], i)) ?: " none",
				       ' ') +
				1;
		if (strcmp(texts[0], texts[1]) != 0) {
			differ(input, mock, "completion", texts[0], texts[1]);
			return false;
		}
	}
	return true;
}

/* Once one side has skipped or refused a call of itself, the two are in different states. */
static void compare(const struct input *input, json_object *const replies[2])
{
	const json_object *traces[] = { json_get(replies[0], "trace"),
					json_get(replies[1], "trace") };
	size_t index = 0;

	while (index < MIN(json_count(traces[0]), json_count(traces[1]))) {
		const json_object *mock = json_at(traces[0], index),
				  *device = json_at(traces[1], index);

		if (is_skipped(mock) != is_skipped(device) || json_flag(mock, "after_refusal") ||
		    json_flag(device, "after_refusal"))
			break;
		if (json_flag(mock, "exhausted") && !json_flag(device, "exhausted")) {
			totals.too_large++;
			break;
		}
		*(is_skipped(mock) ? &totals.skipped : &totals.compared) += 1;
		json_put_number(compared_by_op, json_text(mock, "op"),
				json_number(compared_by_op, json_text(mock, "op")) +
					!is_skipped(mock));
		if (!calls_agree(input, replies, index++))
			break;
	}
	totals.uncompared += (long long)(json_count(traces[0]) - index);
}

/* These end a run from outside, so that it has no calls to compare. */
static void list_kernel_findings(const struct input *input, const json_object *reply)
{
	json_object *finding;

	for_each_element(finding, json_get(reply, "findings")) {
		if (json_get(reply, "trace") && strcmp(json_text(finding, "check"), "kernel") != 0)
			continue;
		totals.kernel_findings++;
		say("%s: %s", input->path, json_text(finding, "title"));
	}
}

static void diff_one(const struct input *input)
{
	json_object *replies[2] = { runner_ask(compare_request(input)) };

	if (report_bad_text(input, replies[0])) {
		totals.bad++;
	} else if (!report_untested(input, replies[0])) {
		totals.programs++;
		replies[1] = backend_run(compare_request(input), input);
		list_kernel_findings(input, replies[1]);
		compare(input, replies);
	}
	json_object_put(replies[0]);
	json_object_put(replies[1]);
}

static void diff_generated(unsigned long number)
{
	json_object *request = with_machine(request_named("generate")), *reply;
	char *name = text_of("seed-%lu", number);
	const char *text;

	json_put_number(request, "seed", (long long)number);
	reply = runner_ask(request);
	text = json_text(reply, "program");
	diff_one(&(struct input){ name, true, text, strlen(text) });
	json_object_put(reply);
	free(name);
}

static enum exit_status diff(int count, char **paths)
{
	json_object *summary = json_object_new_object();
	long long differing;

	if (!backend_is_real())
		die(EXIT_USAGE,
		    "name what to compare the mock with: --backend real or --backend vm");
	differences = json_put_array(summary, "differences");
	compared_by_op = json_put(summary, "compared_by_op", json_object_new_object());
	if (count || !to_generate)
		totals.bad += inputs_visit(count, paths, diff_one);
	for (unsigned long i = 0; i < to_generate; i++)
		diff_generated(seed + i);
	totals.kernel_findings += backend_finish(summary);
	differing = (long long)json_count(differences);
	json_put_number(summary, "programs", totals.programs);
	json_put_number(summary, "compared_calls", totals.compared);
	json_put_number(summary, "differing_calls", differing);
	json_put_number(summary, "skipped_calls", totals.skipped);
	json_put_number(summary, "uncompared_calls", totals.uncompared);
	json_put_number(summary, "too_large_for_mock", totals.too_large);
	json_put_number(summary, "kernel_findings", totals.kernel_findings);
	json_put_number(summary, "bad_inputs", totals.bad);
	json_put_number(summary, "untested_inputs", untested_inputs);
	if (json_wanted)
		print_json(summary);
	else if (totals.programs)
		printf("%lld program%s: the mock and %s agree on %lld of the %lld calls that both ran\n"
		       "%lld skipped by both, %lld not compared, %lld of them too large for the mock; %lld kernel finding%s\n",
		       totals.programs, plural(totals.programs), backend_noun(),
		       totals.compared - differing, totals.compared, totals.skipped,
		       totals.uncompared, totals.too_large, totals.kernel_findings,
		       plural(totals.kernel_findings));
	return inputs_status(totals.bad, differing || totals.kernel_findings,
			     totals.compared ? NULL : "no call ran on both sides");
}

const struct subcommand diff_command = {
	.name = "diff",
	.summary = "compare the mock with a real kernel, call by call",
	.usage = "--backend real|vm [OPTION...] [PATH...]",
	.help = "Runs each program on the device, and on the mock set up like it. Shows the first\n"
		"call whose result, completions or findings differ.\n\n"
		"  --backend NAME    real for this host, or vm for a QEMU guest\n"
		"  --generate N      also make N programs that suit the device\n"
		"  --seed N          of the first of them (default: 1)\n" BACKEND_HELP,
	.options = (const struct option[]){ BACKEND_OPTIONS,
					    { "generate", required_argument, NULL, 'G' },
					    { "seed", required_argument, NULL, 'S' },
					    {} },
	.take_option = take_option,
	.run = diff,
};
