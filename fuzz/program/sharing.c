/*
 * Which ops may overlap others. One that is not listed runs alone: its library promises nothing to
 * threads, it is the caller's own, or what it must give depends on all else that happens.
 */
#include <fnmatch.h>

#include "fuzz/program/program.h"

/* The first row that matches counts. */
static const struct {
	const char *names;
	enum sharing sharing;
} rows[] = {
	{ "@(ibv_bind_mw|ibv_post_recv|ibv_wr_*|ibv_fork_init|*_set_context_attr|*_set_wq_range|ibv_*_poll)",
	  SHARING_NONE },
	{ "@(amdgpu_bo_share_by_name|*dv_wr_*|*dv_dm_map_op_addr|ibv_memcpy_*|rdma_write|rdma_read)",
	  SHARING_NONE },
	/* It works on the group's id, which is no argument and so would not be borrowed. */
	{ "rdma_leave_multicast", SHARING_NONE },
	/* Two imports of one buffer would each take the other's GEM handle for a leak. */
	{ "@(post_send|post_recv|ibv_post_srq_recv|ibv_post_wq_recv|amdgpu_bo_import)",
	  SHARING_POSTS },
	{ "@(bring_up|ibv_modify_qp)", SHARING_MOVES },
	{ "@(ibv_poll_cq|ibv_req_notify_cq)", SHARING_POLLS },
	{ "ibv_get_*_event", SHARING_HEARS },
	{ "@(ibv_resize_cq|ibv_modify_srq)", SHARING_RESIZES },
	/* An event may be of any id of its channel. */
	{ "@(rdma_get_cm_event|*_get_async_cmd_comp|ibv_rereg_mr|*dv_pd_set_*)", SHARING_OWNS },
	{ "@(ibv_query_qp|*_modify*|*_set_*|*_attach_*|*_subscribe_*|*dv_init_obj)",
	  SHARING_WORKS },
	{ "@(rdma_*|rsocket|rclose|rbind|rconnect|rsetsockopt)", SHARING_WORKS },
	{ "@(ibv_*|*dv_*|amdgpu_*|create_*|devx_create_*)", SHARING_USES },
};

enum sharing op_sharing(const struct op *op)
{
	static uint8_t known[OP_NUMBERS]; /* from 1 */
	size_t row = 0;

	if (!known[op->number]) {
		while (row < ARRAY_SIZE(rows) && fnmatch(rows[row].names, op->name, FNM_EXTMATCH))
			row++;
		known[op->number] = 1 + (row < ARRAY_SIZE(rows) ? rows[row].sharing : SHARING_NONE);
	}
	return known[op->number] - 1;
}
