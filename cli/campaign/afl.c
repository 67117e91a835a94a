/*
 * AFL++, in persistent mode, with our mutator beside its own mutations. It keeps its
 * state in .work/afl/. What its queues gain is copied to the corpus, which is all that lasts.
 */
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/builds.h"
#include "cli/campaign/engine.h"
#include "cli/campaign/folder.h"
#include "cli/children.h"
#include "fuzz/program/program.h"
#include "fuzz/targets/relay.h"

static char *state, *inputs, *dictionary;
static size_t longest;

static void for_each_file(struct campaign *campaign, const char *folder, const char *pattern,
			  void (*visit)(struct campaign *campaign, const char *path))
{
	char *whole = calloc(2, strlen(folder) + strlen(pattern) + 1), *to = whole;
	glob_t found = {};

	if (!whole)
		abort();
	/* The folder's name is the user's, and no pattern. */
	for (; *folder; *to++ = *folder++)
		if (strchr("*?[\\", *folder))
			*to++ = '\\';
	memcpy(to, pattern, strlen(pattern) + 1);
	glob(whole, GLOB_NOSORT, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		visit(campaign, found.gl_pathv[i]);
	globfree(&found);
	free(whole);
}

static void copy_input(const char *path, const char *folder)
{
	size_t size;
	void *data = read_program_file(path, &size);

	if (data && size) {
		folder_add_input(folder, data, size);
		longest = MAX(longest, MIN(size, MAX_BINARY_BYTES));
	}
	free(data);
}

/* A name in a queue says where the input came from, and is never given twice. */
static bool is_new(const char *path)
{
	static json_object *seen;

	seen = seen ?: json_object_new_object();
	if (json_get(seen, path) || strstr(basename(path), ",orig:") ||
	    strstr(basename(path), ",sync:"))
		return false;
	json_put_flag(seen, path, true);
	return true;
}

static void keep_input(struct campaign *campaign, const char *path)
{
	if (is_new(path))
		copy_input(path, campaign->corpus);
}

static void keep_crash(struct campaign *campaign, const char *path)
{
	if (is_new(path))
		copy_input(path, campaign->spool);
}

static void offer_input(struct campaign *campaign, const char *path)
{
	(void)campaign;
	copy_input(path, inputs);
}

/* "time, cycles, item, corpus, pending, favoured, map%, crashes, hangs, depth, rate, runs, edges"
 */
static void read_plot(struct campaign *campaign, const char *path)
{
	FILE *file = fopen(path, "re");
	unsigned long corpus, edges;
	char line[200];

	if (!file)
		return;
	fseek(file, -(long)sizeof(line), SEEK_END);
	while (fgets(line, sizeof(line), file)) {
		if (sscanf(line,
			   "%*u, %*u, %*u, %lu, %*u, %*u, %*f%%, %*u, %*u, %*u, %*f, %*u, %lu",
			   &corpus, &edges) != 2)
			continue;
		campaign->corpus_size = MAX(campaign->corpus_size, corpus);
		campaign->coverage = MAX(campaign->coverage, edges);
	}
	fclose(file);
}

static void read_statistics(struct campaign *campaign, const char *path)
{
	FILE *file = fopen(path, "re");
	char line[200];
	double stability;

	while (file && fgets(line, sizeof(line), file))
		if (sscanf(line, "stability : %lf", &stability) == 1 &&
		    (!campaign->stability || stability < campaign->stability))
			campaign->stability = stability;
	if (file)
		fclose(file);
}

static void rescue(struct campaign *campaign)
{
	for_each_file(campaign, state, "/*/queue/id:*", keep_input);
	for_each_file(campaign, state, "/*/crashes/id:*", keep_crash);
	for_each_file(campaign, state, "/*/hangs/id:*", keep_crash);
}

static void collect(struct campaign *campaign)
{
	rescue(campaign);
	campaign->stability = 0;
	for_each_file(campaign, state, "/*/plot_data", read_plot);
	for_each_file(campaign, state, "/*/fuzzer_stats", read_statistics);
}

static void prepare(struct campaign *campaign)
{
	/* None of these is about the target: they are AFL++'s demands on the machine. */
	static const char *const switches[] = { "AFL_NO_UI",
						"AFL_NO_COLOR",
						"AFL_NO_AFFINITY",
						"AFL_SKIP_CPUFREQ",
						"AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES",
						"AFL_AUTORESUME",
						"AFL_FAST_CAL" };
	char *program = find_on_path("afl-fuzz");
	char *mutator =
		text_of("%.*s" RELAY_LIBRARY,
			(int)(basename(campaign->program) - campaign->program), campaign->program);

	if (!program)
		die(EXIT_UNAVAILABLE, "--engine afl needs afl-fuzz, from the package afl++");
	free(program);
	for (size_t i = 0; i < ARRAY_SIZE(switches); i++)
		setenv(switches[i], "1", false);
	setenv("AFL_FORKSRV_INIT_TMOUT", "60000", false);
	setenv("AFL_SYNC_TIME", "1", false);
	setenv("AFL_CUSTOM_MUTATOR_LIBRARY", mutator, false);
	free(mutator);

	state = folder_path(".work/afl");
	rescue(campaign); /* from a run that was killed */
	free(folder_make(".work/afl", true));
	inputs = folder_make(".work/inputs", true);
	/* It will not start from nothing. A lone token is a program with no call. */
	folder_add_input(inputs, "", 1);
	for_each_file(campaign, campaign->corpus, "/*", offer_input);
	for_each_file(campaign, campaign->seeds, "/*", offer_input);
	dictionary = text_of("%s.dict", campaign->program);
}

static pid_t start(const struct campaign *campaign, size_t job, unsigned int number, int output)
{
	char *name = text_of("job%zu", job), *seed = text_of("%u", number);
	/* AFL++ cuts even the inputs that it is given to this. */
	char *most = text_of("%zu", MAX(longest, RELAY_BYTES));
	/* clang-format off */
	pid_t pid = start_child((char *[]){ "afl-fuzz", "-i", inputs, "-o", state, "-S", name, "-s", seed,
					    "-x", dictionary, "-G", most, "-p", "explore", "-t", "5000",
					    "--", campaign->program, NULL },
				-1, output, output);
	/* clang-format on */

	free(most);
	free(seed);
	free(name);
	return pid;
}

const struct engine engine_afl = {
	.name = "afl",
	.variants = { "afl", "afl-memory" },
	.stop_signal = SIGINT,
	.start = start,
	.prepare = prepare,
	.collect = collect,
};
