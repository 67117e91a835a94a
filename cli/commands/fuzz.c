/* verbsfuzz fuzz */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#include "abi/settings.h"
#include "cli/campaign/engine.h"
#include "cli/campaign/folder.h"
#include "cli/campaign/steering.h"
#include "cli/children.h"
#include "cli/replay/catalogue.h"
#include "cli/replay/runner.h"

#define LOG_EVERY_SECONDS 30
#define START_SECONDS 60
#define IN_FIXED_BUILD "VERBSFUZZ_IN_FIXED_BUILD"

static struct campaign campaign = {
	.engine = &engine_libfuzzer, .target = "all", .seconds = 60, .jobs = 1, .steer = true
};
static const char *out = "verbsfuzz-out";
static json_object *titles_seen; /* in this run, as keys */
static json_object *known_seen;	 /* the seconds that each known finding took, by its name */
static json_object *known;	 /* the runner's reply */
static bool seeded = true, fixed;
static double elapsed;
static unsigned int unreproduced;

static void take_option(int letter, const char *value)
{
	if (letter == 'T')
		campaign.target = option_word("target", value, target_names);
	else if (letter == 'p')
		campaign.provider =
			option_word("provider", value, setting_table[SETTING_PROVIDER].words);
	else if (letter == 't')
		campaign.seconds = option_number("--time", value, 0, INT32_MAX);
	else if (letter == 'j')
		campaign.jobs = option_number("--jobs", value, 1, MAX_JOBS);
	else if (letter == 's')
		campaign.seed = option_number("--seed", value, 0, UINT32_MAX);
	else if (letter == 'o')
		out = value;
	else if (letter == 'k')
		campaign.steer = false;
	else if (letter == 'f')
		fixed = true;
	else if (letter == 'n')
		seeded = false;
	else
		campaign.engine = option_word("engine", value, engine_names) == engine_names[0] ?
					  &engine_libfuzzer :
					  &engine_afl;
}

static void add_seed(const struct input *input)
{
	folder_add_input(campaign.seeds, input->data, input->size);
}

static void prepare(void)
{
	char *seeds;

	folder_open(out);
	campaign.corpus = folder_make("corpus", false);
	campaign.spool = folder_make(".work/spool", false);
	campaign.seeds = folder_make(".work/seeds", true);
	engine_build(&campaign);
	seeds = text_of("%s_seed_corpus.zip", campaign.program);
	if (seeded && inputs_visit(1, &seeds, add_seed))
		exit(EXIT_UNAVAILABLE);
	while (!campaign.seed && getrandom(&campaign.seed, sizeof(uint32_t), 0) < 0)
		;
	known = runner_ask_for(campaign.steer ? "known" : "ops");
	if (campaign.provider && !catalogue_lists(json_get(known, "providers"), campaign.provider))
		die(EXIT_UNAVAILABLE, "this build lacks the provider %s", campaign.provider);
	say("fuzzing '%s' in rdma-core %s on the mock with %s, seed %lu, into %s", campaign.target,
	    json_text(known, "rdma_core"), campaign.engine->name, campaign.seed, out);
	if (campaign.steer)
		say("steering past %lld known findings; 'verbsfuzz known' lists them, --no-known reports them",
		    json_number(known, "active"));
	free(seeds);
}

/* Only what a new process finds again counts as a finding. */
static bool reproduce(const struct input *input)
{
	json_object *request = request_for("run", input), *reply, *finding;
	bool found;

	json_put_flag(request, "steer", campaign.steer);
	reply = runner_ask(request);
	for_each_element(finding, json_get(reply, "findings")) {
		const char *cause = json_text(finding, "known") ?: json_text(finding, "title");
		bool is_new = folder_save(finding, input, campaign.steer);

		board_add(campaign.board, hash_bytes(cause, strlen(cause)));
		if (!json_get(titles_seen, json_text(finding, "title")))
			say("%s: %s", is_new ? "found" : "found again",
			    json_text(finding, "title"));
		json_put_flag(titles_seen, json_text(finding, "title"), true);
		if (json_text(finding, "known") &&
		    !json_get(known_seen, json_text(finding, "known")))
			json_put_number(known_seen, json_text(finding, "known"),
					(long long)elapsed);
	}
	found = json_count(json_get(reply, "findings")) || json_text(reply, "steered");
	json_object_put(reply);
	return found;
}

static void set_aside(const char *path)
{
	char *folder = folder_make("unreproduced", false),
	     *place = text_of("%s/%s", folder, basename(path));

	if (rename(path, place))
		die(EXIT_UNAVAILABLE, "cannot make %s: %m", place);
	say("warning: %s stopped the engine, but gives no finding by itself", place);
	unreproduced++;
	free(place);
	free(folder);
}

