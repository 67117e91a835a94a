#include "fuzz/executor/executor.h"

#include <setjmp.h>

#include "fuzz/executor/warm.h"
#include "fuzz/known/known.h"
#include "fuzz/ops/library.h"

#include "seam/state/pool.h"

static sigjmp_buf unwind;

static _Noreturn void steer_away(const struct known *known)
{
	execution.steered = known;
	siglongjmp(unwind, 1);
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

static void keep_fault(struct verdict *verdict)
{
	int call = verdict->finding.call;

	verdict->failed = false;
	for (const struct failure *failure = call < 0 ? NULL : execution.steps[call].failures;
	     failure; failure = failure->earlier) {
		if (failure->injected) {
			verdict->failed = true;
			verdict->failure = (struct origin){ .call = call, .stack = failure->stack };
		}
	}
}

static bool is_recorded(const char *title)
{
	for (size_t i = 0; i < execution.verdict_count; i++)
		if (!strcmp(execution.verdicts[i].finding.title, title))
			return true;
	return false;
}

void executor_record(const struct finding *finding)
{
	const struct known *known =
		known_explaining(finding, execution.steps, execution.step_count);
	struct verdict *verdict;

	if (execution.steer && known && known_steers(known)) {
		execution.steered = known;
		return;
	}
	if (is_recorded(finding->title))
		return;
	/* The last may be the fatal one, so it always gets a place. */
	execution.verdict_count = MIN(execution.verdict_count + 1, MAX_FINDINGS);
	verdict = &execution.verdicts[execution.verdict_count - 1];
	verdict->finding = *finding;
	verdict->finding.subject = NULL;
	verdict->finding.made = keep_origin(&verdict->made, finding->made);
	verdict->finding.released = keep_origin(&verdict->released, finding->released);
	verdict->known = known;
	keep_fault(verdict);
	if (execution.on_finding)
		execution.on_finding(verdict);
}

static void assert_and_unwind(const struct finding *finding)
{
	executor_record(finding);
	if (finding->fatal)
		siglongjmp(unwind, 1);
}

static unsigned int count_unmodelled(void)
{
	return seam.backend->unmodelled(&execution.first_unmodelled);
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
			invalid_if(step, model_is_held(used),
				   "other objects still use the one that is destroyed");
		}
	}
	current->faults = call->faults;
	current->fault_count = call->fault_count;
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
		/* Only the original knows the address, and it went while the pages were still
		 * pinned. */
		if (use & USE_ENDS && step->facts & FACT(IMPORTED) && !resource->original->alive &&
		    resource->kernel && resource->kernel->pin_count)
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

static void run_step(size_t index)
{
	const struct call *call = &execution.program->calls[index];
	struct step *step = &execution.steps[index];
	unsigned int unmodelled = count_unmodelled();
	const char *declined;

	*step = (struct step){ .call = call, .result = model_declare(index, call->op->makes) };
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
	step->exhausted = current->exhausted;
	declined = seam.backend->declined();
	if (step->status != STATUS_SKIPPED) {
		step_judge(step, count_unmodelled() != unmodelled, declined);
		if (step->status == STATUS_OK)
			release_arguments(step);
		objects_check_unclaimed(step->status == STATUS_OK &&
					call->op->makes == KIND_CONTEXT);
		if (step->facts & FACT(FORK_TRACKING))
			pages_check_fork();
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

/* The newest object that has a checker gets it, whether or not the program asks. */
static void run_checkers(void)
{
	for (size_t index = execution.own_calls; index--;) {
		const struct object *held = model_object(index);
		const struct op *op = held && held->alive && kinds[held->kind].checker ?
					      op_by_name(kinds[held->kind].checker) :
					      NULL;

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
				append_step(op_by_name(execution.embedding->collector), 0);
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
		if (execution.verdicts[i].finding.severity != SEVERITY_NOTE)
			return true;
	return false;
}

static void run_program(void)
{
	execution.step_count = execution.restored_calls = warm_start();
	for (size_t index = execution.restored_calls; index < execution.own_calls; index++) {
		run_step(index);
		warm_note_step(index);
	}
	run_checkers();
	if (!tear_down())
		return;
	if (execution.embedding && program_python_calls(execution.program)) {
		append_step(op_by_name(execution.embedding->collector), 0);
		if (execution.embedding->has_excuse())
			return;
	}
	library_drop_devices();
	seam_check_leaks();
	/* What has already gone wrong would only show again. */
	if (library_tracks_fork() && !has_finding() && !execution.steered)
		fork_audit(library_protect);
	execution.checked_for_leaks = true;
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
	return &settings;
}

void execute(void)
{
	execution.own_calls = execution.program->count;
	execution.step_count = 0;
	execution.verdict_count = 0;
	execution.steered = NULL;
	execution.checked_for_leaks = false;
	memset(execution.shortfalls, 0, sizeof(execution.shortfalls));
	execution.frame = __builtin_frame_address(0);
	finding_handler = assert_and_unwind;
	seam.on_failure = take_failure;
	step_on_entry = avoid_known;
	seam_begin(execution.backend, effective_settings());
	if (!sigsetjmp(unwind, 0))
		run_program();
	execution.cut_short = current->in_library;
	if (execution.embedding && !execution.embedding->reset(execution.cut_short))
		execution.needs_restart = execution.broken = true;
	execution.unmodelled = count_unmodelled();
	seam_end();
}
