#include <string.h>

#include "fuzz/repro/repro.h"
#include "seam/netlink.h"

struct remembered remembered[MAX_STEPS];

/* The library's calls into libc in this step, by function. */
static struct tally {
	const char *function;
	unsigned int calls;
} tallies[MAX_THREADS][32], *latest_of[MAX_THREADS];

static void start_step(size_t index)
{
	memset(&remembered[index], 0, sizeof(remembered[index]));
	memset(tallies[seam_thread()], 0, sizeof(tallies[0]));
}

static void count_call(const char *function)
{
	struct tally *latest = tallies[seam_thread()];

	while (latest->function && strcmp(latest->function, function) != 0)
		latest++;
	latest_of[seam_thread()] = latest;
	latest->function = function;
	latest->calls++;
}

static void remember_fault(const struct fault_point *point)
{
	struct remembered *step = &remembered[current->index];
	const struct tally *latest = latest_of[seam_thread()];
	bool persistent = false;

	if (!point->injected)
		return;
	for (unsigned int i = 0; i < current->fault_count; i++) {
		const struct fault *fault = &current->faults[i];

		persistent |=
			fault->kind == point->kind && fault->persistent && fault->nth <= point->nth;
	}
	for (size_t i = 0; i < step->injected_count; i++)
		if (step->injected[i].function == latest->function && step->injected[i].persistent)
			return;
	if (step->injected_count < MAX_INJECTED)
		step->injected[step->injected_count++] =
			(struct injected){ latest->function, latest->calls, persistent,
					   point->injected };
}

void repro_observe(bool on)
{
	execution.before_step = on ? start_step : NULL;
	execution.on_step = NULL;
	transcribing = on;
	if (on)
		transcripts_clear();
	seam.on_libc_call = on ? count_call : NULL;
	seam.on_fault_point = on ? remember_fault : NULL;
}
