#include "cli/replay/backend.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/children.h"
#include "cli/replay/journal.h"
#include "cli/replay/runner.h"

#define BOOT_SECONDS 300
/* How much longer than a program's limit its runner may stay silent */
#define SILENCE_SECONDS 20

static const char *const accelerators[] = { "tcg", "kvm", NULL };

static struct {
	const char *backend, *libraries, *device, *gpu, *out, *kernel, *accelerator;
	long port, gid_index, seconds, mebibytes;
	bool resume, check_slabs, risky;
	bool for_real, for_guest; /* an option that needs it was given */
} options = { "mock",	       .accelerator = "tcg", .port = -1,
	      .gid_index = -1, .seconds = 30,	     .mebibytes = 256 };

static struct runner runner;
static json_object *machine;
static long long programs;

void backend_take_option(int letter, const char *value)
{
	options.for_real |= letter != 'b';
	options.for_guest |= !!strchr("kas", letter);
	if (letter == 'b')
		options.backend = option_word("backend", value, backend_names);
	else if (letter == 'l')
		options.libraries = option_word("choice of libraries", value, library_choices);
	else if (letter == 'd')
		options.device = value;
	else if (letter == 'p')
		options.port = (long)option_number("--port", value, 1, 255);
	else if (letter == 'i')
		options.gid_index = (long)option_number("--gid-index", value, 0, 255);
	else if (letter == 'g')
		options.gpu = value;
	else if (letter == 'T')
		options.seconds = (long)option_number("--timeout", value, 1, 86400);
	else if (letter == 'm')
		options.mebibytes = (long)option_number("--max-memory", value, 1, 1 << 20);
	else if (letter == 'o')
		options.out = value;
	else if (letter == 'k')
		options.kernel = value;
	else if (letter == 'a')
		options.accelerator = option_word("accelerator", value, accelerators);
	options.resume |= letter == 'r';
	options.risky |= letter == 'R';
	options.check_slabs |= letter == 's';
}

static bool in_guest(void)
{
	return !strcmp(options.backend, "vm");
}

bool backend_is_real(void)
{
	return strcmp(options.backend, "mock") != 0;
}

const char *backend_noun(void)
{
	return in_guest() ? "the guest" : backend_is_real() ? "this host" : "the mock";
}

/* The one over the installed libraries is built on first use, unless this is that build. */
static char *runner_path(void)
{
	char *path = own_path("libexec/runner-system");
	bool is_system_build = !access(path, X_OK);

	options.libraries = options.libraries ?: library_choices[is_system_build];
	if (options.libraries == library_choices[1] && is_system_build)
		return path;
	free(path);
	if (options.libraries == library_choices[0])
		return own_path("libexec/runner-real");
	free(run_script((const char *[]){ "build", "--system", NULL }));
	return own_path("system/libexec/runner-system");
}

static char *const *command(void)
{
	static char *const *arguments;
	static char *direct[2];

	if (!arguments) {
		direct[0] = runner_path();
		arguments = in_guest() ? guest_command(direct[0], options.device, options.kernel,
						       options.accelerator) :
					 direct;
	}
	return arguments;
}

static void announce(void)
{
	json_object *gpu;

	say("%s runs Linux %s, with %s rdma-core %s", backend_noun(), json_text(machine, "release"),
	    options.libraries, json_text(machine, "rdma_core"));
	if (json_number(machine, "port"))
		say("device %s (%s), port %lld, GID index %lld", json_text(machine, "device"),
		    json_text(machine, "driver"), json_number(machine, "port"),
		    json_number(machine, "gid_index"));
	else
		say("device %s; with no active port, traffic is skipped",
		    json_text(machine, "device") ?: "none");
	for_each_element(gpu, json_get(machine, "gpus"))
		say("GPU %s", json_object_get_string(gpu));
	if (json_text(machine, "cuda_problem"))
		say("warning: %s", json_text(machine, "cuda_problem"));
	if (!json_flag(machine, "reads_kernel_log"))
		say("the kernel's log may not be read, so its check is skipped");
}

static void start(void)
{
	json_object *request = request_named("open"), *reply;

	json_put_text(request, "device", options.device);
	json_put_text(request, "gpu", options.gpu);
	json_put_number(request, "port", options.port);
	json_put_number(request, "gid_index", options.gid_index);
	json_put_flag(request, "risky", options.risky || in_guest());
	json_put_number(request, "cap", options.mebibytes << 20);
	if (!in_guest())
		need_address_space();
	runner_start(&runner, command());
	reply = runner_exchange(&runner, request, BOOT_SECONDS);
	json_object_put(request);
	if (!reply) {
		fputs(runner_stop(&runner, true), stderr);
		die(EXIT_UNAVAILABLE, "%s did not start; what it printed is above",
		    in_guest() ? "the guest" : "the runner");
	}
	if (json_text(reply, "unavailable"))
		die(EXIT_UNAVAILABLE, "%s", json_text(reply, "unavailable"));
	if (machine) {
		json_object_put(reply);
		return;
	}
	machine = reply;
	announce();
}

