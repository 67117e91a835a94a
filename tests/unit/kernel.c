/* What the fake kernel does that no program's results show. */
#include <infiniband/verbs.h>

#include "fuzz/helpers/qp.h"
#include "fuzz/ops/mr.h"
#include "tests/unit/support.h"

static uint32_t handles[3];

static void reuse_handles(struct step *step)
{
	struct ibv_pd *pd = pointer(step, "pd");
	struct ibv_mw *first, *second;
	struct ibv_mr *mr;

	step_enter(step, __builtin_frame_address(0));
	first = ibv_alloc_mw(pd, IBV_MW_TYPE_1);
	second = ibv_alloc_mw(pd, IBV_MW_TYPE_1);
	handles[0] = pd->handle;
	handles[1] = second->handle;
	ibv_dealloc_mw(first);
	mr = ibv_reg_mr(pd, pointer(step, "mem"), 1, 0);
	handles[2] = mr->handle;
	ibv_dereg_mr(mr);
	ibv_dealloc_mw(second);
	step_leave(step);
	returned(step, 0);
}

static void handles_share_one_space_lowest_first(void **state)
{
	assert_string_equal(play(reuse_handles, "provider rxe\n" MEMORY "scene(pd, mem)"), "");
	assert_memory_equal(handles, ((uint32_t[]){ 0, 2, 1 }), sizeof(handles));
}

/* One that a file names. */
static void open_xrc_domain(struct step *step)
{
	struct ibv_xrcd_init_attr attributes = { IBV_XRCD_INIT_ATTR_FD | IBV_XRCD_INIT_ATTR_OFLAGS,
						 0 };
	const struct ibv_pd *pd = pointer(step, "pd");

	returned(step, CALL(step, ibv_open_xrcd(pd->context, &attributes) ? 0 : errno));
}

static void what_it_does_not_model_is_refused_and_counted(void **state)
{
	assert_string_equal(play(open_xrc_domain, DOMAIN "scene(pd) -> EBADF"), "");
	assert_int_equal(execution.unmodelled, 1);
	run_text(DOMAIN);
	assert_int_equal(execution.unmodelled, 0);
}

static uint32_t keys[2];

static void register_twice(struct step *step)
{
	step_enter(step, __builtin_frame_address(0));
	for (int i = 0; i < 2; i++) {
		struct ibv_mr *mr = ibv_reg_mr(pointer(step, "pd"), pointer(step, "mem"), 1, 0);

		keys[i] = mr->lkey;
		ibv_dereg_mr(mr);
	}
	step_leave(step);
	returned(step, 0);
}

static void only_mlx5_gives_a_dead_key_out_again(void **state)
{
	assert_string_equal(play(register_twice, MEMORY "scene(pd, mem)"), "");
	assert_int_equal(keys[0], keys[1]);
	assert_string_equal(play(register_twice, "provider rxe\n" MEMORY "scene(pd, mem)"), "");
	assert_int_not_equal(keys[0], keys[1]);
}

/* Makes the model expect that the key still works. */
static void trust_key(struct step *step)
{
	struct registration *registration = object(step, "mr")->resource->state;

	registration->in_doubt = registration->key->obscure = false;
	returned(step, 0);
}

static void a_failed_deregistration_stops_page_faults(void **state)
{
#define AFTER_FAILURE(access)                                                               \
	MEMORY "cq = ibv_create_cq(ctx)\nqp = ibv_create_qp(pd, cq)\nlink = connect(qp)\n"  \
	       "local = ibv_reg_mr(pd, mem)\nmr = ibv_reg_mr(pd, mem, access=" access ")\n" \
	       "ibv_dereg_mr(mr) fail ioctl:1=EIO\nscene(mr=mr)\nrdma_read(link, local, remote=mr)"
	assert_string_equal(play(trust_key, AFTER_FAILURE("REMOTE_READ")), "");
	assert_string_equal(play(trust_key, AFTER_FAILURE("REMOTE_READ|ON_DEMAND")),
			    "keys: valid access refused in ibv_reg_mr");
}

static uint8_t port_of_path;

static void move_to_rtr(struct step *step)
{
	struct ibv_qp *qp = pointer(step, "qp");
	struct ibv_ah_attr address = { .dlid = 1, .port_num = port_of_path };

	returned(step, CALL(step, move_qp(qp, IBV_QPS_RTR, qp, &address)));
}

#define QUEUE_PAIR DOMAIN "cq = ibv_create_cq(ctx)\nqp = ibv_create_qp(pd, cq)\n"
#define TO_INIT "ibv_modify_qp(qp, state=INIT) -> ok\n"

static void a_path_must_name_its_port(void **state)
{
	port_of_path = 1;
	assert_string_equal(play(move_to_rtr, QUEUE_PAIR TO_INIT "scene(qp=qp) -> ok"), "");
	port_of_path = 0;
	assert_string_equal(play(move_to_rtr, QUEUE_PAIR TO_INIT "scene(qp=qp) -> EINVAL"), "");
}

static bool reaches_rtr(const char *text)
{
	run_text(text);
	return execution.steps[execution.own_calls - 1].status == STATUS_OK;
}

/* siw takes any step to INIT, but only the one from RESET gives a port. */
static void a_qp_without_a_port_cannot_reach_rtr(void **state)
{
	assert_true(reaches_rtr("provider siw\n" QUEUE_PAIR TO_INIT "ibv_modify_qp(qp)"));
	assert_false(reaches_rtr("provider siw\n" QUEUE_PAIR
				 "ibv_modify_qp(qp, state=SQE)\n" TO_INIT "ibv_modify_qp(qp)"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(handles_share_one_space_lowest_first),
		cmocka_unit_test(what_it_does_not_model_is_refused_and_counted),
		cmocka_unit_test(only_mlx5_gives_a_dead_key_out_again),
		cmocka_unit_test(a_failed_deregistration_stops_page_faults),
		cmocka_unit_test(a_path_must_name_its_port),
		cmocka_unit_test(a_qp_without_a_port_cannot_reach_rtr),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
