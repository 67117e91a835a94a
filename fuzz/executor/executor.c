#include "fuzz/executor/executor.h"

#include "fuzz/executor/order.h"
#include "fuzz/executor/schedule.h"
#include "fuzz/executor/verdict.h"
#include "fuzz/executor/warm.h"
#include "fuzz/ops/library.h"

#include "seam/state/pool.h"
#include "seam/threads/threads.h"

static unsigned int count_unmodelled(void)
{
	return seam.backend->unmodelled(&(const char *){ NULL });
}

/* Checks the contract, and works out what follows from the arguments alone. */
static bool prepare(struct step *step)
{
	const struct call *call = step->call;

	if (skip_if_short(step, SHORT_OF_CALL, !call->op->run,
			  "the library that was built lacks this call") ||
	    skip_if_short(step, SHORT_OF_CALL, pool_is_low(),
			  "the program has grown too large for the ledgers"))
		return false;
	for_each_argument(i, call->op) {
		unsigned int use = call->op->arguments[i].use;
		const struct object *used;
		const char *objection;

		if (call_reference(call, i) < 0)
			continue;
		used = model_object(call->values[i]);
		objection = model_objection(used, use);
		if (skip_if(step, objection, objection))
			return false;
		step->facts |= used->facts | (used->resource->destroyed ? FACT(ORPHANED) : 0);
		if (used->context)
			step->facts |= used->context->facts & (FACT(DEGRADED) | FACT(ALLOCATORS));
		current->releases |= use & (USE_ENDS | USE_UNIMPORTS);
		if (use & USE_ENDS) {
			current->target = used->resource->kernel;
			unsure_if(step, used->resource->possible_holders);
			if (current->target && current->target->companions)
				step->facts |= FACT(COMPANIONS);
			/* What the library keeps for one twin, it cannot destroy through another.
			 */
			unsure_if(step,
				  step->facts & FACT(COMPANIONS) && used->resource->wrappers > 1);
			invalid_if(step, model_is_held(used),
				   "other objects still use the one that is destroyed");
		}
	}
	/* Most rules about arguments hold by now. pyverbs has its facts only later. */
	if (call->op->areas != AREA_PYTHON && step_skip_known(step))
		return false;
	current->faults = call->faults;
	current->fault_count = call->fault_count;
	current->pause = call->pause;
	current->may_pause =
		call->pause.nth ||
		(seam.on_pause_point && schedule_has_rival(execution.program, current->index));
	return true;
}

static void release_arguments(const struct step *step)
{
	const struct call *call = step->call;

	for_each_argument(i, call->op) {
		unsigned int use = call->op->arguments[i].use;
		const struct resource *resource;

		if (!(use & (USE_ENDS | USE_UNIMPORTS)))
			continue;
		resource = model_object(call->values[i])->resource;
		model_release(model_object(call->values[i]), use);
		/*
		 * Only the original knows the address, and only the twin that destroys the object
		 * knows that the pages are no longer pinned.
		 */
		if (use & USE_ENDS && step->facts & FACT(IMPORTED) && resource->kernel &&
		    resource->kernel->pin_count)
			pages_excuse_fork();
	}
}

/* A call that opens a device lists them all first, and one that names none may concern any. */
static void choose_device(struct step *step)
{
	const struct call *call = step->call;
	int device = settings_devices(&execution.program->settings) > 1 ?
			     call_device(execution.program, call) :
			     0;
	bool concerns_all = device < 0 || call->op->makes == KIND_CONTEXT;

	current->device = MAX(device, 0);
	current->provider = settings_provider(seam.settings, current->device);
	step->providers = BIT(current->provider->id);
	for (unsigned int each = 0; concerns_all && each < settings_devices(seam.settings); each++)
		step->providers |= BIT(settings_provider(seam.settings, each)->id);
	if (removed_devices() & (device < 0 ? ~0U : BIT(device)))
		step->facts |= FACT(DEVICE_REMOVED);
}

static bool is_alone(const struct call *call)
{
	return !(threads_in_flight & ~BIT(call->thread));
}

/* Of calls that overlap, the last to end is checked for all. */
static void check_fork(const struct step *step)
{
	if (step->overlapped ? !library_tracks_fork() : !(step->facts & FACT(FORK_TRACKING)))
		return;
	if (step->overlapped)
		current->name = OVERLAPPING_CALLS;
	pages_check_fork();
}

static void run_step(size_t index)
{
	const struct call *call = &execution.program->calls[index];
	struct step *step = &execution.steps[index];
	unsigned int unmodelled = count_unmodelled();
	const char *declined;

	*step = (struct step){ .call = call, .result = model_declare(index, call->op->makes) };
	step->overlapped = !is_alone(call);
	execution.step_count = index + 1;
	if (execution.before_step)
		execution.before_step(index);
	seam_begin_call((int)index, call->op->name);
	step->facts = library_tracks_fork() ? FACT(FORK_TRACKING) : 0;
	choose_device(step);
	if (prepare(step))
		call->op->run(step);
	step->faults_fired = current->faults_fired;
	for (enum fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++)
		step->points[kind] = MIN(current->points[kind], UINT8_MAX);
	step->new_pages = current->new_pages;
	step->fault_impossible = current->fault_impossible;
	step->exhausted = current->exhausted;
	step->paused = current->paused;
	if (WITH_TSAN)
		races_collect();
	declined = seam.backend->declined() ?: step->declined;
	if (step->status != STATUS_SKIPPED) {
		step_judge(step, count_unmodelled() != unmodelled, declined);
		if (step->status == STATUS_OK)
			release_arguments(step);
		/* librdmacm holds the wrappers of what it makes. */
		objects_check_unclaimed(
			call->op->areas == AREA_CM ||
			(step->status == STATUS_OK && call->op->makes == KIND_CONTEXT));
		if (is_alone(call))
			check_fork(step);
	}
	execution.machine_differs |= step->status == STATUS_SKIPPED || step->lack;
	if (step->shortfall && !execution.shortfalls[step->shortfall])
		execution.shortfalls[step->shortfall] = step->lack ?: step->reason;
	seam_end_call(step->status == STATUS_FAILED);
	if (execution.on_step)
		execution.on_step(index);
}

