/* The requests that carry a program. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/executor/report.h"
#include "fuzz/executor/schedule.h"

#include "fuzz/repro/repro.h"
#include "fuzz/runner/runner.h"

#define LIMIT_SECONDS 20

static json_object *pending; /* the reply of the run that is under way */
static json_object *trace, *points;
static bool only_completions;

static bool parse(json_object *request, json_object *reply)
{
	struct parse_error error;
	json_object *details;
	bool loaded = true;
	size_t size;
	void *data = json_to_bytes(json_get(request, "data"), &size);

	if (json_flag(request, "text"))
		loaded = program_parse(execution.program, data, size, &error);
	else
		program_decode(execution.program, data, size);
	free(data);
	if (loaded)
		return true;
	details = json_put(reply, "error", json_object_new_object());
	json_put_number(details, "line", error.line);
	json_put_number(details, "column", error.column);
	json_put_text(details, "message", error.message);
	json_put_text(details, "source", error.source);
	return false;
}

/* For running. The command may have another runner that can. */
static bool load(json_object *request, json_object *reply)
{
	if (!parse(request, reply))
		return false;
	if (!json_flag(request, "may_use_python") || execution.embedding ||
	    !program_python_calls(execution.program))
		return true;
	json_put_flag(reply, "needs_python", true);
	return false;
}

/* A sweep's program is not the user's text, so its lines would mislead. */
static void add_fault(json_object *request)
{
	struct program *program = execution.program;
	struct call *call =
		&program->calls[MIN((size_t)json_number(request, "fault_call"), program->count)];
	struct pause pause;

	for (size_t index = 0; index < program->count; index++)
		program->calls[index].line = 0;
	if (pause_parse(&pause, json_text(request, "fault"), &(struct parse_error){}))
		call->pause = pause;
	else if (call->fault_count < MAX_FAULTS &&
		 fault_parse(&call->faults[call->fault_count], json_text(request, "fault"),
			     &(struct parse_error){}))
		call->fault_count++;
}

/* Objects go by the number of the call that makes them. */
static void describe_objects(json_object *entry, const struct call *call)
{
	json_object *uses = json_put_array(entry, "uses");

	json_put_text(entry, "op", call->op->name);
	json_put_text(entry, "makes", kinds[call->op->makes].noun);
	for_each_argument(i, call->op) {
		if (call_reference(call, i) < 0)
			continue;
		json_append(uses, json_object_new_int(call_reference(call, i) + 1));
		if (call->op->arguments[i].use & (USE_ENDS | USE_UNIMPORTS))
			json_put_number(entry, "releases", call_reference(call, i) + 1);
	}
}

/* A call's entry is started by whatever happens first in it. */
static json_object *trace_entry(int index)
{
	json_object *entry;

	if ((size_t)index < json_count(trace))
		return json_at(trace, index);
	entry = json_append_object(trace);
	json_put_number(entry, "call", index + 1);
	call_print(capture_begin(), execution.program, index);
	json_put(entry, "text", capture_end());
	json_put_number(entry, "thread", execution.program->calls[index].thread + 1);
	json_put_flag(entry, "teardown", (size_t)index >= execution.own_calls);
	json_put_text(entry, "result", "unfinished");
	json_put_array(entry, "events");
	describe_objects(entry, &execution.program->calls[index]);
	return entry;
}

static void trace_event(const char *line)
{
	if (current->index >= 0 && (!only_completions || strstr(line, "completion:") == line))
		json_append_text(json_get(trace_entry(current->index), "events"), line);
}

static void trace_step(size_t index)
{
	json_put_text(trace_entry((int)index), "result", step_result(&execution.steps[index]));
	if (execution.step_count > index + 1)
		json_put_number(trace_entry((int)index), "until", (long long)execution.step_count);
	if (seam.backend && seam.backend->unmodelled(&(const char *){ NULL }))
		json_put_flag(trace_entry((int)index), "after_refusal", true);
	if (execution.steps[index].exhausted)
		json_put_flag(trace_entry((int)index), "exhausted", true);
}

static void add_point(const struct fault *fault)
{
	json_object *point = json_append_object(points);

	json_put_number(point, "call", current->index);
	fault_print(capture_begin(), fault);
	json_put(point, "fault", capture_end());
}

/* Each errno once, and the most usual one from then on. */
static void list_point(const struct fault_point *point)
{
	struct fault fault = { .kind = point->kind, .nth = point->nth };

	if (point->injected || point->nth > MAX_FAULT_NTH || current->fault_count == MAX_FAULTS)
		return;
	for (const int *error = point->errors; *error; error++) {
		fault.error = *error;
		add_point(&fault);
	}
	fault.error = 0;
	fault.persistent = true;
	add_point(&fault);
}

static void list_pause(const struct pause *pause)
{
	json_object *point;

	if (!schedule_has_rival(execution.program, current->index))
		return;
	point = json_append_object(points);
	json_put_number(point, "call", current->index);
	pause_print(capture_begin(), pause);
	json_put(point, "fault", capture_end());
}

