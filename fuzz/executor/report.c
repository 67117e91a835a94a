#include "fuzz/executor/report.h"

#include <dlfcn.h>

#include <sanitizer/common_interface_defs.h>

#include "fuzz/known/known.h"
#include "seam/threads/threads.h"

#pragma weak __sanitizer_symbolize_pc

/* A longer program is shown only around the call that matters. */
#define SHOWN_CALLS 40
#define SHOWN_TURNS 16

void frame_describe(uintptr_t pc, char *text, size_t size)
{
	char place[300] = "";
	Dl_info object;

	/* It takes a return address, and steps back from it. */
	if (WITH_TSAN)
		symbolizer_place(pc, place, sizeof(place));
	else if (__sanitizer_symbolize_pc)
		__sanitizer_symbolize_pc(to_pointer(pc + 1), "%s:%l", place, sizeof(place));
	/* addr2line, which the guest has, writes an unknown line so. */
	if (strstr(place, ":?"))
		*strstr(place, ":?") = '\0';
	/* Code that the compiler has merged is of no one line. */
	if (strrchr(place, ':') && !strcmp(strrchr(place, ':'), ":0"))
		*strrchr(place, ':') = '\0';
	if (!strchr(place, '.') && !strcmp(symbol_name(pc), "?") && dladdr(to_pointer(pc), &object))
		snprintf(text, size, "%s+%#tx", basename(object.dli_fname),
			 (char *)to_pointer(pc) - (char *)object.dli_fbase);
	else if (!strchr(place, '.'))
		snprintf(text, size, "%s", symbol_name(pc));
	else
		snprintf(text, size, "%s %s", symbol_name(pc), place + strspn(place, "./"));
}

const char *step_result(const struct step *step)
{
	static const char *const words[] = { [STATUS_UNFINISHED] = "unfinished",
					     [STATUS_SKIPPED] = "skipped",
					     [STATUS_OK] = "ok",
					     [STATUS_FAILED] = "fails" };

	return step->status == STATUS_FAILED && step->error > 0 ? error_name(step->error) :
								  words[step->status];
}

static void stack_print(FILE *out, const struct stack *stack)
{
	char text[400];

	for (unsigned int i = 0; i < stack->depth; i++) {
		frame_describe(stack->frames[i], text, sizeof(text));
		fprintf(out, "      %s\n", text);
	}
}

static void place_print(FILE *out, const char *label, int call, const struct stack *stack)
{
	fprintf(out, "  %s ", label);
	if (call < 0) {
		fputs("at the end\n", out);
	} else {
		fprintf(out, "in call %d", call + 1);
		if (execution.program->calls[call].line)
			fprintf(out, " (line %u)", execution.program->calls[call].line);
		fprintf(out, ", %s\n", execution.program->calls[call].op->name);
	}
	stack_print(out, stack);
}

/* What happened between the start of the call at @index and that of the next. */
static void turns_print(FILE *out, int index)
{
	for (const struct turn *turn = turns; turn < turns + turn_count; turn++)
		if (turn->latest == index && turn->type != TURN_PAUSES)
			fprintf(out, "         # T%u %s call %d\n",
				execution.program->calls[turn->at.call].thread + 1,
				turn->type == TURN_WAITS ? "waits in" : "goes on with",
				turn->at.call + 1);
}

/* The last few are the likeliest to matter. */
static void stops_print(FILE *out)
{
	size_t first = turn_count - MIN(turn_count, SHOWN_TURNS);
	char label[32];

	for (const struct turn *turn = turns + first; turn < turns + turn_count; turn++) {
		snprintf(label, sizeof(label), "T%u %s",
			 execution.program->calls[turn->at.call].thread + 1,
			 turn->type == TURN_WAITS ? "waited" : "paused");
		if (turn->type != TURN_GOES_ON)
			place_print(out, label, turn->at.call, &turn->at.stack);
	}
}

static void calls_print(FILE *out, int marked)
{
	size_t last = marked < 0 ? execution.step_count :
				   MIN(execution.step_count, (size_t)marked + SHOWN_CALLS / 4);
	size_t first = last > SHOWN_CALLS ? last - SHOWN_CALLS : 0;

	if (first)
		fprintf(out, "         # %zu earlier calls\n", first);
	for (size_t index = first; index < last; index++) {
		const struct step *step = &execution.steps[index];

		if (index == execution.own_calls)
			fputs("         # teardown\n", out);
		fprintf(out, "  %c %3zu  ", (int)index == marked ? '>' : ' ', index + 1);
		call_print(out, execution.program, index);
		if (step->status == STATUS_FAILED || step->status == STATUS_SKIPPED)
			fprintf(out, "  # %s", step_result(step));
		fputc('\n', out);
		turns_print(out, (int)index);
	}
	if (last < execution.step_count)
		fprintf(out, "         # %zu later calls\n", execution.step_count - last);
}

void report_print(FILE *out, const struct verdict *verdict)
{
	const struct finding *finding = &verdict->finding;
	bool is_leak = finding->made && !finding->fatal && finding->made->call == finding->call &&
		       !finding->at.depth;

	fprintf(out, "%s [%s]\n  %s\n", finding->title,
		severity_names[severity_of(verdict->rating)], finding->detail);
	if (verdict->known)
		fprintf(out, "  known as %s\n  impact: %s; reach: %s\n", verdict->known->name,
			impact_names[verdict->rating.impact], reach_names[verdict->rating.reach]);
	fputc('\n', out);
	settings_print(out, &execution.program->settings, "         ");
	calls_print(out, finding->call);
	fputc('\n', out);
	if (!is_leak)
		place_print(out, "found", finding->call, &finding->at);
	if (finding->rival.depth) {
		fputs("  the other thread's access\n", out);
		stack_print(out, &finding->rival);
	}
	if (verdict->failures)
		place_print(out, "fault injected", finding->call, &verdict->first_failure.stack);
	if (verdict->failures > 1)
		place_print(out, "last fault injected", finding->call,
			    &verdict->last_failure.stack);
	if (finding->made)
		place_print(out, "made", finding->made->call, &finding->made->stack);
	if (finding->released)
		place_print(out, "released", finding->released->call, &finding->released->stack);
	stops_print(out);
}