/* The op that can release @held now; NULL if it must wait for others. */
static const struct op *releaser_of(const struct object *held)
{
	const struct resource *resource = held->resource;
	bool leaves_to_twin =
		held->facts & FACT(IMPORTED) && resource->wrappers > 1 && resource->kernel;

	if (resource->destroyed || leaves_to_twin)
		return model_objection(held, USE_UNIMPORTS) ? NULL : kind_unimporter(held->kind);
	return model_is_held(held) || resource->possible_holders ||
			       model_objection(held, USE_ENDS) ?
		       NULL :
		       kind_destroyer(held->kind);
}

static void append_step(const struct op *op, size_t argument)
{
	struct program *program = execution.program;

	call_init(&program->calls[program->count], op);
	if (op->arguments[0].type)
		call_set(&program->calls[program->count], 0, argument);
	run_step(program->count++);
}

static void collect_garbage(void)
{
	static const struct op *collector;

	collector = collector ?: op_by_name(execution.embedding->collector);
	append_step(collector, 0);
}

/* The newest object that has a checker gets it, whether or not the program asks. */
static void run_checkers(void)
{
	for (size_t index = execution.own_calls; index--;) {
		const struct object *held = model_object(index);
		const struct op *op = held && held->alive ? kind_checker(held->kind) : NULL;

		if (op && (seam.backend->is_real ||
			   op_suits(op, settings_provider(seam.settings, held->device)))) {
			append_step(op, index);
			return;
		}
	}
}

/* Releases what is left, newest first. False if something cannot be released. */
static bool tear_down(void)
{
	bool waiting = true, moved = true;

	while (waiting && moved) {
		waiting = moved = false;
		for (size_t index = execution.own_calls; index--;) {
			struct object *held = model_object(index);
			const struct op *op;

			if (!held || !held->alive || !kind_destroyer(held->kind))
				continue;
			op = releaser_of(held);
			if (!op) {
				waiting = true;
				continue;
			}
			if (execution.embedding && execution.embedding->has_garbage())
				collect_garbage();
			if (kinds[held->kind].is_gone && kinds[held->kind].is_gone(held))
				model_release(held, USE_ENDS);
			else
				append_step(op, index);
			if (held->alive)
				return false;
			moved = true;
		}
	}
	return !waiting;
}

static bool has_finding(void)
{
	for (size_t i = 0; i < execution.verdict_count; i++)
		if (execution.verdicts[i].finding.impact != IMPACT_NONE)
			return true;
	return false;
}

static void run_program(void)
{
	execution.step_count = execution.restored_calls = warm_start();
	for (size_t index = execution.restored_calls; index < execution.own_calls; index++) {
		schedule_call(index, run_step);
		warm_note_step(index);
	}
	schedule_finish();
	run_checkers();
	if (!tear_down())
		return;
	if (execution.embedding && program_python_calls(execution.program)) {
		collect_garbage();
		if (execution.embedding->has_excuse())
			return;
	}
	library_drop_devices();
	seam_check_leaks();
	/* What has already gone wrong would only show again. */
	if (library_tracks_fork() && !has_finding() && !execution.spoilt)
		fork_audit(library_protect);
	execution.checked_for_leaks = true;
}

static bool wants_fork_tracking(const struct program *program)
{
	bool wants = program->settings.given[SETTING_FORK_SAFE] ||
		     program->settings.given[SETTING_IBV_FORK_SAFE];

	for (size_t index = 0; index < program->count; index++)
		wants |= !strcmp(program->calls[index].op->name, "ibv_fork_init");
	return wants && !settings_get(&program->settings, SETTING_COPY_ON_FORK);
}

/* A real machine stays as it is, whatever the program asks for. */
static const struct settings *effective_settings(void)
{
	static struct settings settings;

	if (!execution.backend->is_real)
		return &execution.program->settings;
	settings = execution.program->settings;
	execution.machine_differs =
		settings_shape_machine(&settings) || execution.backend->host->cuda_for_heap;
	settings_take_machine(&settings, execution.backend->machine);
	if (settings_get(&settings, SETTING_COPY_ON_FORK) && wants_fork_tracking(execution.program))
		execution.shortfalls[SHORT_OF_CALL] =
			"this kernel reports copy-on-fork, so fork tracking is off";
	return &settings;
}

void execute(void)
{
	const char *first;

	execution.own_calls = execution.program->count;
	execution.step_count = 0;
	execution.checked_for_leaks = false;
	memset(execution.shortfalls, 0, sizeof(execution.shortfalls));
	execution.frame = __builtin_frame_address(0);
	verdicts_begin();
	seam_begin(execution.backend, effective_settings());
	if (!sigsetjmp(verdict_unwind, 0))
		run_program();
	execution.cut_short = current->in_library || threads_in_flight;
	threads_abandon(execution.frame);
	if (execution.embedding && !execution.embedding->reset(execution.cut_short))
		execution.needs_restart = execution.broken = true;
	/* The backend's text goes with the program's state. */
	execution.unmodelled = seam.backend->unmodelled(&first);
	if (execution.unmodelled)
		snprintf(execution.first_unmodelled, sizeof(execution.first_unmodelled), "%s",
			 first);
	seam_end();
}
