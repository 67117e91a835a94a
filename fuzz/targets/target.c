/* The engine's entry point: runs one input on the fake kernel. */
#include "fuzz/targets/target.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/known/known.h"
#include "fuzz/report.h"
#include "fuzz/targets/campaign.h"
#include "mock/mock.h"

#define MAX_SPOOLED 1024

int target_provider = -1;

static struct program program;
static struct board private_board, *board = &private_board;
static const char *spool;
static struct range input;

/* Which ops met which facts, and how that ended: states that the libraries' edges do not show. */
static uint8_t situations[4096] __attribute__((section("__libfuzzer_extra_counters")));

/* AFL++ gives each word of this section a place in its map. */
static uint32_t places[ARRAY_SIZE(situations)] __attribute__((section("__sancov_guards"), used));
extern uint8_t *afl_map __asm__("__afl_area_ptr") __attribute__((weak));

static void count_situation(size_t number)
{
	number %= ARRAY_SIZE(situations);
	if (&afl_map)
		afl_map[((volatile uint32_t *)places)[number]] = 1;
	else
		situations[number] = 1;
}

static void count_situations(void)
{
	for (size_t index = 0; index < execution.step_count; index++) {
		const struct step *step = &execution.steps[index];
		size_t row =
			(step->call->op->number * 2 + (step->status == STATUS_OK)) * FACT_COUNT;

		for (uint64_t facts = step->status == STATUS_SKIPPED ? 0 : step->facts; facts;
		     facts &= facts - 1)
			count_situation(row + __builtin_ctzll(facts));
	}
}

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

static void spool_finding(const struct verdict *verdict)
{
	static uint64_t spooled[MAX_SPOOLED];
	static size_t count;
	uint64_t name = hash_bytes(verdict->finding.title, strlen(verdict->finding.title));

	if (verdict->finding.severity == SEVERITY_NOTE)
		return;
	/* Two known findings may share a title. */
	if (verdict->known)
		name ^= hash_bytes(verdict->known->name, strlen(verdict->known->name));
	for (size_t i = 0; i < count; i++)
		if (spooled[i] == name)
			return;
	spooled[count] = name;
	count = MIN(count + 1, MAX_SPOOLED - 1);
	spool_input(name);
}

static void bar_and_exit(void)
{
	board->barred[board->barred_count % MAX_BARRED] =
		hash_bytes(to_pointer(input.start), input.length);
	board->barred_count++;
	/* To AFL++ only a signal is a crash, and this one needs no report. */
	raise(SIGKILL);
}

static bool is_barred(void)
{
	uint64_t hash = board->barred_count ? hash_bytes(to_pointer(input.start), input.length) : 0;

	for (size_t i = 0; i < MIN(board->barred_count, MAX_BARRED); i++)
		if (board->barred[i] == hash)
			return true;
	return false;
}

/* ClusterFuzz groups crashes by this line and the two frames above ours. */
static void assert_and_abort(const struct verdict *verdict)
{
	if (verdict->finding.severity == SEVERITY_NOTE)
		return;
	report_print(stderr, verdict);
	/* ASan goes on to print its own report. */
	if (execution.dying)
		return;
	fprintf(stderr, "ASSERTION FAILED: %s\n", verdict->finding.title);
	abort();
}

static void choose_provider(const char *name)
{
	const char *const *names = setting_table[SETTING_PROVIDER].words;

	for (target_provider = 0; strcasecmp(names[target_provider], name) != 0;) {
		if (!names[++target_provider]) {
			fprintf(stderr, "%s: there is no provider '%s'\n", CAMPAIGN_PROVIDER, name);
			exit(2);
		}
	}
}

static void join_campaign(const char *descriptor)
{
	void *shared = mmap(NULL, sizeof(*board), PROT_READ | PROT_WRITE, MAP_SHARED,
			    (int)strtol(descriptor, NULL, 10), 0);

	if (shared != MAP_FAILED)
		board = shared;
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
	execution.on_finding = spool ? spool_finding : assert_and_abort;
	execution.on_death = spool ? bar_and_exit : NULL;
	execution.steer = !getenv(CAMPAIGN_NO_KNOWN);
	known_load();
	if (execution.steer)
		fprintf(stderr, "verbsfuzz: steering past %u known findings; %s=1 turns that off\n",
			known_activate(), CAMPAIGN_NO_KNOWN);
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static bool catching;

	/* Not earlier, because the engine installs its own handlers after initialising us. */
	if (!catching)
		crashes_catch();
	catching = true;
	input = (struct range){ (uintptr_t)data, size };
	if (is_barred())
		return 0;
	program_decode(&program, data, size);
	if (target_provider >= 0 &&
	    settings_get(&program.settings, SETTING_PROVIDER) != (uint64_t)target_provider)
		return 0;
	execute();
	count_situations();
	board->programs++;
	board->calls += execution.step_count;
	board->steered += !!execution.steered;
	return 0;
}
