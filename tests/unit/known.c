/* The descriptions of known findings, and how narrowly they steer. */
#include "fuzz/known/known.h"

#include <string.h>

#include "mock/backend.h"
#include "seam/libc/libc.h"
#include "tests/unit/support.h"

#define FIELDS "summary: s\nseverity: low\nversions: v\nconfirmed: mock\ntitle: t\n"

static const char *error_of(const char *description)
{
	return known_parse(&(struct known){ .description = description }) ?: "";
}

static void a_description_may_be_saved_in_any_way(void **state)
{
	struct known known = {
		.description = "\xef\xbb\xbf" FIELDS
			       "\r\nCause: one\r\n\ttwo  \r\n  three\r\navoid:\twith=huge\r\n"
	};

	assert_null(known_parse(&known));
	assert_string_equal(known.cause, "one two three");
	assert_int_equal(known.rules[0].with, FACT(HUGE));
}

static void a_bad_description_names_its_line(void **state)
{
	assert_string_equal(error_of(FIELDS "cause: c\navoid: with=hug"), "7: unknown fact");
	assert_string_equal(error_of(FIELDS "cause: c\n  more\navoid: call=ibv_reg_mr"),
			    "8: a rule must be narrower than a whole call");
	assert_string_equal(error_of(FIELDS "cause: c"),
			    "6: a field, a title or a rule is missing");
	assert_string_equal(error_of(FIELDS "cause: c\navoid: provider=efa|eba"),
			    "7: unknown provider");
	assert_string_equal(error_of("titel: t"), "1: unknown field");
}

static int activate(void **state)
{
	known_load();
	execution.backend = &mock_backend;
	return !known_activate();
}

/* Any defect may be fixed upstream, so a test of a rule turns it on by hand. */
static void force(const char *name)
{
	for_each_known(known)
		known->active |= !strcmp(known->name, name);
}

static struct known *first_active(const char *title_start)
{
	for_each_known(known)
		if (known->active && !strncmp(known->titles[0], title_start, strlen(title_start)))
			return known;
	fail_msg("no known finding starts with '%s'", title_start);
	return NULL;
}

static void steering_hides_only_an_active_finding(void **state)
{
	struct known *known = first_active("results: ");

	execution.steer = false;
	assert_string_not_equal(run_text(known->program), "");
	assert_ptr_equal(execution.verdicts[0].known, known);
	execution.steer = true;
	assert_string_equal(run_text(known->program), "");
	assert_ptr_equal(execution.steered, known);
	known->active = false;
	assert_string_not_equal(run_text(known->program), "");
	known->untested = "this build lacks its provider";
	assert_string_equal(run_text(known->program), "");
	known->untested = NULL;
	known->active = true;
}

static void an_active_rule_does_not_swallow_one_that_was_never_probed(void **state)
{
	struct known *narrow = first_active("results: "), *wide = narrow + 1, saved = *wide;

	/* A second one with the same titles and rules, which comes later in the table. */
	*wide = *narrow;
	narrow->active = false;
	execution.steer = false;
	run_text(narrow->program);
	assert_ptr_equal(execution.verdicts[0].known, wide);
	known_unprobed = true;
	run_text(narrow->program);
	known_unprobed = false;
	assert_ptr_equal(execution.verdicts[0].known, narrow);
	narrow->active = true;
	*wide = saved;
}

static void forge_title(struct step *step)
{
	finding_assert_fatal(FINDING(UNRELATED_DESTROY, .function = "mlx5_free_uar"), "forged");
}

static void the_same_title_from_another_cause_still_shows(void **state)
{
	execution.steer = true;
	force("uar-map-failure");
	assert_string_equal(play(forge_title, "scene()"),
			    "kernel objects: destroy of an unrelated object in mlx5_free_uar");
	assert_null(execution.verdicts[0].known);
}

static void a_call_is_avoided_only_with_the_bad_argument(void **state)
{
	execution.steer = true;
	force("device-memory-offset-wraps");
	run_text(CONTEXT "dm = ibv_alloc_dm(ctx)\nibv_memcpy_to_dm(dm, offset=-4, length=16)");
	assert_string_equal(execution.steered->name, "device-memory-offset-wraps");
	run_text(CONTEXT
		 "dm = ibv_alloc_dm(ctx)\nibv_memcpy_to_dm(dm, offset=-32, length=16) -> EFAULT");
	assert_null(execution.steered);
	assert_true(execution.checked_for_leaks);
}

static void a_rule_keeps_to_its_provider(void **state)
{
#define NO_PIECES DOMAIN "cq = ibv_create_cq(ctx)\nibv_create_qp(pd, cq, type=UD, max_recv_sge="
	execution.steer = true;
	force("efa-no-receive-pieces");
	run_text("provider efa\n" NO_PIECES "0)");
	assert_string_equal(execution.steered->name, "efa-no-receive-pieces");
	run_text("provider efa\n" NO_PIECES "1)");
	assert_null(execution.steered);
	run_text("provider rxe\n" NO_PIECES "0)");
	assert_null(execution.steered);
}

static void a_rule_may_keep_to_the_default_device(void **state)
{
#define LONE_SEND                                                                    \
	DOMAIN "mem = memory()\nmr = ibv_reg_mr(pd, mem)\ncq = ibv_create_cq(ctx)\n" \
	       "qp = ibv_create_qp(pd, cq)\nbring_up(qp)\npost_send(qp, mr)"
	execution.steer = true;
	force("hns-direct-wqe-size");
	run_text("provider hns\n" LONE_SEND);
	assert_string_equal(execution.steered->name, "hns-direct-wqe-size");
	assert_string_equal(run_text("provider hns\ndevice blueflame=off\n" LONE_SEND), "");
	assert_null(execution.steered);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_description_may_be_saved_in_any_way),
		cmocka_unit_test(a_bad_description_names_its_line),
		cmocka_unit_test(steering_hides_only_an_active_finding),
		cmocka_unit_test(an_active_rule_does_not_swallow_one_that_was_never_probed),
		cmocka_unit_test(the_same_title_from_another_cause_still_shows),
		cmocka_unit_test(a_call_is_avoided_only_with_the_bad_argument),
		cmocka_unit_test(a_rule_keeps_to_its_provider),
		cmocka_unit_test(a_rule_may_keep_to_the_default_device),
	};

	return cmocka_run_group_tests(tests, activate, NULL);
}
