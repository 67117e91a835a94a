/* The order in which threads run, and the contract that they keep. */
#include "tests/unit/support.h"

#include <stdlib.h>

#include "fuzz/program/generate.h"
#include "seam/threads/threads.h"

#define QUEUES MEMORY "cq = ibv_create_cq(ctx)\nqp = ibv_create_qp(pd, cq)\n"
#define SECOND_PD "ibv_alloc_pd(ctx) pause after ioctl:1\n"

/* Each turn as a letter and the number of its call; one that goes on has the latest call's too. */
static void assert_turns(const char *text, const char *expected)
{
	char seen[200] = "";
	size_t used = 0;

	assert_string_equal(run_text(text), "");
	for (const struct turn *turn = turns; turn < turns + turn_count; turn++) {
		used += snprintf(seen + used, sizeof(seen) - used, "%s%c%d", used ? " " : "",
				 "PWG"[turn->type], turn -> at.call + 1);
		if (turn->type == TURN_GOES_ON)
			used += snprintf(seen + used, sizeof(seen) - used, "@%d", turn->latest + 1);
	}
	assert_string_equal(seen, expected);
	assert_true(execution.checked_for_leaks);
}

static bool overlap(const char *text)
{
	assert_string_equal(run_text(text), "");
	assert_true(execution.steps[execution.own_calls - 2].paused);
	return execution.steps[execution.own_calls - 1].overlapped;
}

static void a_paused_call_goes_on_when_it_is_needed(void **state)
{
	assert_turns(CONTEXT SECOND_PD "T2: ibv_alloc_pd(ctx)\nT3: ibv_alloc_pd(ctx)", "P2 G2@4");
	assert_turns(CONTEXT SECOND_PD "T2: ibv_alloc_pd(ctx)\nT1: ibv_alloc_pd(ctx)", "P2 G2@3");
	assert_turns(CONTEXT "pd = " SECOND_PD "T2: ibv_dealloc_pd(pd)", "P2 G2@2");
	assert_turns(CONTEXT SECOND_PD "T2: " SECOND_PD "T3: " SECOND_PD "T4: " SECOND_PD,
		     "P2 P3 P4 P5 G2@5 G3@5 G4@5 G5@5");
	assert_turns(CONTEXT "ibv_alloc_pd(ctx) pause after ioctl:9\nT2: ibv_alloc_pd(ctx)", "");
}

static void a_thread_waits_for_a_lock(void **state)
{
	assert_turns("ibv_get_device_list() pause after pthread_mutex_lock:1\n"
		     "T2: ibv_get_device_list()\nT2: ibv_get_device_list()",
		     "P1 W2 G1@2 G2@2");
}

static void a_destroy_waits_for_the_acknowledgement_of_an_event(void **state)
{
	assert_turns(QUEUES
		     "bring_up(qp)\nraise_event(ctx, qp)\n"
		     "T2: ibv_get_async_event(ctx) pause after read:1\nibv_destroy_qp(qp) -> ok",
		     "P8 W9 G8@9 G9@9");
}

static void nothing_is_destroyed_while_it_is_in_use(void **state)
{
#define REGISTER QUEUES "mr = ibv_reg_mr(pd, mem) pause before ioctl:1\n"
#define DESTROY QUEUES "ibv_destroy_qp(qp) pause after ioctl:1\n"
	assert_true(overlap(REGISTER "T2: ibv_destroy_qp(qp)"));
	assert_false(overlap(REGISTER "T2: ibv_dealloc_pd(pd)"));
	assert_false(overlap(REGISTER "T2: munmap(mem)"));
	assert_true(overlap(DESTROY "T2: ibv_poll_cq(cq)"));
	assert_false(overlap(DESTROY "T2: ibv_destroy_cq(cq) -> ok"));
}

static void what_the_caller_promised_to_serialise_is_serialised(void **state)
{
#define TWO_QPS(pd, cq) \
	"ibv_create_qp(" pd ", " cq ") pause before ioctl:1\nT2: ibv_create_qp(" pd ", " cq ")"
#define PARENT(td) "td = ibv_alloc_td(ctx)\nparent = ibv_alloc_parent_domain(pd" td ")\n"
	assert_true(overlap(QUEUES PARENT("") TWO_QPS("parent", "cq")));
	assert_false(overlap(QUEUES PARENT(", td=td") TWO_QPS("parent", "cq")));
	assert_true(overlap(DOMAIN "cq = ibv_create_cq_ex(ctx)\n" TWO_QPS("pd", "cq")));
	assert_false(overlap(
		DOMAIN "cq = ibv_create_cq_ex(ctx, flags=SINGLE_THREADED)\n" TWO_QPS("pd", "cq")));
	assert_false(overlap("env MLX5_SINGLE_THREADED=1\n" QUEUES TWO_QPS("pd", "cq")));
}

/* One call is still in flight when another ends the program. */
static void a_finding_leaves_no_thread_behind(void **state)
{
	for (int round = 0; round < 3; round++) {
		assert_string_not_equal(
			run_text(CONTEXT SECOND_PD "T2: ibv_alloc_pd(ctx) -> ENOMEM"), "");
		assert_int_equal(threads_in_flight, 0);
		assert_turns(CONTEXT SECOND_PD "T2: ibv_alloc_pd(ctx)", "P2 G2@3");
	}
}

static void assert_mirror_has(enum mirror mirror, const char *line)
{
	char *text;

	parse(QUEUES "bring_up(qp)\nibv_poll_cq(cq)");
	program_mirror(&program, mirror);
	text = printed(&program);
	if (!strstr(text, line))
		fail_msg("%s lacks %s", text, line);
	assert_non_null(strstr(text, "T1: ibv_destroy_qp(qp)\nT2: ibv_destroy_qp(qp2)\n"));
	assert_string_equal(run_text(text), "");
	free(text);
}

static void a_mirror_repeats_each_call_on_a_second_thread(void **state)
{
	assert_mirror_has(MIRROR_SHARES_CONTEXTS, "T2: qp2 = ibv_create_qp(pd2, cq2)\n");
	assert_mirror_has(MIRROR_SHARES_ALL_BUT_QPS,
			  "T2: bring_up(qp2)\nT1: ibv_poll_cq(cq)\nT2: ibv_poll_cq(cq)\n");
	assert_mirror_has(MIRROR_SHARES_ALL, "T1: bring_up(qp)\nT2: bring_up(qp)\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_mirror_repeats_each_call_on_a_second_thread),
		cmocka_unit_test(a_paused_call_goes_on_when_it_is_needed),
		cmocka_unit_test(a_thread_waits_for_a_lock),
		cmocka_unit_test(a_destroy_waits_for_the_acknowledgement_of_an_event),
		cmocka_unit_test(nothing_is_destroyed_while_it_is_in_use),
		cmocka_unit_test(what_the_caller_promised_to_serialise_is_serialised),
		cmocka_unit_test(a_finding_leaves_no_thread_behind),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
