/* The engine's entry point: runs one input on the fake kernel. */
#include "fuzz/targets/target.h"

#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "fuzz/executor/executor.h"
#include "fuzz/executor/warm.h"
#include "fuzz/known/known.h"
#include "fuzz/targets/campaign.h"
#include "mock/backend.h"

#define MAX_ATTEMPTS 8

static struct program program;
static struct board private_board, *board = &private_board;
static const char *spool;
static struct range input;
static bool reports_known, has_new_finding;
static bool has_mutator; /* by itself, AFL++ never calls ours */

static void spool_input(uint64_t name)
{
	char temporary[PATH_MAX], path[PATH_MAX];
	FILE *file;
	bool whole;

	snprintf(temporary, sizeof(temporary), "%s/.%d", spool, getpid());
	snprintf(path, sizeof(path), "%s/finding-%016llx", spool, (unsigned long long)name);
	file = fopen(temporary, "we");
	if (!file)
		return;
	whole = fwrite(to_pointer(input.start), 1, input.length, file) == input.length;
	if (!fclose(file) && whole)
		rename(temporary, path);
}

/*
 * Where known findings are wanted, the command replays with no steering. One that this run was
 * steered past may then hide the finding, so it gets a few inputs, until the command has seen it.
 */
static uint64_t next_attempt(uint64_t name)
{
	for (unsigned int i = 1; reports_known && execution.steered && i < MAX_ATTEMPTS; i++)
		if (!board_has(board, hash_mix(name, i)))
			return hash_mix(name, i);
	return name;
}

static void note_fatal_and_exit(void)
{
	board->fatal_inputs[board->fatal_count % MAX_FATAL_INPUTS] =
		hash_bytes(to_pointer(input.start), input.length);
	board->fatal_count++;
	/* To AFL++ only a signal is a crash, and this one needs no report. */
	raise(SIGKILL);
}

static void spool_finding(const struct verdict *verdict)
{
	const char *cause = verdict->known ? verdict->known->name : verdict->finding.title;
	uint64_t name = hash_bytes(cause, strlen(cause));

	if (verdict->finding.impact == IMPACT_NONE || board_has(board, name))
		return;
	name = next_attempt(name);
	board_add(board, name);
	spool_input(name);
	has_new_finding = true;
	/*
	 * UBSan reports each place once in a process, and another cause may lie there too. The rest
	 * of the program, which may now never end, is left to the command's replay.
	 */
	if (execution.needs_restart && verdict->finding.kind != FINDING_DATA_RACE)
		note_fatal_and_exit();
}

static bool is_reported(struct known *known)
{
	return board_has(board, hash_bytes(known->name, strlen(known->name)));
}

/* Even where known findings are wanted, once is enough, and many would end the process. */
static void steer_past_reported(void)
{
	static unsigned int seen;

	if (seen != board->spooled_count) {
		seen = board->spooled_count;
		known_activate_if(is_reported);
		warm_forget();
	}
}

static bool is_fatal_input(void)
{
	uint64_t hash = board->fatal_count ? hash_bytes(to_pointer(input.start), input.length) : 0;

	for (size_t i = 0; i < MIN(board->fatal_count, MAX_FATAL_INPUTS); i++)
		if (board->fatal_inputs[i] == hash)
			return true;
	return false;
}

static void choose_provider(const char *name)
{
	target_provider = provider_named(name)->id;
	if (target_provider == PROVIDER_COUNT) {
		fprintf(stderr, "%s: there is no provider '%s'\n", CAMPAIGN_PROVIDER, name);
		exit(2);
	}
}

static void die_with_parent(void)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static void join_campaign(const char *descriptor)
{
	void *shared = mmap(NULL, sizeof(*board), PROT_READ | PROT_WRITE, MAP_SHARED,
			    (int)strtol(descriptor, NULL, 10), 0);

	if (shared != MAP_FAILED)
		board = shared;
	/* AFL++'s fork server has a session of its own, and its child waits stopped. */
	die_with_parent();
	pthread_atfork(NULL, NULL, die_with_parent);
}

static void count_run(void)
{
	struct provider_counts *counts =
		&board->providers[settings_provider(&program.settings, 0)->id];
	unsigned int entered = 0;

	for (size_t i = execution.restored_calls; i < execution.step_count; i++)
		entered += execution.steps[i].entered;
	board->programs++;
	board->calls += execution.step_count;
	board->library_calls += entered;
	board->warm += !!execution.restored_calls;
	board->steered += !!execution.steered;
	counts->programs++;
	counts->checked_for_leaks += execution.checked_for_leaks;
	if (execution.stopped_by && execution.stopped_by - known_findings < MAX_COUNTED_KNOWN)
		counts->cut_short[execution.stopped_by - known_findings]++;
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
	const char *provider = getenv(CAMPAIGN_PROVIDER), *descriptor = getenv(CAMPAIGN_BOARD);

	(void)count, (void)arguments;
	spool = getenv(CAMPAIGN_SPOOL);
	if (provider)
		choose_provider(provider);
	if (descriptor)
		join_campaign(descriptor);
	execution.backend = &mock_backend;
	execution.program = &program;
	execution.on_finding = spool ? spool_finding : alone_take_finding;
	execution.on_death = spool ? note_fatal_and_exit : NULL;
	known_unprobed = reports_known = getenv(CAMPAIGN_NO_KNOWN);
	execution.steer = true;
	execution.on_snapshot = feedback_save;
	known_load();
	if (!reports_known)
		fprintf(stderr, "verbsfuzz: steering past %u known findings; %s=1 turns that off\n",
			known_activate(), CAMPAIGN_NO_KNOWN);
	has_mutator = !engine_is_afl() || relay_join();
	if (has_mutator && target_areas & AREA_THREADS)
		seam.on_pause_point = fault_queue_note_pause;
	else if (has_mutator)
		seam.on_fault_point = fault_queue_note_point;
	execution.warm = !getenv(CAMPAIGN_COLD);
	return 0;
}

static bool program_is_for_target(void)
{
	for (unsigned int i = 0; target_provider >= 0 && i < settings_devices(&program.settings);
	     i++)
		if (settings_provider(&program.settings, i) != providers[target_provider])
			return false;
	if (target_areas != AREA_PYTHON)
		return !program_python_calls(&program);
	return provider_has(settings_provider(&program.settings, 0), CAP(PYVERBS)) &&
	       program_python_calls(&program) == program.count;
}

static void run_input(const uint8_t *data, size_t size)
{
	bool is_new;

	input = (struct range){ (uintptr_t)data, size };
	if (is_fatal_input())
		return;
	program_decode(&program, data, size);
	if (!program_is_for_target())
		return;
	if (reports_known)
		steer_past_reported();
	has_new_finding = false;
	execute();
	alone_end_run();
	is_new = feedback_give(data, size);
	count_run();
	if (has_mutator) {
		variations_collect(is_new && !input_is_mutant);
		if (has_new_finding)
			variations_spread();
		fault_queue_collect();
	}
	if (execution.broken && spool)
		note_fatal_and_exit();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static bool catching;

	/* Not earlier, because the engine installs its own handlers after initialising us. */
	if (!catching)
		crashes_catch();
	catching = true;
	run_input(data, size);
	input_is_mutant = false;
	relay_fill(data, size);
	return 0;
}
