/* verbsfuzz exec */
#include "cli/exec/exec.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/children.h"
#include "fuzz/program/scanner.h"

/* For the first run of a sweep, before its usual time is known. */
#define FIRST_SECONDS 600

static struct run run;
static const char *fabric;
static bool instrumented, sweeping, with_faults;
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
	if (!parse_settings(&scanner, &keyword, &run.board.settings) ||
	    !(scanner_line_done(&scanner) || scanner_unexpected(&scanner, "nothing more")))
		die(EXIT_USAGE, "--set '%s': %s", text, error.message);
}

static void take_fault(const char *text)
{
	struct parse_error error;

	if (run.board.fault_count + run.board.incident_count == MAX_FAULTS)
		die(EXIT_USAGE, "--fail may be given at most %d times", MAX_FAULTS);
	if (!faults_add(&run.board, text, &error))
		die(EXIT_USAGE, "--fail '%s': %s", text, error.message);
	with_faults = true;
}

static void take_peer(const char *command, bool is_server)
{
	if (run.peer)
		die(EXIT_USAGE, "a program has one peer: give one --server or one --client");
	run.peer = command;
	run.peer_is_server = is_server;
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
		run.board.one_gpu = true;
		run.board.gpu = value == gpus[0] ? GPU_NONE : gpu_driver_named(value);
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
		run.board.traces = true;
	} else if (letter == 'F') {
		fabric = value;
	} else if (letter == 's' || letter == 'c') {
		take_peer(value, letter == 's');
	} else if (letter == 'd') {
		run.board.refuses_destroys = true;
	} else {
		sweeping = true;
	}
}

static void export_settings(void)
{
	char buffer[24];

	for (enum setting_id id = 0; id < SETTING_COUNT; id++)
		if (run.board.settings.given[id] && setting_is_environment(id))
			setenv(setting_table[id].name,
			       setting_text(id, run.board.settings.value[id], buffer), true);
	/* Our build has no list of its providers, as an installed one has in /etc. */
	if (instrumented) {
		const struct provider *first = settings_provider(&run.board.settings, 0),
				      *second = settings_provider(&run.board.settings, 1);
		char *names = first == second ? text_of("%s", first->name) :
						text_of("%s:%s", first->name, second->name);

		setenv("RDMAV_DRIVERS", names, false);
		free(names);
	}
}

static void collect_trace(json_object *summary, const struct ending *ending)
{
	json_object *trace = json_put_array(summary, "trace"), *record;

	for_each_element(record, ending->records)
		if (!strcmp(json_text(record, "record"), "trace"))
			json_append_text(trace, json_text(record, "text"));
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

/* With no fault, a crash has the status that it would have had without us. */
static bool decides_status(const json_object *summary)
{
	json_object *finding;

	for_each_element(finding, json_get(summary, "findings"))
		if (with_faults || finding_kind_named(json_text(finding, "kind")) != FINDING_SIGNAL)
			break;
	return finding;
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
	if (decides_status(summary) && error_status)
		return (int)error_status;
	if (untested && (sweeping || error_status))
		return EXIT_UNAVAILABLE;
	return sweeping ? EXIT_CLEAN : status;
}

static void check_provider(const struct provider *provider)
{
	if (!provider_has(provider, CAP(DATA_PATH)))
		say("warning: a fake %s device makes and destroys objects, but does no work that is posted to it",
		    provider->name);
}

static enum exit_status execute(int count, char **command)
{
	json_object *summary = json_object_new_object();
	struct ending ending;
	int status;

	if (!count)
		die(EXIT_USAGE, "name a program to run: verbsfuzz exec -- COMMAND...");
	if (sweeping && with_faults)
		die(EXIT_USAGE, "--sweep chooses its own faults, so it takes no --fail");
	if (sweeping && run.board.traces)
		die(EXIT_USAGE, "--trace shows one run, so give it a --fail in place of --sweep");
	for (unsigned int device = 0; device < settings_devices(&run.board.settings); device++)
		check_provider(settings_provider(&run.board.settings, device));
	if (run.board.refuses_destroys && !sweeping)
		die(EXIT_USAGE, "--refuse-destroys is for --sweep; one run takes --fail destroy:N");
	run.command = command;
	run.board.lists_points = sweeping;
	with_faults |= sweeping;
	json_put_array(summary, "findings");
	json_put_array(summary, "unmodelled");
	json_put_number(summary, "suppressed", 0);
	json_put_flag(summary, "checked_for_leaks", true);
	json_put_text(summary, "untested", NULL);

	environment_prepare(command[0], instrumented, with_faults);
	export_settings();
	fabric_open(fabric, sweeping || run.peer);
	if (sweeping) {
		catch_interrupts();
		adopt_orphans();
		run.seconds = (double)(seconds ?: FIRST_SECONDS);
	}
	launch(&run, &ending);
	run.seconds = (double)seconds;
	if (run.board.traces)
		collect_trace(summary, &ending);
	findings_collect(summary, &ending, with_faults && !ending.timed_out && !interrupted, NULL);
	status = WIFSIGNALED(ending.status) ? 128 + WTERMSIG(ending.status) :
					      WEXITSTATUS(ending.status);
	json_put_number(summary, "status", status);
	faults_were_met(&ending.board, true);
	if (summary_note_gaps(summary, &ending, with_faults) && sweeping && !interrupted)
		sweep(run, summary, &ending);
	else if (!ending.board.looked && !status)
		summary_set_untested(summary, text_of("%s never looks for a device", command[0]));
	return conclude(summary, status);
}

const struct subcommand exec_command = {
	.name = "exec",
	.summary = "run any program on the fake devices, and report its mistakes",
	.usage = "[OPTION...] -- COMMAND...",
	.help = "Runs an unmodified, dynamically linked program on the fake NIC and GPUs. Reports\n"
		"what it leaks, releases too early or uses too late. Exits with the program's\n"
		"own status, or with 1 on a finding. Each such command is a host, and yours reach\n"
		"one another.\n\n"
		"  --provider NAME   one of those that `verbsfuzz ops` lists (default: the first)\n"
		"  --gpu DRIVER      only this GPU: amdgpu, i915, radeon, vgem or none\n"
		"  --libs WHICH      system (the default) for the program's own, or instrumented\n"
		"  --set LINE        a line of a program's header, such as 'kernel 6.12'\n"
		"  --fabric DIR      reach only the hosts that name this folder\n"
		"  --server COMMAND  start this first, as another host, and wait until it listens\n"
		"  --client COMMAND  start this, as another host, once the program listens\n"
		"  --trace           when it has ended, list its kernel requests and their results\n"
		"  --sweep           run it once for each fault point\n"
		"  --refuse-destroys in a sweep, also make each destroy fail\n"
		"  --timeout S       for each run of a sweep (default: 5, and 10 times the first)\n"
		"  --fail FAULT      fail one point, such as ioctl:7=ENOMEM; or for a send,\n"
		"                    completion:N, late:N, peer:N or port:N; unplug:N; destroy:N\n"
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
			{ "fabric", required_argument, NULL, 'F' },
			{ "server", required_argument, NULL, 's' },
			{ "client", required_argument, NULL, 'c' },
			{ "refuse-destroys", no_argument, NULL, 'd' },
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
