/* Work in flight. Each scene makes the device's account differ from what the library reports. */
#include <infiniband/mlx5dv.h>

#include "fuzz/ops/flight.h"
#include "tests/unit/findings/scenes.h"

#define READY_WITH(cq)                                                       \
	DOMAIN "cq = " cq "\n"                                               \
	       "qp = ibv_create_qp(pd, cq)\n"                                \
	       "mem = memory()\n"                                            \
	       "mr = ibv_reg_mr(pd, mem, access=LOCAL_WRITE|REMOTE_WRITE)\n" \
	       "bring_up(qp)\n"
#define READY READY_WITH("ibv_create_cq(ctx)")
#define WRITE "post_send(qp, mr, opcode=RDMA_WRITE)\n"
#define RECEIVE "post_recv(qp, mr)\n"
#define POLL "ibv_poll_cq(cq)\n"
#define POLLING                                                    \
	READY_WITH("ibv_create_cq_ex(ctx, flags=SINGLE_THREADED)") \
	RECEIVE "post_send(qp, mr)\nibv_start_poll(cq) -> ok\n"
/* The scene stands in for the CQ's poll_cq, which lies in its context. */
#define SCENE_AND(calls) READY "scene(pd)\n" calls

static int (*library_poll)(struct ibv_cq *cq, int entries, struct ibv_wc *wc);

static void replace_poll(const struct step *step, typeof(library_poll) with)
{
	struct ibv_context *context = ((struct ibv_pd *)pointer(step, "pd"))->context;

	library_poll = context->ops.poll_cq;
	context->ops.poll_cq = with;
}

/* Defines a scene in which @mistake is made with the `count` completions at `wc`. */
#define POLL_SCENE(name, mistake)                                                 \
	static int poll_##name(struct ibv_cq *cq, int entries, struct ibv_wc *wc) \
	{                                                                         \
		int count = library_poll(cq, entries, wc);                        \
		if (wrong)                                                        \
			(mistake);                                                \
		return count;                                                     \
	}                                                                         \
	SCENE(name)                                                               \
	{                                                                         \
		replace_poll(step, poll_##name);                                  \
	}

static int invent(struct ibv_wc *wc)
{
	*wc = (struct ibv_wc){ .wr_id = 1, .opcode = IBV_WC_RDMA_WRITE };
	return 1;
}

POLL_SCENE(other_id, wc->wr_id += 100)
POLL_SCENE(repeated, wc[count++] = wc[0])
POLL_SCENE(invented, count = invent(wc))
POLL_SCENE(swallowed, count = 0)
POLL_SCENE(passed_over, wc[0] = wc[--count])
POLL_SCENE(other_status, wc->status = IBV_WC_GENERAL_ERR)
POLL_SCENE(other_qp, wc->qp_num++)

/* As if a later request had run over the WQE of one that is held. */
SCENE(overwritten)
{
	struct mlx5dv_qp queues = {};

	mlx5dv_init_obj(&(struct mlx5dv_obj){ .qp = { pointer(step, "qp"), &queues } },
			MLX5DV_OBJ_QP);
	if (wrong)
		memset(queues.sq.buf, 0, queues.sq.stride);
}

static int refuse_receives(struct ibv_qp *qp, struct ibv_recv_wr *wr, struct ibv_recv_wr **bad_wr)
{
	*bad_wr = wr;
	return ENOMEM;
}

SCENE(no_room)
{
	if (wrong)
		((struct ibv_pd *)pointer(step, "pd"))->context->ops.post_recv = refuse_receives;
}

const struct scene flight_scenes[] = {
	{ FINDING_UNKNOWN_COMPLETION, other_id, SCENE_AND(WRITE POLL), "ibv_poll_cq" },
	{ FINDING_DOUBLE_COMPLETION, repeated, SCENE_AND(WRITE POLL), "ibv_poll_cq" },
	{ FINDING_STALE_COMPLETION, invented, SCENE_AND(WRITE "ibv_destroy_qp(qp)\n" POLL),
	  "ibv_poll_cq" },
	{ FINDING_STALE_COMPLETION, invented, SCENE_AND(WRITE "bring_up(qp)\n" POLL),
	  "ibv_poll_cq" },
	{ FINDING_EARLY_COMPLETION, invented,
	  SCENE_AND("post_send(qp, mr, opcode=RDMA_WRITE, pace=HELD)\n" POLL), "ibv_poll_cq" },
	{ FINDING_EARLY_COMPLETION, invented, SCENE_AND("post_send(qp, mr)\n" POLL),
	  "ibv_poll_cq" },
	{ FINDING_LOST_COMPLETION, swallowed, SCENE_AND(WRITE POLL), "ibv_poll_cq" },
	{ FINDING_LOST_COMPLETION, passed_over, SCENE_AND(WRITE WRITE POLL), "ibv_poll_cq" },
	{ FINDING_MALFORMED_WORK, overwritten,
	  READY
	  "post_send(qp, mr, opcode=RDMA_WRITE, pace=HELD)\nscene(qp=qp)\nprogress(qp)\n" POLL,
	  "ibv_poll_cq" },
	{ FINDING_WRONG_RESULT, other_status, SCENE_AND(WRITE POLL), "ibv_poll_cq" },
	{ FINDING_WRONG_RESULT, other_qp, SCENE_AND(WRITE POLL), "ibv_poll_cq" },
	/* An open poll excuses only the places of what it has read. */
	{ FINDING_VALID_FAILS, no_room, POLLING "scene(pd)\n" RECEIVE, "post_recv" },
	{},
};
