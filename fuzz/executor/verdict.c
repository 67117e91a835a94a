#include "fuzz/executor/verdict.h"

#include "fuzz/executor/executor.h"
#include "fuzz/executor/order.h"
#include "fuzz/known/known.h"

sigjmp_buf verdict_unwind;

static _Noreturn void unwind(void)
{
	if (WITH_TSAN)
		races_collect();
	order_join(true);
	siglongjmp(verdict_unwind, 1);
}

static _Noreturn void steer_away(const struct known *known)
{
	execution.steered = execution.stopped_by = known;
	unwind();
}

/* Runs before the library is entered, and whenever one of its calls into libc has failed. */
static void avoid_known(void)
{
	struct step *step;
	const struct known *known;

	if (current->index < 0)
		return;
	step = &execution.steps[current->index];
	step->failures = current->failures;
	step->faults_fired = current->faults_fired;
	known = execution.steer ? known_to_avoid(step) : NULL;
	if (known)
		steer_away(known);
}

bool step_skip_known(struct step *step)
{
	const struct known *known = execution.steer ? known_to_avoid(step) : NULL;

	execution.steered = known ?: execution.steered;
	return skip_if(step, known, "it would meet a known finding");
}

static bool fault_is_known(void)
{
	struct step step;
	const struct known *known;

	if (!execution.steer || current->index < 0)
		return false;
	step = execution.steps[current->index];
	step.failures = current->failures;
	known = known_to_avoid(&step);
	execution.steered = known ?: execution.steered;
	return known;
}

static void take_failure(void)
{
	if (execution.on_failure)
		execution.on_failure(current->failures);
	avoid_known();
}

static const struct origin *keep_origin(struct origin *copy, const struct origin *origin)
{
	if (!origin)
		return NULL;
	*copy = *origin;
	return copy;
}

/* The list has the latest first. */
static void keep_faults(struct verdict *verdict)
{
	int call = verdict->finding.call;

	verdict->failures = 0;
	for (const struct failure *failure = call < 0 ? NULL : execution.steps[call].failures;
	     failure; failure = failure->earlier) {
		if (!failure->injected)
			continue;
		verdict->first_failure = (struct origin){ .call = call, .stack = failure->stack };
		if (!verdict->failures++)
			verdict->last_failure = verdict->first_failure;
	}
}

static bool any_fault_fired(void)
{
	for (size_t index = 0; index < execution.step_count; index++)
		if (execution.steps[index].faults_fired)
			return true;
	return false;
}

static bool is_recorded(const char *title)
{
	for (size_t i = 0; i < execution.verdict_count; i++)
		if (!strcmp(execution.verdicts[i].finding.title, title))
			return true;
	return false;
}

bool executor_record(const struct finding *finding)
{
	const struct known *known =
		known_explaining(finding, execution.steps, execution.step_count);
	struct verdict *verdict;

	if (execution.steer && known && known_steers(known)) {
		execution.steered = known;
		if (finding->fatal && !finding->passable)
			execution.stopped_by = known;
		execution.spoilt |= finding->check == CHECK_FORK || seam_call_failed(finding->call);
		return false;
	}
	if (is_recorded(finding->title))
		return true;
	/* The last may be the fatal one, so it always gets a place. */
	execution.verdict_count = MIN(execution.verdict_count + 1, MAX_FINDINGS);
	verdict = &execution.verdicts[execution.verdict_count - 1];
	verdict->finding = *finding;
	verdict->finding.subject = NULL;
	verdict->finding.made = keep_origin(&verdict->made, finding->made);
	verdict->finding.released = keep_origin(&verdict->released, finding->released);
	verdict->known = known;
	verdict->rating =
		known ? known->rating :
			(struct rating){ finding->impact,
					 any_fault_fired() ? REACH_FAULT : REACH_ORDINARY };
	keep_faults(verdict);
	if (execution.on_finding)
		execution.on_finding(verdict);
	return true;
}

static void assert_and_unwind(const struct finding *finding)
{
	bool counts = executor_record(finding);

	if (finding->fatal && (counts || !finding->passable))
		unwind();
}

/* Distributions build without assertions, so what lies behind a known one is worth finding. */
static bool assertion_is_known(void)
{
	struct finding *finding =
		FINDING(ASSERTION_FAILS,
			.detail = "an assert() fails; the library goes on as if built with NDEBUG");

	stack_capture(&finding->at);
	finding_complete(finding);
	if (!known_tolerates(finding, execution.steps))
		return false;
	executor_record(finding);
	return true;
}

void verdicts_begin(void)
{
	execution.verdict_count = 0;
	execution.steered = execution.stopped_by = NULL;
	execution.spoilt = false;
	finding_handler = assert_and_unwind;
	seam.on_failure = take_failure;
	seam.withholds_fault = fault_is_known;
	seam.excuses_assertion = assertion_is_known;
	step_on_entry = avoid_known;
}
