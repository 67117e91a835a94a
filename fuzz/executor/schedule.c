#include "fuzz/executor/schedule.h"

#include "fuzz/executor/executor.h"
#include "fuzz/executor/order.h"
#include "fuzz/known/known.h"
#include "seam/threads/threads.h"

static struct borrows borrowed[MAX_THREADS];
static void (*run_call)(size_t index);

static bool takes_result_of(const struct call *call, int index)
{
	for_each_argument(i, call->op)
		if (call_reference(call, i) == index)
			return true;
	return false;
}

bool schedule_has_rival(const struct program *program, size_t index)
{
	const struct call *call = &program->calls[index], *next = call + 1;

	return index + 1 < execution.own_calls && next->thread != call->thread &&
	       op_sharing(call->op) && op_sharing(next->op) && !takes_result_of(next, (int)index);
}

static bool would_meet_known(const struct call *call, const struct call *other)
{
	const struct known *known = execution.steer ? known_to_serialise(call, other) : NULL;

	execution.steered = known ?: execution.steered;
	return known;
}

static bool must_wait(const struct call *call, const struct borrows *borrows, unsigned int thread)
{
	return thread == call->thread || takes_result_of(call, thread_call(thread)) ||
	       borrows_conflict(borrows, &borrowed[thread]) ||
	       would_meet_known(call, &execution.program->calls[thread_call(thread)]);
}

/* The oldest in flight for which @call must wait, or of all if that is NULL. -1 if there is none.
 */
static int oldest_in_way(const struct call *call, const struct borrows *borrows)
{
	int oldest = -1;

	for (int thread = 0; threads_in_flight >> thread; thread++)
		if (thread_call(thread) >= 0 &&
		    (oldest < 0 || thread_call(thread) < thread_call(oldest)) &&
		    (!call || must_wait(call, borrows, thread)))
			oldest = thread;
	return oldest;
}

/* The backend remembers only the latest refusal, whoever met it. */
static void keep_declined(void)
{
	struct step *step = &execution.steps[current->index];

	step->declined = seam.backend->declined() ?: step->declined;
}

static void enter_thread(unsigned int thread)
{
	current->resumed = execution.steps[thread_call(thread)].overlapped;
	order_enter(&execution.program->calls[thread_call(thread)]);
}

static void run_in_order(size_t index)
{
	const struct borrows *borrows = &borrowed[execution.program->calls[index].thread];

	order_begin_call(borrows);
	run_call(index);
	order_end_call(borrows, model_object(index));
}

void schedule_call(size_t index, void (*run)(size_t index))
{
	const struct call *call = &execution.program->calls[index];
	struct borrows borrows;
	int thread;

	if (!threads_in_flight && !call->pause.nth && !WITH_TSAN) {
		run(index);
		return;
	}
	do {
		borrows_of(&borrows, call);
		thread = oldest_in_way(call, &borrows);
		if (thread >= 0)
			thread_finish(thread);
	} while (thread >= 0);
	for (thread = 0; threads_in_flight >> thread; thread++)
		if (thread_call(thread) >= 0)
			execution.steps[thread_call(thread)].overlapped = true;
	borrowed[call->thread] = borrows;
	seam.on_stop = keep_declined;
	seam.on_switch = enter_thread;
	run_call = run;
	thread_start(call->thread, run_in_order, index);
}

void schedule_finish(void)
{
	while (threads_in_flight)
		thread_finish(oldest_in_way(NULL, NULL));
	order_join(false);
}
