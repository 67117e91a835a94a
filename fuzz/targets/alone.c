/* A target that runs outside our own campaigns ends at its first finding, as ClusterFuzz wants. */
#include <inttypes.h>
#include <stdlib.h>

#include "fuzz/executor/executor.h"
#include "fuzz/executor/report.h"
#include "fuzz/targets/target.h"

static struct finding deferred; /* if it has a title */

/* Whether memory, or what a device or a descriptor reaches, is no longer what its owner thinks. */
static bool is_memory_error(const struct finding *finding)
{
	return finding->wild ||
	       (finding->impact >= IMPACT_WRONG_OBJECT && finding->check != CHECK_FORK);
}

/*
 * ClusterFuzz takes the last such line as the crash's state. It merges states that are alike,
 * unless they hold a FuzzerHash, and files an assertion as harmless, unless it is told otherwise.
 */
static _Noreturn void assert_and_abort(const struct finding *finding)
{
	if (is_memory_error(finding))
		fputs("FuzzerSecurityIssueHigh\n", stderr);
	fprintf(stderr, "ASSERTION FAILED: %s\n", finding->title);
	fprintf(stderr, "ASSERTION FAILED: FuzzerHash=%016" PRIx64 " %s\n",
		hash_bytes(finding->title, strlen(finding->title)), finding->title);
	/* A sanitizer may report the signal, which is no second finding. */
	execution.on_finding = NULL;
	abort();
}

void alone_take_finding(const struct verdict *verdict)
{
	if (verdict->finding.impact == IMPACT_NONE)
		return;
	report_print(stderr, verdict);
	/* An abort inside UBSan would meet its lock, and the engine would not get to save the
	 * input. */
	if (execution.in_sanitizer)
		deferred = verdict->finding;
	else if (!execution.dying) /* ASan and MSan go on to print reports of their own */
		assert_and_abort(&verdict->finding);
}

void alone_end_run(void)
{
	if (deferred.title[0])
		assert_and_abort(&deferred);
}
