/* TSan's reports, as findings. One that intended-races.txt lists is a note. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/executor/executor.h"
#include "fuzz/executor/order.h"
#include "seam/state/library.h"

#define MAX_RACES 8 /* in one call */

__asm__(".pushsection .rodata\nintended_races:\n.incbin \"" INTENDED_RACES
	"\"\n.byte 0\n.popsection");
extern const char intended_races[];

struct access {
	struct stack stack;
	void *address;
	int writes, size;
};

static struct race {
	struct access now, earlier;
} races[MAX_RACES];
static size_t race_count;

#if WITH_TSAN
const char *tsan_options(void) __asm__("__tsan_default_options");
/* __tsan::OnReport(), which returns whether to print nothing. */
bool on_tsan_report(void *report,
		    bool suppressed) __asm__("_ZN6__tsan8OnReportEPKNS_10ReportDescEb");
int tsan_access(void *report, unsigned long index, int *thread, void **address, int *size,
		int *writes, int *atomic, void **frames,
		unsigned long count) __asm__("__tsan_get_report_mop");

/* The ledger of locks has its own checks, and a program may end with locks held. */
const char *tsan_options(void)
{
	return "ignore_interceptors_accesses=1:report_mutex_bugs=0:report_destroy_locked=0:"
	       "detect_deadlocks=0:report_signal_unsafe=0:report_thread_leaks=0:symbolize=0:"
	       "suppress_equal_addresses=0:allocator_may_return_null=1:atexit_sleep_ms=0";
}

extern char counters[] __asm__("__start___sancov_cntrs"), counters_end[] __asm__(
								  "__stop___sancov_cntrs");
void tsan_excuse(const char *file, int line, const void *start, size_t size,
		 const char *why) __asm__("AnnotateBenignRaceSized");

__attribute__((constructor)) static void excuse_what_fibers_share(void)
{
	tsan_excuse(__FILE__, __LINE__, &errno, sizeof(errno), "errno");
	tsan_excuse(__FILE__, __LINE__, counters, (uintptr_t)counters_end - (uintptr_t)counters,
		    "coverage");
}

static void read_access(void *report, unsigned long index, struct access *access)
{
	void *frames[2 * STACK_DEPTH] = {};
	int thread, atomic;

	tsan_access(report, index, &thread, &access->address, &access->size, &access->writes,
		    &atomic, frames, ARRAY_SIZE(frames));
	access->stack.depth = 0;
	for (size_t i = 0; i < ARRAY_SIZE(frames) && access->stack.depth < STACK_DEPTH; i++)
		if (library_holds((uintptr_t)frames[i]))
			access->stack.frames[access->stack.depth++] = (uintptr_t)frames[i];
}

/* TSan holds its locks, so the finding must wait. */
bool on_tsan_report(void *report, bool suppressed)
{
	if (suppressed || race_count == MAX_RACES || !seam.backend)
		return true;
	read_access(report, 0, &races[race_count].now);
	read_access(report, 1, &races[race_count].earlier);
	/* Many queues may share a doorbell, which takes each write as it comes. */
	race_count += !is_device_address(races[race_count].now.address);
	return true;
}
#endif

static bool is_under(const struct access *access, const char *text)
{
	bool innermost = *text == '=';
	size_t length = strcspn(text, ":");
	const char *pattern = strndupa(text, length);

	if (text[length] && strtol(text + length + 1, NULL, 10) != access->size)
		return false;
	for (unsigned int i = 0; i < MIN(access->stack.depth, innermost ? 1U : STACK_DEPTH); i++)
		if (!fnmatch(pattern + innermost, symbol_name(access->stack.frames[i]),
			     FNM_EXTMATCH))
			return true;
	return false;
}

/* Gives the @reason if it is. */
static bool is_intended(const struct race *race, char reason[static 300])
{
	char one[300], other[300];

	for (const char *line = intended_races; line; line = strchr(line + 1, '\n')) {
		if (line[strspn(line, "\n")] == '#' && sscanf(line, " # %299[^\n]", reason) == 1)
			continue;
		if (sscanf(line, "%299s %299s", one, other) == 2 &&
		    ((is_under(&race->now, one) && is_under(&race->earlier, other)) ||
		     (is_under(&race->now, other) && is_under(&race->earlier, one))))
			return true;
	}
	return false;
}

/* The writer, so that the title is the same whichever came first. */
static const char *culprit_of(const struct race *race)
{
	const char *now = stack_culprit(&race->now.stack),
		   *earlier = stack_culprit(&race->earlier.stack);

	if (!now || !earlier)
		return now ?: earlier;
	if (race->now.writes != race->earlier.writes)
		return race->now.writes ? now : earlier;
	return strcmp(now, earlier) < 0 ? now : earlier;
}

void races_collect(void)
{
	for (; race_count; race_count--) {
		const struct race *race = &races[race_count - 1];
		struct finding *finding =
			FINDING(DATA_RACE, .function = culprit_of(race), .at = race->now.stack,
				.rival = race->earlier.stack);
		char reason[300] = "";

		snprintf(
			finding->detail, sizeof(finding->detail),
			"ThreadSanitizer: nothing orders this %s of %d bytes after another thread's %s",
			race->now.writes ? "write" : "read", race->now.size,
			race->earlier.writes ? "write" : "read");
		if (is_intended(race, reason)) {
			finding->kind = FINDING_INTENDED_RACE;
			snprintf(finding->detail, sizeof(finding->detail), "%s", reason);
		}
		finding_complete(finding);
		/* It reports each pair of stacks once in a process. */
		if (executor_record(finding) && finding->kind == FINDING_DATA_RACE)
			execution.needs_restart = true;
	}
}