static void check_options(void)
{
	if (options.for_guest && !in_guest())
		die(EXIT_USAGE, "--kernel, --accel and --check-slabs need --backend vm");

	if (options.for_real && !backend_is_real())
		die(EXIT_USAGE, "those options need --backend real or --backend vm");
}

json_object *backend_machine(void)
{
	check_options();
	if (!machine)
		start();
	return machine;
}

/* NULL if the runner went with no word from the kernel, as when somebody kills it. */
static json_object *attempt(json_object *request)
{
	json_object *reply;
	const char *console;
	bool silent;

	if (!runner.pid)
		start();
	reply = runner_exchange(&runner, request, options.seconds + SILENCE_SECONDS);
	if (reply)
		return reply;
	silent = errno == EAGAIN;
	console = runner_stop(&runner, true);
	reply = json_object_new_object();
	if (in_guest() && kernel_judge(reply, console, NULL))
		return reply;
	if (in_guest() && silent) {
		json_add_finding(reply, FINDING_KERNEL_STALL, NULL, "the guest",
				 "it stopped answering", console);
		return reply;
	}
	fputs(console, stderr);
	json_object_put(reply);
	return NULL;
}

static json_object *ask(json_object *request)
{
	json_object *reply = attempt(request), *finding;
	const char *log;

	if (!reply) {
		say("the %s ended, and is started again", in_guest() ? "guest" : "runner");
		reply = attempt(request);
	}
	if (!reply)
		die(EXIT_UNAVAILABLE, "it ended again; --resume goes on from here");
	if (json_text(reply, "log"))
		attach_sanitizer_log(reply, json_text(reply, "log"));
	json_object_object_del(reply, "log");
	json_object_object_del(reply, "dying");
	json_put_text(reply, "backend", options.backend);

	log = json_text(reply, "kernel_log");
	if (log)
		kernel_judge(reply, log, in_guest() ? NULL : machine);
	/* A kernel says many things only once, and may be damaged. */
	for_each_element(finding, json_get(reply, "findings"))
		if (in_guest() && runner.pid && !strcmp(json_text(finding, "check"), "kernel"))
			runner_stop(&runner, true);
	return reply;
}

static void open_journal(const json_object *request)
{
	char setup[80];

	snprintf(setup, sizeof(setup), "%s,%s,%s%s", options.backend, options.libraries,
		 json_get(request, "machine") ? "diff" : "run", options.risky ? ",risky" : "");
	journal_open(options.out, options.resume, setup, !in_guest());
}

json_object *backend_run(json_object *request, const struct input *input)
{
	json_object *reply;

	check_options();
	if (!backend_is_real())
		return runner_ask(request);
	backend_machine();
	if (!programs++)
		open_journal(request);
	json_put_number(request, "seconds", options.seconds);
	json_put_flag(request, "check_slabs", options.check_slabs);
	reply = journal_begin(input);
	if (!reply) {
		if (isatty(STDERR_FILENO))
			fprintf(stderr, "program %lld\r", programs);
		reply = ask(request);
		if (isatty(STDERR_FILENO))
			fputs("\033[K", stderr);
		journal_end(input, reply);
	}
	json_object_put(request);
	return reply;
}

/* Corruption of an object that nobody has touched since shows only when it is looked for. */
static json_object *check_slabs(void)
{
	json_object *request = request_named("log"), *reply, *finding;

	json_put_flag(request, "check_slabs", true);
	reply = ask(request);
	json_object_put(request);
	finding = json_object_get(json_at(json_get(reply, "findings"), 0));
	if (finding) {
		journal_end(&(struct input){ "the end of the replay", true, "", 0 }, reply);
		say("one of the programs damaged the guest; --check-slabs says which\n%s",
		    json_text(finding, "report"));
	}
	json_object_put(reply);
	return finding;
}

bool backend_finish(json_object *summary)
{
	json_object *finding = NULL;

	json_put_text(summary, "backend", options.backend);
	if (!programs)
		return false;
	if (in_guest() && runner.pid && !options.check_slabs)
		finding = check_slabs();
	if (runner.pid)
		runner_stop(&runner, true);
	journal_close();
	json_object_object_del(machine, "mirror");
	json_put_text(machine, "libraries", options.libraries);
	json_put(summary, "machine", machine);
	json_put(summary, "last_check", finding);
	return finding;
}
