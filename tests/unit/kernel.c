/* What the fake kernel does that no program's results show. */
#include <infiniband/verbs.h>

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

static void open_xrc_domain(struct step *step)
{
	struct ibv_xrcd_init_attr attributes = { IBV_XRCD_INIT_ATTR_FD | IBV_XRCD_INIT_ATTR_OFLAGS,
						 -1 };
	const struct ibv_pd *pd = pointer(step, "pd");

	returned(step, CALL(step, ibv_open_xrcd(pd->context, &attributes) ? 0 : errno));
}

static void what_it_does_not_model_is_refused_and_counted(void **state)
{
	assert_string_equal(play(open_xrc_domain, DOMAIN "scene(pd) -> EOPNOTSUPP"), "");
	assert_int_equal(execution.unmodelled, 1);
	run_text(DOMAIN);
	assert_int_equal(execution.unmodelled, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(handles_share_one_space_lowest_first),
		cmocka_unit_test(what_it_does_not_model_is_refused_and_counted),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
