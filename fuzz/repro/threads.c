#include "fuzz/repro/threads.h"

#include <stdlib.h>
#include <string.h>

#include "fuzz/repro/template.h"
#include "seam/threads/threads.h"

/* The two calls of a data race, which need not have overlapped; or -1. */
static int racers[2];
static unsigned int running; /* a bit for each thread that has been started and not finished */

static unsigned int thread_of(size_t index)
{
	return execution.program->calls[index].thread;
}

/* The first of the call at @index from @turn on; NULL if there is none. */
static const struct turn *next_turn(const struct turn *turn, size_t index)
{
	while (turn < turns + turn_count && turn->at.call != (int)index)
		turn++;
	return turn < turns + turn_count ? turn : NULL;
}

bool needs_thread(size_t index)
{
	return next_turn(turns, index) || (int)index == racers[0] || (int)index == racers[1];
}

bool threads_plan(const struct verdict *verdict)
{
	bool is_race = verdict && verdict->finding.kind == FINDING_DATA_RACE && !turn_count;

	running = 0;
	racers[0] = racers[1] = is_race ? verdict->finding.call : -1;
	while (racers[0] >= 0 && thread_of(racers[0]) == thread_of(racers[1]))
		racers[0]--;
	template_has_threads = turn_count || is_race;
	return template_has_threads;
}

void shared_variables_print(FILE *out, size_t end)
{
	unsigned int declared = 0;

	for (size_t index = 0; index < end; index++) {
		enum kind kind = execution.program->calls[index].op->makes;
		char *name;

		if (needs_thread(index) && !(declared & BIT(thread_of(index))))
			fprintf(out, "static struct thread T%u;\n", thread_of(index) + 1);
		declared |= needs_thread(index) ? BIT(thread_of(index)) : 0;
		if (!kind_is_global(kind) || execution.steps[index].status == STATUS_SKIPPED)
			continue;
		name = template_expand("$=", index);
		fprintf(out, "static %s%s;\n", kinds[kind].c_type, name);
		free(name);
	}
	fputc('\n', out);
}

static bool has_fault_in(const char *function)
{
	for (size_t index = 0; index < execution.step_count; index++)
		for (size_t i = 0; i < remembered[index].injected_count; i++)
			if (!strcmp(remembered[index].injected[i].function, function))
				return true;
	return false;
}

void pause_print_in_c(FILE *out, size_t index)
{
	const struct pause *pause = &execution.program->calls[index].pause;
	const char *function = pause_function_name(pause->function);

	if (!pause->nth || !needs_thread(index))
		return;
	if (has_fault_in(function))
		fprintf(out,
			"\t/* It must pause %s its call %u of %s(), which here only fails. */\n",
			pause->before ? "before" : "after", pause->nth, function);
	else
		fprintf(out, "\tpause_at(%s, %s_point, %u);\n", pause->before ? "BEFORE" : "AFTER",
			function, pause->nth);
}

static const char *patience_for(const struct turn *stop)
{
	return stop && stop->type == TURN_WAITS ? "UNTIL_IT_BLOCKS" : "UNTIL_IT_STOPS";
}

void start_print(FILE *out, size_t index)
{
	running |= BIT(thread_of(index));
	fprintf(out, "\tstart_thread(&T%u, call_%zu, %s);\n\n", thread_of(index) + 1, index + 1,
		patience_for(next_turn(turns, index)));
}

static void finish_print(FILE *out, unsigned int thread)
{
	if (running & BIT(thread))
		fprintf(out, "\tfinish_thread(&T%u);\n\n", thread + 1);
	running &= ~BIT(thread);
}

void turns_print_in_c(FILE *out, size_t index, bool is_last)
{
	for (const struct turn *turn = turns; turn < turns + turn_count; turn++) {
		const struct turn *stop = next_turn(turn + 1, turn->at.call);
		unsigned int thread = thread_of(turn->at.call);

		if (turn->latest != (int)index || turn->type != TURN_GOES_ON)
			continue;
		if (stop)
			fprintf(out, "\tlet_run(&T%u, %s);\n\n", thread + 1, patience_for(stop));
		else
			finish_print(out, thread);
	}
	for (unsigned int thread = 0; (is_last || (int)index == racers[1]) && thread < MAX_THREADS;
	     thread++)
		finish_print(out, thread);
}
