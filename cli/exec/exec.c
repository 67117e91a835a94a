/* verbsfuzz exec */
#include "cli/exec/exec.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/campaign/folder.h"
#include "cli/children.h"
#include "fuzz/program/scanner.h"

/* For the first run of a sweep, before its usual time is known. */
#define FIRST_SECONDS 600

static struct exec_board board;
static bool instrumented, sweeping;
static unsigned long seconds, error_status = EXIT_FINDING;

static void take_settings(const char *text)
{
	struct parse_error error;
	struct scanner scanner;
	struct word keyword;

	scanner_start(&scanner, text, strlen(text), &error);
	if (!scanner_word(&scanner, &keyword, "a setting") || !is_setting_keyword(&keyword))
		die(EXIT_USAGE,
		    "--set takes a line of a program's header, such as 'kernel 6.12', not '%s'",
		    text);
	if (!parse_settings(&scanner, &keyword, &board.settings) ||
	    !(scanner_line_done(&scanner) || scanner_unexpected(&scanner, "nothing more")))
		die(EXIT_USAGE, "--set '%s': %s", text, error.message);
}

static void take_fault(const char *text)
{
	struct fault *fault = &board.faults[board.fault_count];
	struct parse_error error;

	if (board.fault_count++ == MAX_FAULTS)
		die(EXIT_USAGE, "--fail may be given at most %d times", MAX_FAULTS);
	if (!fault_parse(fault, text, &error))
		die(EXIT_USAGE, "--fail '%s': %s", text, error.message);
	if (fault->kind == FAULT_ALLOC || fault->kind == FAULT_MADVISE || fault->kind == FAULT_SHM)
		die(EXIT_USAGE,
		    "--fail '%s': only calls on a device fail here: open, ioctl, write, mmap and dup",
		    text);
}

static void take_option(int letter, const char *value)
{
	static const char *const gpus[] = { "none", "amdgpu", "i915", "radeon", "vgem", NULL };

	char *line;

	if (letter == 'p') {
		line = text_of("provider %s", option_word("provider", value,
							  setting_table[SETTING_PROVIDER].words));
		take_settings(line);
		free(line);
	} else if (letter == 'g') {
		value = option_word("GPU driver", value, gpus);
		board.one_gpu = true;
		board.gpu = value == gpus[0] ? GPU_NONE : gpu_driver_named(value);
	} else if (letter == 'l') {
		instrumented = option_word("choice of libraries", value, library_choices) ==
			       library_choices[0];
	} else if (letter == 'S') {
		take_settings(value);
	} else if (letter == 'f') {
		take_fault(value);
	} else if (letter == 'u') {
		suppressions_read(value);
	} else if (letter == 'e') {
		error_status = option_number("--error-exitcode", value, 0, 255);
	} else if (letter == 't') {
		seconds = option_number("--timeout", value, 1, 86400);
	} else if (letter == 'T') {
		board.traces = true;
	} else {
		sweeping = true;
	}
}

static void export_settings(void)
{
	char buffer[24];

	for (enum setting_id id = 0; id < SETTING_COUNT; id++)
		if (board.settings.given[id] && setting_is_environment(id))
			setenv(setting_table[id].name,
			       setting_text(id, board.settings.value[id], buffer), true);
	/* Our build has no list of its providers, as an installed one has in /etc. */
	if (instrumented) {
		const struct provider *first = settings_provider(&board.settings, 0),
				      *second = settings_provider(&board.settings, 1);
		char *names = first == second ? text_of("%s", first->name) :
						text_of("%s:%s", first->name, second->name);

		setenv("RDMAV_DRIVERS", names, false);
		free(names);
	}
}

static void show_progress(const json_object *summary, size_t done, size_t total)
{
	bool live = isatty(STDERR_FILENO);
	static double shown;

	if (done < total && seconds_now() - shown < (live ? 0.1 : 10))
		return;
	shown = seconds_now();
	fprintf(stderr, "%s%zu of %zu fault points, %zu finding%s%s", live ? "\r\033[K" : "", done,
		total, json_count(json_get(summary, "findings")),
		plural((long long)json_count(json_get(summary, "findings"))),
		live && done < total ? "" : "\n");
}

/* Takes @why: the run may have missed a finding, and must not pass. */
static void set_untested(json_object *summary, char *why)
{
	if (!json_text(summary, "untested"))
		json_put(summary, "untested", json_from_path(why));
	free(why);
}

