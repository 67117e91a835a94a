/* The results check: whether a call succeeded when it should have, and failed as it should have. */
#include "fuzz/executor/executor.h"

static const char *outcome_text(const struct step *step)
{
	if (step->status == STATUS_OK)
		return "ok";
	return step->error ? error_name(step->error) : "a failure with no errno";
}

static bool is_as_stated(const struct step *step)
{
	const struct call *call = step->call;

	return call->expectation > EXPECT_ANY &&
	       (step->status == STATUS_OK) == (call->expectation == EXPECT_OK) &&
	       (call->expectation != EXPECT_ERROR || step->error == call->expected_error);
}

/* Whether this machine may fairly answer otherwise than the one that the program was for. */
static bool may_differ(const struct step *step)
{
	bool foreign = current->provider !=
		       settings_provider(&execution.program->settings, current->device);

	if (execution.shortfalls[SHORT_OF_CALL] || current->fault_impossible)
		return true;
	if (!seam.backend->is_real)
		return false;
	if (execution.machine_differs || current->exhausted || step->call->fault_count)
		return true;
	/* Another model of the same provider's, or another kind of port, may choose otherwise. */
	return (step->unsure || (foreign && step->call->expectation != EXPECT_OK)) &&
	       !current->target;
}

static void check_expectation(const struct step *step)
{
	const struct call *call = step->call;
	char detail[120];

	if (is_as_stated(step))
		return;
	snprintf(detail, sizeof(detail), "the program says %s, but the call gave %s",
		 call->expectation == EXPECT_ERROR ? error_name(call->expected_error) :
						     expectation_word(call->expectation),
		 outcome_text(step));
	if (!may_differ(step))
		finding_assert_fatal(FINDING(NOT_AS_STATED), "%s", detail);
	note(FINDING_OTHER_RESULT_ON_MACHINE, detail);
	execution.machine_differs = true;
}

/* Why a failure only means that the machine cannot run the call; NULL if it means more. */
static const char *lack_behind(const struct step *step, const char *declined)
{
	if (step->status != STATUS_FAILED || current->faults_fired)
		return NULL;
	if (declined && (seam.backend->is_real || !is_as_stated(step)))
		return declined;
	if (is_as_stated(step))
		return NULL;
	if (!seam.backend->is_real)
		return NULL;
	if (current->forbidden && !step->reason)
		return "this user may not do it";
	if (!op_suits(step->call->op, current->provider) && current->provider->id != PROVIDER_COUNT)
		return "this provider lacks the call";
	if (step->error == EOPNOTSUPP || step->error == EPROTONOSUPPORT || step->error == ENOSYS)
		return "this device, kernel or library does not support it";
	return NULL;
}

static void check_failure(const struct step *step)
{
	char detail[120];

	snprintf(detail, sizeof(detail),
		 "no fault was injected and nothing ran out, but the call gave %s",
		 outcome_text(step));
	/* A real machine has limits and permissions that nobody has told us of. */
	if (!seam.backend->is_real)
		finding_assert_fatal(FINDING(VALID_FAILS), "%s", detail);
	note(FINDING_FAILS_ON_MACHINE, detail);
	execution.machine_differs = true;
}

/*
 * Whether the provider or the settings take away something that the default machine has. What its
 * descriptor says that a provider has must work.
 */
static bool machine_is_reduced(const struct op *op)
{
	if (!provider_has(current->provider, CAP(STRICT)) && !op->needs && !op->only)
		return true;
	for (enum setting_id id = SETTING_PROVIDER + 1; id < SETTING_COUNT; id++)
		if (!setting_is_environment(id) && id != SETTING_SECOND_PROVIDER &&
		    id != SETTING_COPY_ON_FORK && setting(id) != setting_table[id].fallback)
			return true;
	return false;
}

static bool failure_is_excused(const struct step *step)
{
	const struct call_frame *call = current;

	if (step->call->op->convention == RETURNS_FROM_KERNEL)
		return true;
	if (step->reason || step->unsure || call->faults_fired || call->exhausted ||
	    call->split_huge_page)
		return true;
	if (step->facts & (FACT(DEGRADED) | FACT(DEVICE_REMOVED)) ||
	    !op_suits(step->call->op, current->provider))
		return true;
	if (call->forbidden &&
	    (!setting(SETTING_PRIVILEGED) || setting(SETTING_CPUS) < MACHINE_CPUS))
		return true;
	/* can_do_mlock() */
	if (!setting(SETTING_LOCKED_PAGES) && call->failures)
		return true;
	/* The library remembers what the kernel lacks, and does not ask again. */
	return (call->unsupported || step->error == EOPNOTSUPP) &&
	       machine_is_reduced(step->call->op);
}

static void check_errno(const struct step *step)
{
	bool is_errno = step->error > 0 && step->error <= MAX_ERROR;

	if (is_errno)
		return;
	switch (step->call->op->convention) {
	case RETURNS_NULL_AND_ERRNO:
	case RETURNS_FD:
	case RETURNS_MINUS_ONE:
		finding_assert(FINDING(NO_ERRNO),
			       "the man page says that errno gives the reason, but it is %d",
			       step->error);
		break;
	case RETURNS_ERRNO:
		finding_assert(FINDING(NOT_AN_ERRNO),
			       "the man page says that a failure returns an errno, but it is %d",
			       step->error);
		break;
	case RETURNS_NULL:
		note(FINDING_UNPROMISED_ERRNO, "the man page does not promise one");
		break;
	default:
		break;
	}
}

/* A destroy's result must tell the truth about the kernel object. */
static void check_target(const struct step *step)
{
	const struct kernel_object *target = current->target;

	if (step->status == STATUS_OK && target->alive)
		finding_assert_fatal(
			FINDING(OUTLIVES_WRAPPER, .made = &target->made, .of_call = true),
			"the call succeeded, but the %s with handle %u is still there",
			object_type_name(target->type), target->handle);
	if (step->status == STATUS_OK)
		objects_check_companions(target);
	if (step->status == STATUS_FAILED && !target->alive)
		finding_assert_fatal(
			FINDING(NO_RETRY, .made = &target->made, .of_call = true),
			"the call gave %s and kept the wrapper, but the %s is gone from the kernel",
			outcome_text(step), object_type_name(target->type));
}

void step_judge(struct step *step, bool unmodelled, const char *declined)
{
	bool stated = step->call->expectation > EXPECT_ANY;

	if (current->target)
		check_target(step);
	step->lack = lack_behind(step, declined);
	if (step->lack && step->lack == declined)
		step->shortfall = SHORT_OF_CALL;
	/* To the library, a limit of the mock is a system that has run out. */
	if (step->status == STATUS_FAILED && !(step->lack && seam.backend->is_real))
		check_errno(step);
	if (step->lack)
		return;
	if (stated)
		check_expectation(step);

	if (step->status == STATUS_FAILED) {
		if (!stated && !unmodelled && !failure_is_excused(step))
			check_failure(step);
	} else if (step->reason) {
		finding_assert_fatal(FINDING(INVALID_SUCCEEDS), "%s", step->reason);
	} else if (current->intent.stated && !current->intent_met) {
		finding_assert_fatal(FINDING(FALSE_SUCCESS),
				     "the call succeeded, but its request did not");
	} else if (current->intent_undone) {
		finding_assert_fatal(FINDING(FALSE_SUCCESS),
				     "the call succeeded, but took its request back");
	}
}