static void triage(const char *name)
{
	char *path = text_of("%s/%s", campaign.spool, name);
	struct input input = { .path = path };
	void *data = read_program_file(path, &input.size);

	input.data = data;
	/* The engine's own artifacts are of inputs that ended it. */
	if (data && strncmp(name, "finding-", strlen("finding-")) != 0)
		campaign.board->fatal_inputs[campaign.board->fatal_count++ % MAX_FATAL_INPUTS] =
			hash_bytes(data, input.size);
	if (data && !reproduce(&input))
		set_aside(path);
	unlink(path);
	free(data);
	free(path);
}

static void triage_spool(void)
{
	struct dirent **entries = NULL;
	int count = scandir(campaign.spool, &entries, NULL, alphasort);

	for (int i = 0; i < count; i++) {
		if (entries[i]->d_name[0] != '.' && !interrupted)
			triage(entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
}

/* For the chart of `verbsfuzz report`. A run starts with a line whose seconds are 0. */
static void record_progress(void)
{
	char *path = folder_path("progress.jsonl");
	FILE *file = fopen(path, "ae");

	if (!file ||
	    fprintf(file,
		    "{\"seconds\":%.0f,\"engine\":\"%s\",\"programs\":%llu,\"coverage\":%lu,\"corpus\":%lu}\n",
		    elapsed, campaign.engine->name, campaign.board->programs, campaign.coverage,
		    campaign.corpus_size) < 0 ||
	    fclose(file))
		die(EXIT_UNAVAILABLE, "cannot write %s: %m", path);
	free(path);
}

static void show_progress(void)
{
	static unsigned long long programs_then;
	unsigned long long programs = campaign.board->programs;
	bool live = isatty(STDERR_FILENO);
	static double then;

	if (elapsed - then < (live ? 1 : LOG_EVERY_SECONDS))
		return;
	fprintf(stderr, "%s%d:%02d  %llu programs  %.0f/s  coverage %lu  corpus %lu  findings %d%s",
		live ? "\r\033[K" : "", (int)elapsed / 60, (int)elapsed % 60, programs,
		(double)(programs - programs_then) / (elapsed - then), campaign.coverage,
		campaign.corpus_size, json_object_object_length(titles_seen), live ? "" : "\n");
	programs_then = programs;
	then = elapsed;
}

/* libFuzzer does not notice when it cannot write, and would go on losing what it finds. */
static bool disk_is_full(void)
{
	struct statvfs disk;

	return !statvfs(campaign.corpus, &disk) && disk.f_blocks &&
	       (!disk.f_bavail || (disk.f_files && !disk.f_favail));
}

static void print_summary(const json_object *summary)
{
	json_object *findings = json_get(summary, "findings"), *finding;
	int count = json_object_object_length(titles_seen);

	printf("%lld programs in %lld s (%lld/s), coverage %lu edges, corpus %lu, at most %lu MB a job\n",
	       json_number(summary, "programs"), json_number(summary, "seconds"),
	       json_number(summary, "programs_per_second"), campaign.coverage, campaign.corpus_size,
	       campaign.resident_megabytes);
	if (campaign.stability)
		printf("%.2f%% of the edges are stable\n", campaign.stability);
	if (campaign.steer) {
		printf("%lld of them met a known finding\n", json_number(summary, "steered"));
		steering_print(json_get(summary, "providers"));
	}
	if (count)
		printf("%d finding%s\n", count, plural(count));
	else
		puts("no finding");
	for_each_element(finding, findings) {
		printf("\n[%s] %s%s\n    ", json_text(finding, "severity"),
		       json_text(finding, "title"),
		       json_flag(finding, "this_run") ? "" : " (from an earlier run)");
		print_quoted(stdout, fixed ? command_line[0] : "verbsfuzz");
		fputs(" run ", stdout);
		print_quoted(stdout, json_text(finding, "folder"));
		putchar('\n');
	}
}

static void summarise(void)
{
	json_object *summary = json_object_new_object(), *finding;

	json_put_text(summary, "target", campaign.target);
	json_put_text(summary, "engine", campaign.engine->name);
	json_put(summary, "stability",
		 campaign.stability ?
			 json_object_new_double_s(campaign.stability,
						  text_of("%.2f", campaign.stability)) :
			 NULL);
	json_put(summary, "seconds_to_known", known_seen);
	json_put_number(summary, "seed", (long long)campaign.seed);
	json_put_number(summary, "seconds", (long long)elapsed);
	json_put_number(summary, "programs", (long long)campaign.board->programs);
	json_put_number(summary, "programs_per_second",
			(long long)((double)campaign.board->programs / MAX(elapsed, 1)));
	json_put_number(summary, "calls", (long long)campaign.board->calls);
	json_put_number(summary, "library_calls", (long long)campaign.board->library_calls);
	json_put_number(summary, "warm_starts", (long long)campaign.board->warm);
	json_put_number(summary, "steered", (long long)campaign.board->steered);
	json_put(summary, "providers", steering_describe(campaign.board, json_get(known, "known")));
	json_put_flag(summary, "fixed", fixed);
	json_put_number(summary, "coverage", (long long)campaign.coverage);
	json_put_number(summary, "corpus", (long long)campaign.corpus_size);
	json_put_number(summary, "peak_megabytes", (long long)campaign.resident_megabytes);
	json_put_number(summary, "unreproduced", unreproduced);
	json_put(summary, "findings", folder_findings());
	for_each_element(finding, json_get(summary, "findings"))
		json_put_flag(finding, "this_run",
			      json_get(titles_seen, json_text(finding, "title")));
	if (isatty(STDERR_FILENO))
		fputs("\r\033[K", stderr);
	if (json_wanted)
		print_json(summary);
	else
		print_summary(summary);
	json_object_put(summary);
}

/* On a busy host, a short campaign's time may be up before its target has started. */
static bool has_time(void)
{
	return !campaign.seconds ||
	       elapsed < (double)campaign.seconds +
				 (campaign.board->library_calls ? 0 : START_SECONDS);
}

/* NULL, or why a campaign with no finding has shown nothing. */
static const char *idleness(void)
{
	if (!campaign.board->library_calls)
		return "no program reached a library";
	if (unreproduced && !campaign.coverage)
		return "the target kept stopping before it had read its corpus";
	return NULL;
}

/* The trees with the fixes have a build of their own, whose command takes over. */
static void move_to_fixed_build(void)
{
	char *command;

	campaign.steer = false;
	if (getenv(IN_FIXED_BUILD))
		return;
	command = run_script((const char *[]){ "build-edited", "--fixed", "--target",
					       text_of("target-%s", campaign.target), NULL });
	setenv(IN_FIXED_BUILD, "1", true);
	command_line[0] = command;
	execv(command, command_line);
	die(EXIT_UNAVAILABLE, "cannot run %s: %m", command);
}

static enum exit_status fuzz(int count, char **operands)
{
	double start, checked = 0, recorded = 0;
	bool full = false;

	if (count)
		die(EXIT_USAGE, "fuzz takes only options, not '%s'", operands[0]);
	if (fixed)
		move_to_fixed_build();
	titles_seen = json_object_new_object();
	known_seen = json_object_new_object();
	catch_interrupts();
	prepare();
	start = seconds_now();
	engine_start(&campaign);
	record_progress();
	while (!interrupted && !full && has_time()) {
		engine_tend(&campaign);
		elapsed = seconds_now() - start;
		if (elapsed - checked < 0.2)
			continue;
		checked = elapsed;
		full = disk_is_full();
		triage_spool();
		show_progress();
		/* Ever more seldom, as the curve flattens. */
		if (elapsed > recorded * 1.02 + 1) {
			recorded = elapsed;
			record_progress();
		}
	}
	engine_stop(&campaign);
	if (full)
		die(EXIT_UNAVAILABLE,
		    "the disk that holds %s is full; make room, and run again to resume", out);
	/* A second Ctrl-C leaves the rest for the next run. */
	interrupted = false;
	triage_spool();
	record_progress();
	summarise();
	return inputs_status(false, json_object_object_length(titles_seen), idleness());
}

const struct subcommand fuzz_command = {
	.name = "fuzz",
	.summary = "look for new findings",
	.usage = "[OPTION...]",
	.help = "Fuzzes from the seeds and from DIR/corpus/, and keeps going after a finding. Each\n"
		"distinct title gets a folder in DIR/findings/. Ctrl-C stops it in good order.\n\n"
		"  --target NAME     all, mr, mw, buffer, import, umem, dmabuf, drm, queue, cm, threads\n"
		"                    or pyverbs (default: all, which is all but the last three)\n"
		"  --provider NAME   one of those that `verbsfuzz ops` lists (default: all)\n"
		"  --engine NAME     libfuzzer (the default) or afl\n" SANITIZER_HELP
		"  --time SECONDS    0 for no limit (default: 60)\n"
		"  --jobs N          processes to run (default: 1)\n"
		"  --seed N          for the mutations (default: random)\n"
		"  --out DIR         (default: verbsfuzz-out)\n"
		"  --no-seeds        start from DIR/corpus/ alone\n"
		"  --no-known        report known findings, in place of steering past them\n"
		"  --fixed           fuzz copies of the trees that have the suggested fixes, and do not steer\n",
	.options =
		(const struct option[]){
			{ "target", required_argument, NULL, 'T' },
			{ "provider", required_argument, NULL, 'p' },
			{ "engine", required_argument, NULL, 'e' },
			{ "time", required_argument, NULL, 't' },
			{ "jobs", required_argument, NULL, 'j' },
			{ "seed", required_argument, NULL, 's' },
			{ "out", required_argument, NULL, 'o' },
			{ "no-known", no_argument, NULL, 'k' },
			{ "fixed", no_argument, NULL, 'f' },
			{ "no-seeds", no_argument, NULL, 'n' },
			SANITIZER_OPTION,
			{},
		},
	.take_option = take_option,
	.run = fuzz,
};
