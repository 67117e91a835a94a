/* Shrinks a program while it goes on giving the same finding. */
#include "fuzz/executor/executor.h"
#include "fuzz/program/contract.h"

static struct program candidate;
static struct program *best;
static const char *wanted_title, *wanted_known;

/* Keeps the candidate if it still gives the finding, and starts the next from the best. */
static bool keep_if_same(void)
{
	bool same;

	program_repair(&candidate);
	same = program_gives(&candidate, wanted_title, wanted_known);
	if (same)
		program_copy(best, &candidate);
	program_copy(&candidate, best);
	return same;
}

static bool drop_calls(void)
{
	static bool marked[MAX_STEPS];
	bool shrunk = false;

	for (size_t run = power_of_two_above(best->count) / 2 ?: 1; run; run /= 2) {
		for (size_t end = best->count; end; end = MIN(end - MIN(run, end), best->count)) {
			for (size_t index = 0; index < best->count; index++)
				marked[index] = index < end && index + run >= end;
			program_remove(&candidate, marked);
			shrunk |= keep_if_same();
		}
	}
	return shrunk;
}

static bool drop_settings(void)
{
	bool shrunk = false;

	for (enum setting_id id = 0; id < SETTING_COUNT; id++) {
		if (best->settings.given[id]) {
			candidate.settings.given[id] = false;
			shrunk |= keep_if_same();
		}
	}
	return shrunk;
}

static bool simplify_faults(size_t index)
{
	struct call *call = &candidate.calls[index];

	for (unsigned int i = 0; i < call->fault_count; i++) {
		call->faults[i] = call->faults[--call->fault_count];
		if (keep_if_same())
			return true;
		if (call->faults[i].persistent) {
			call->faults[i].persistent = false;
			if (keep_if_same())
				return true;
		}
		if (call->faults[i].error) {
			call->faults[i].error = 0;
			if (keep_if_same())
				return true;
		}
	}
	return false;
}

static bool simplify_argument(size_t index, unsigned int i)
{
	struct call *call = &candidate.calls[index];
	const struct argument *argument = &call->op->arguments[i];

	if (!call_has(call, i))
		return false;
	if (argument->type != ARGUMENT_OBJECT || argument->use & USE_OPTIONAL) {
		call->given &= ~BIT(i);
		if (keep_if_same())
			return true;
	}
	for (uint64_t bits = argument->type == ARGUMENT_FLAGS ? call->values[i] : 0; bits;
	     bits &= bits - 1) {
		call->values[i] &= ~(bits & -bits);
		if (keep_if_same())
			return true;
	}
	/* Using the first object of a kind often frees the later ones to go. */
	for (int earlier = 0; earlier < call_reference(call, i); earlier++) {
		if (candidate.calls[earlier].op->makes == argument->kind) {
			call->values[i] = earlier;
			return keep_if_same();
		}
	}
	return false;
}

/* Any change may drop calls that it made illegal, so each one ends the work on its call. */
static bool simplify_call(size_t index)
{
	struct call *call = &candidate.calls[index];

	if (call->expectation == EXPECT_ANY) {
		call->expectation = EXPECT_NOTHING;
		if (keep_if_same())
			return true;
	}
	if (call->pause.nth) {
		call->pause.nth = 0;
		if (keep_if_same())
			return true;
	}
	for (unsigned int thread = 0; thread < best->calls[index].thread; thread++) {
		call->thread = thread;
		if (keep_if_same())
			return true;
	}
	for_each_argument(i, call->op)
		if (simplify_argument(index, i))
			return true;
	return simplify_faults(index);
}

/* So that the first call's thread is T1, the next one T2, and so on. */
static void renumber_threads(void)
{
	unsigned int numbers[MAX_THREADS] = {}, count = 0;

	for (struct call *call = candidate.calls; call < &candidate.calls[candidate.count];
	     call++) {
		numbers[call->thread] = numbers[call->thread] ?: ++count;
		call->thread = numbers[call->thread] - 1;
	}
	keep_if_same();
}

bool minimize(const char *title, const char *known)
{
	bool shrunk, fires;

	best = execution.program;
	wanted_title = title;
	wanted_known = known;
	program_copy(&candidate, best);
	for (shrunk = fires = keep_if_same(); shrunk;) {
		shrunk = drop_calls();
		shrunk |= drop_settings();
		if (program_has_threads(best))
			renumber_threads();
		for (size_t index = 0; index < best->count; index++)
			while (index < best->count && simplify_call(index))
				shrunk = true;
	}
	return fires;
}
