/* The outcome of the latest execution, as JSON. docs/command.md lists the members. */
#include "fuzz/executor/report.h"
#include "fuzz/known/known.h"
#include "fuzz/runner/runner.h"
#include "seam/threads/threads.h"

static void describe_call(json_object *object, int index)
{
	const struct call *call = index < 0 ? NULL : &execution.program->calls[index];

	json_put(object, "call", call ? json_object_new_int(index + 1) : NULL);
	json_put(object, "line", call && call->line ? json_object_new_int64(call->line) : NULL);
	json_put_text(object, "op", call ? call->op->name : NULL);
}

static void describe_origin(json_object *place, const struct origin *origin)
{
	json_object *frames;
	char text[400];

	describe_call(place, origin->call);
	frames = json_put_array(place, "stack");
	for (unsigned int i = 0; i < origin->stack.depth; i++) {
		frame_describe(origin->stack.frames[i], text, sizeof(text));
		json_append_text(frames, text);
	}
}

static void describe_place(json_object *finding, const char *key, const struct origin *origin)
{
	if (origin)
		describe_origin(json_put(finding, key, json_object_new_object()), origin);
}

static void describe_turns(json_object *list)
{
	static const char *const words[] = { "pauses", "waits", "goes on" };

	for (const struct turn *turn = turns; turn < turns + turn_count; turn++) {
		json_object *entry = json_append_object(list);

		json_put_number(entry, "thread",
				execution.program->calls[turn->at.call].thread + 1);
		json_put_text(entry, "does", words[turn->type]);
		json_put_number(entry, "after_call", turn->latest + 1);
		describe_origin(entry, &turn->at);
	}
}

static void describe_verdict(json_object *entry, const struct verdict *verdict)
{
	const struct finding *finding = &verdict->finding;

	json_put_text(entry, "title", finding->title);
	json_put_kind(entry, finding->kind, REACH_ORDINARY);
	if (finding->impact != IMPACT_NONE)
		json_put_rating(entry, verdict->rating);
	json_put_text(entry, "function", finding->function);
	json_put_text(entry, "detail", finding->detail);
	json_put_text(entry, "known", verdict->known ? verdict->known->name : NULL);
	if (WITH_MSAN || WITH_TSAN)
		json_put_text(entry, "sanitizer", WITH_MSAN ? "memory" : "thread");
	describe_call(entry, finding->call);
	if (finding->impact == IMPACT_NONE)
		return;
	describe_place(entry, "found",
		       &(struct origin){ .call = finding->call, .stack = finding->at });
	describe_place(entry, "fault", verdict->failures ? &verdict->first_failure : NULL);
	describe_place(entry, "last_fault", verdict->failures > 1 ? &verdict->last_failure : NULL);
	describe_place(entry, "made", finding->made);
	describe_place(entry, "released", finding->released);
	if (finding->rival.depth)
		describe_place(entry, "rival",
			       &(struct origin){ .call = -1, .stack = finding->rival });
	if (turn_count)
		describe_turns(json_put_array(entry, "turns"));
	report_print(capture_begin(), verdict);
	json_put(entry, "report", capture_end());
}

static void describe_steps(json_object *reply)
{
	json_object *skipped = json_put_array(reply, "skipped"),
		    *idle = json_put_array(reply, "idle_faults"),
		    *idle_pauses = json_put_array(reply, "idle_pauses");

	for (size_t index = 0; index < execution.step_count; index++) {
		const struct step *step = &execution.steps[index];
		json_object *entry;

		if (step->status == STATUS_SKIPPED || step->lack) {
			entry = json_append_object(skipped);
			describe_call(entry, (int)index);
			json_put_text(entry, "reason", step->lack ?: step->reason);
			continue;
		}
		if (step->call->pause.nth && !step->paused && step->status != STATUS_UNFINISHED) {
			entry = json_append_object(idle_pauses);
			describe_call(entry, (int)index);
			pause_print(capture_begin(), &step->call->pause);
			json_put(entry, "pause", capture_end());
		}
		for (unsigned int i = 0;
		     i < step->call->fault_count && step->status != STATUS_UNFINISHED; i++) {
			if (step->faults_fired & BIT(i))
				continue;
			entry = json_append_object(idle);
			describe_call(entry, (int)index);
			fault_print(capture_begin(), &step->call->faults[i]);
			json_put(entry, "fault", capture_end());
			json_put_flag(entry, "impossible", step->fault_impossible);
		}
	}
}

json_object *describe_program(void)
{
	size_t count = execution.program->count;

	execution.program->count = execution.own_calls;
	program_print(capture_begin(), execution.program);
	execution.program->count = count;
	return capture_end();
}

void describe_shortfalls(json_object *reply)
{
	json_put_text(reply, "limited", execution.shortfalls[SHORT_OF_CALL]);
	json_put_text(reply, "untested", execution.shortfalls[SHORT_OF_LIBRARY]);
}

void describe_outcome(json_object *reply)
{
	json_object *findings = json_put_array(reply, "findings"),
		    *notes = json_put_array(reply, "notes");

	for (size_t i = 0; i < execution.verdict_count; i++) {
		const struct verdict *verdict = &execution.verdicts[i];

		describe_verdict(json_append_object(
					 verdict->finding.impact == IMPACT_NONE ? notes : findings),
				 verdict);
	}
	if (json_count(findings))
		json_put(reply, "program", describe_program());
	json_put_text(reply, "backend", execution.backend->name);
	json_put_text(reply, "provider", settings_provider(&execution.program->settings, 0)->name);
	json_put_number(reply, "calls", (long long)execution.step_count);
	describe_steps(reply);
	if (execution.backend->is_real)
		json_put_flag(reply, "settings_ignored",
			      settings_shape_machine(&execution.program->settings));
	describe_shortfalls(reply);
	json_put_flag(reply, "checked_for_leaks", execution.checked_for_leaks);
	json_put_text(reply, "steered", execution.steered ? execution.steered->name : NULL);
	json_put_number(reply, "unmodelled", execution.unmodelled);
	json_put_text(reply, "first_unmodelled",
		      execution.unmodelled ? execution.first_unmodelled : NULL);
}