/* Says what of one run went unchecked. False if its records cannot be trusted. */
static bool note_gaps(json_object *summary, const struct outcome *outcome)
{
	bool ended_by_signal = WIFSIGNALED(outcome->status) && board.reports_crashes;

	if (outcome->board.lost)
		set_untested(
			summary,
			text_of("the program could not write in %s: %s; TMPDIR moves that folder",
				scratch_folder(), strerror(outcome->board.lost)));
	if (outcome->board.unchecked && !ended_by_signal)
		json_put_flag(summary, "checked_for_leaks", false);
	return !outcome->board.lost;
}

static json_object *list_points(const struct outcome *first)
{
	json_object *points = json_object_new_array(), *record;
	struct parse_error error;
	size_t beyond = 0;

	for_each_element(record, first->records) {
		if (strcmp(json_text(record, "record"), "point") != 0)
			continue;
		if (fault_parse(board.faults, json_text(record, "text"), &error))
			json_append_text(points, json_text(record, "text"));
		else
			beyond++;
	}
	if (beyond)
		say("warning: %zu points are left out, because only the first %d of a kind can fail",
		    beyond, MAX_FAULT_NTH);
	return points;
}

static void collect_trace(json_object *summary, const struct outcome *outcome)
{
	json_object *trace = json_put_array(summary, "trace"), *record;

	for_each_element(record, outcome->records)
		if (!strcmp(json_text(record, "record"), "trace"))
			json_append_text(trace, json_text(record, "text"));
}

static bool met_fault(const struct outcome *outcome, const struct fault *fault)
{
	return outcome->board.points[fault->kind] >= fault->nth;
}

static void sweep(char *const *command, json_object *summary, const struct outcome *first)
{
	json_object *points = list_points(first);
	size_t done = 0, missed = 0;
	struct outcome outcome;

	if (first->timed_out)
		die(EXIT_USAGE, "%s does not end even with no fault; --timeout gives it longer",
		    command[0]);
	if (first->status && json_count(points))
		say("warning: %s fails even with no fault", command[0]);
	board.lists_points = false;
	board.fault_count = 1;
	for (bool sound = true; sound && done < json_count(points); done++) {
		const char *fault = json_object_get_string(json_at(points, done));

		show_progress(summary, done, json_count(points));
		fault_parse(board.faults, fault, &(struct parse_error){});
		launch(command, &board, seconds ? (double)seconds : 5 + 10 * first->seconds,
		       &outcome);
		if (interrupted)
			break;
		findings_collect(summary, &outcome, true, fault);
		sound = note_gaps(summary, &outcome);
		missed += !met_fault(&outcome, board.faults);
		json_object_put(outcome.records);
	}
	show_progress(summary, done, done);
	if (!json_count(points))
		set_untested(summary, text_of("%s %s before its first fault point", command[0],
					      first->status ? "fails" : "ends"));
	else if (missed && missed == done)
		set_untested(summary,
			     text_of("%s never gets as far as a fault point again", command[0]));
	else if (missed)
		say("warning: %zu point%s never failed, because the program did not get so far again",
		    missed, plural((long long)missed));
	json_put_number(summary, "points", (long long)(done - missed));
	json_object_put(points);
}

static void print_summary(const json_object *summary)
{
	size_t count = json_count(json_get(summary, "findings"));
	FILE *out = sweeping ? stdout : stderr;
	json_object *line;

	for_each_element(line, json_get(summary, "trace")) {
		print_plain(out, json_object_get_string(line));
		fputc('\n', out);
	}
	findings_print(out, summary);
	if (sweeping)
		fprintf(out, "%lld fault point%s swept: ", json_number(summary, "points"),
			plural(json_number(summary, "points")));
	else if (count || json_number(summary, "suppressed"))
		fputs("verbsfuzz: ", out);
	else
		return;
	fprintf(out, "%zu finding%s", count, plural((long long)count));
	if (json_number(summary, "suppressed"))
		fprintf(out, ", %lld suppressed", json_number(summary, "suppressed"));
	fputs(interrupted ? "; interrupted\n" : "\n", out);
}

/* @status is the program's own. */
static int conclude(json_object *summary, int status)
{
	const char *untested = json_text(summary, "untested");

	json_put_flag(summary, "interrupted", interrupted);
	if (json_wanted)
		print_json(summary);
	else
		print_summary(summary);
	if (!json_flag(summary, "checked_for_leaks"))
		say("skipped the leak check of a process that did not end through exit(), as a Go program does not");
	if (untested)
		say("the run is no pass: %s", untested);
	if (interrupted)
		return 128 + interrupted;
	if (json_count(json_get(summary, "findings")) && error_status)
		return (int)error_status;
	if (untested && (sweeping || error_status))
		return EXIT_UNAVAILABLE;
	return sweeping ? EXIT_CLEAN : status;
}