/* The program with its teardown written out, and no result that a further fault could falsify. */
static json_object *sweepable_program(void)
{
	struct program *program = execution.program;

	program->count = MIN(program->count, MAX_CALLS);
	for (size_t index = 0; index < program->count; index++) {
		bool succeeded =
			index < execution.step_count && execution.steps[index].status == STATUS_OK;

		/* Later calls may keep the contract only because this one is in doubt. */
		if (program->calls[index].expectation != EXPECT_ANY)
			program->calls[index].expectation = succeeded ? EXPECT_NOTHING : EXPECT_ANY;
	}
	program_print(capture_begin(), program);
	return capture_end();
}

static void finish_run(void)
{
	crashes_limit_time(0);
	for (size_t index = 0; trace && index < execution.step_count; index++)
		if (index + 1 == execution.step_count ||
		    execution.steps[index].status == STATUS_UNFINISHED)
			trace_step(index);
	describe_outcome(pending);
	if (points)
		json_put(pending, "sweepable", sweepable_program());
}

static void reply_before_death(void)
{
	finish_run();
	json_put_flag(pending, "dying", true);
	runner_reply(pending);
}

void serve_run(json_object *request, json_object *reply)
{
	runner_steer(json_flag(request, "steer"));
	if (!load(request, reply))
		return;
	if (json_text(request, "fault"))
		add_fault(request);
	mirror_machine(json_get(request, "machine"));
	pending = reply;
	only_completions = json_flag(request, "only_completions");
	trace = json_flag(request, "trace") ? json_put_array(reply, "trace") : NULL;
	points = json_flag(request, "points") ? json_put_array(reply, "points") : NULL;
	seam.on_trace = trace ? trace_event : NULL;
	seam.on_fault_point = points ? list_point : NULL;
	seam.on_pause_point = points ? list_pause : NULL;
	execution.on_step = trace ? trace_step : NULL;
	execution.on_death = reply_before_death;
	crashes_limit_time(LIMIT_SECONDS);
	execute();
	finish_run();
}

static const char *wanted_title;

/* Of the finding that was asked for, or else of the last. */
static void finish_repro(void)
{
	const struct verdict *chosen = NULL;

	crashes_limit_time(0);
	repro_observe(false);
	for (size_t i = 0; i < execution.verdict_count; i++)
		if (execution.verdicts[i].finding.impact != IMPACT_NONE &&
		    !(chosen && wanted_title && !strcmp(chosen->finding.title, wanted_title)))
			chosen = &execution.verdicts[i];
	json_put_text(pending, "title", chosen ? chosen->finding.title : NULL);
	describe_shortfalls(pending);
	json_put_text(pending, "language",
		      program_python_calls(execution.program) ? "python" : "c");
	(program_python_calls(execution.program) ? script_print : repro_print)(capture_begin(),
									       chosen);
	json_put(pending, "source", capture_end());
	if (execution.dying) {
		json_put_flag(pending, "dying", true);
		runner_reply(pending);
	}
}

void serve_repro(json_object *request, json_object *reply)
{
	runner_steer(false);
	if (!load(request, reply))
		return;
	pending = reply;
	wanted_title = json_text(request, "title");
	seam.on_trace = NULL;
	seam.on_pause_point = NULL;
	execution.on_death = finish_repro;
	repro_observe(true);
	crashes_limit_time(LIMIT_SECONDS);
	execute();
	finish_repro();
}

static void describe_forms(json_object *reply)
{
	static uint8_t bytes[MAX_BINARY_BYTES];

	program_print(capture_begin(), execution.program);
	json_put(reply, "program", capture_end());
	json_put(reply, "binary",
		 json_from_bytes(bytes, program_encode(execution.program, bytes, sizeof(bytes))));
	json_put_number(reply, "calls", (long long)execution.program->count);
}

void serve_convert(json_object *request, json_object *reply)
{
	if (parse(request, reply))
		describe_forms(reply);
}

void serve_minimize(json_object *request, json_object *reply)
{
	runner_steer(json_flag(request, "steer"));
	if (!load(request, reply))
		return;
	json_put_flag(reply, "fires",
		      minimize(json_text(request, "title"), json_text(request, "known")));
	describe_forms(reply);
}

static json_object *needs;

static void add_need(const char *need)
{
	json_append_text(needs, need);
}

enum reach describe_needs(json_object *entry, const char *title, const char *known)
{
	needs = json_put_array(entry, "needs");
	return rate(title, known, add_need);
}

/* The reply has no "reach" if the program does not give the finding. */
void serve_rate(json_object *request, json_object *reply)
{
	enum reach reach;

	runner_steer(json_flag(request, "steer"));
	if (!load(request, reply))
		return;
	reach = describe_needs(reply, json_text(request, "title"), NULL);
	if (reach != REACH_COUNT)
		json_put_rating(
			reply, (struct rating){
				       finding_kinds[finding_kind_named(json_text(request, "kind"))]
					       .impact,
				       reach });
}