static void check_provider(const struct provider *provider)
{
	if (provider_has(provider, CAP(NEEDS_NETLINK)) && !instrumented)
		die(EXIT_USAGE,
		    "only the instrumented libibverbs can find a fake %s device; add --libs instrumented",
		    provider->name);
	if (!provider_has(provider, CAP(DATA_PATH)))
		say("warning: a fake %s device makes and destroys objects, but does no work that is posted to it",
		    provider->name);
}

static enum exit_status execute(int count, char **command)
{
	json_object *summary = json_object_new_object();
	struct outcome outcome;
	int status;

	if (!count)
		die(EXIT_USAGE, "name a program to run: verbsfuzz exec -- COMMAND...");
	if (sweeping && board.fault_count)
		die(EXIT_USAGE, "--sweep chooses its own faults, so it takes no --fail");
	if (sweeping && board.traces)
		die(EXIT_USAGE, "--trace shows one run, so give it a --fail in place of --sweep");
	for (unsigned int device = 0; device < settings_devices(&board.settings); device++)
		check_provider(settings_provider(&board.settings, device));
	if (settings_get(&board.settings, SETTING_COPY_ON_FORK) && !instrumented)
		die(EXIT_USAGE,
		    "only the instrumented libibverbs can be told of copy-on-fork; add --libs instrumented");
	board.lists_points = sweeping;
	board.reports_crashes = sweeping || board.fault_count;
	json_put_array(summary, "findings");
	json_put_array(summary, "unmodelled");
	json_put_number(summary, "suppressed", 0);
	json_put_flag(summary, "checked_for_leaks", true);
	json_put_text(summary, "untested", NULL);

	launch_prepare(command, instrumented, board.reports_crashes);
	export_settings();
	if (sweeping) {
		catch_interrupts();
		adopt_orphans();
	}
	launch(command, &board, sweeping ? (double)(seconds ?: FIRST_SECONDS) : 0, &outcome);
	if (board.traces)
		collect_trace(summary, &outcome);
	findings_collect(summary, &outcome,
			 board.reports_crashes && !outcome.timed_out && !interrupted, NULL);
	status = WIFSIGNALED(outcome.status) ? 128 + WTERMSIG(outcome.status) :
					       WEXITSTATUS(outcome.status);
	json_put_number(summary, "status", status);
	for (unsigned int i = 0; i < board.fault_count; i++)
		if (!met_fault(&outcome, &board.faults[i]))
			say("the fault %s:%u never fired: the program has no such point",
			    fault_kind_name(board.faults[i].kind), board.faults[i].nth);
	if (note_gaps(summary, &outcome) && sweeping && !interrupted)
		sweep(command, summary, &outcome);
	else if (!outcome.board.looked && !status)
		set_untested(summary, text_of("%s never looks for a device", command[0]));
	return conclude(summary, status);
}

const struct subcommand exec_command = {
	.name = "exec",
	.summary = "run any program on the fake devices, and report its mistakes",
	.usage = "[OPTION...] -- COMMAND...",
	.help = "Runs an unmodified, dynamically linked program on the fake NIC and GPUs. Reports\n"
		"what it leaks, closes twice, or frees while it is registered. Exits with the\n"
		"program's own status, or with 1 on a finding.\n\n"
		"  --provider NAME   one of those that `verbsfuzz ops` lists (default: the first)\n"
		"  --gpu DRIVER      only this GPU: amdgpu, i915, radeon, vgem or none\n"
		"  --libs WHICH      system (the default) for the program's own, or instrumented\n"
		"  --set LINE        a line of a program's header, such as 'kernel 6.12'\n"
		"  --trace           when it has ended, list its kernel requests and their results\n"
		"  --sweep           run it once for each fault point\n"
		"  --timeout S       for each run of a sweep (default: 5, and 10 times the first)\n"
		"  --fail FAULT      fail one point, such as ioctl:7=ENOMEM\n"
		"  --suppressions FILE\n"
		"                    findings to pass over\n"
		"  --error-exitcode N\n"
		"                    the status on a finding; 0 keeps the program's own\n",
	.options =
		(const struct option[]){
			{ "provider", required_argument, NULL, 'p' },
			{ "gpu", required_argument, NULL, 'g' },
			{ "libs", required_argument, NULL, 'l' },
			{ "set", required_argument, NULL, 'S' },
			{ "trace", no_argument, NULL, 'T' },
			{ "sweep", no_argument, NULL, 'w' },
			{ "timeout", required_argument, NULL, 't' },
			{ "fail", required_argument, NULL, 'f' },
			{ "suppressions", required_argument, NULL, 'u' },
			{ "error-exitcode", required_argument, NULL, 'e' },
			{},
		},
	.takes_command = true,
	.take_option = take_option,
	.run = execute,
};
