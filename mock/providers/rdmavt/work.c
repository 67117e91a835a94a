/* rdmavt: posting sends in the kernel, and completing work. */
#include <string.h>

#include "mock/nic/dma.h"
#include "mock/providers/rdmavt/rdmavt.h"

#define RECEIVED 128
#define WITH_IMMEDIATE BIT(1)

struct queued_send {
	uint64_t wr_id;
	uint32_t completion;
	struct queued_send *next;
};

/* A QP's driver_data, from its first send until it is reset. */
struct send_queue {
	struct queued_send *first, *last;
	uint32_t count;
};

#define CONNECTED (QP_TYPE(RC) | QP_TYPE(UC))

/* hfi1_post_parms */
static const struct {
	uint32_t qp_types, completion;
} opcodes[] = {
	[IB_UVERBS_WR_RDMA_WRITE] = { CONNECTED, IB_UVERBS_WC_RDMA_WRITE },
	[IB_UVERBS_WR_RDMA_WRITE_WITH_IMM] = { CONNECTED, IB_UVERBS_WC_RDMA_WRITE },
	[IB_UVERBS_WR_SEND] = { CONNECTED | QP_TYPE(UD), IB_UVERBS_WC_SEND },
	[IB_UVERBS_WR_SEND_WITH_IMM] = { CONNECTED | QP_TYPE(UD), IB_UVERBS_WC_SEND },
	[IB_UVERBS_WR_RDMA_READ] = { QP_TYPE(RC), IB_UVERBS_WC_RDMA_READ },
	[IB_UVERBS_WR_ATOMIC_CMP_AND_SWP] = { QP_TYPE(RC), IB_UVERBS_WC_COMP_SWAP },
	[IB_UVERBS_WR_ATOMIC_FETCH_AND_ADD] = { QP_TYPE(RC), IB_UVERBS_WC_FETCH_ADD },
};

/* rvt_qp_valid_operation() and rvt_lkey_ok(). It takes no notice of IBV_SEND_INLINE. */
static bool is_valid(const struct qp *qp, const struct ib_uverbs_send_wr *wr, const char *sges)
{
	bool is_datagram = qp->type == IB_UVERBS_QPT_UD;
	const struct uobject *ah = is_datagram ? uobject_at(qp->object.file, wr->wr.ud.ah) : NULL;
	unsigned int rights =
		wr->opcode >= IB_UVERBS_WR_RDMA_READ ? IB_UVERBS_ACCESS_LOCAL_WRITE : 0;
	struct ib_uverbs_sge sge;
	struct scatter scatter;

	if (wr->num_sge > qp->capacity.max_send_sge ||
	    !(opcodes[wr->opcode].qp_types & BIT(qp->type)))
		return false;
	if (is_datagram && (!ah || ah->type != OBJECT_AH || ah->pd != qp->object.pd))
		return false;
	for (uint32_t i = 0; i < wr->num_sge; i++) {
		memcpy(&sge, sges + i * sizeof(sge), sizeof(sge));
		if (wr->opcode > IB_UVERBS_WR_RDMA_READ && sge.addr % sizeof(uint64_t))
			return false;
		if (!dma_gather((struct key_user){ qp, qp->object.pd },
				&(struct sge){ sge.addr, sge.length, sge.lkey }, 1, UINT64_MAX,
				rights, &scatter))
			return false;
	}
	return true;
}

/* rvt_post_one_wr() */
static int post_one(struct qp *qp, const struct ib_uverbs_send_wr *wr, const char *sges)
{
	struct send_queue *queue = qp->driver_data = qp->driver_data ?: POOL_NEW(struct send_queue);
	struct queued_send *send;

	if (wr->opcode >= ARRAY_SIZE(opcodes))
		return unmodelled(-EINVAL, "rdmavt work request %u", wr->opcode);
	if (!is_valid(qp, wr, sges))
		return -EINVAL;
	if (queue->count == qp->capacity.max_send_wr)
		return -ENOMEM;
	send = POOL_NEW(struct queued_send);
	*send = (struct queued_send){ wr->wr_id, opcodes[wr->opcode].completion };
	*(queue->count++ ? &queue->last->next : &queue->first) = send;
	queue->last = send;
	return 0;
}

/* ib_uverbs_post_send(): the requests follow the command, and all their SGEs follow those. */
int rdmavt_post_send(struct uverbs_file *file, struct uverbs_request *request)
{
	size_t size = request_size(request, FIELD_BODY) + request_size(request, FIELD_DRIVER_IN);
	const char *wrs = to_pointer(request_get(request, FIELD_BODY)), *sges;
	struct ib_uverbs_post_send cmd;
	struct ib_uverbs_send_wr wr;
	uint32_t tried = 0;
	struct qp *qp;
	int error = qp_of_request(file, request, &qp);

	request_read(request, FIELD_BODY, &cmd, sizeof(cmd));
	if (!wrs || size < sizeof(cmd) + (uint64_t)cmd.wr_count * cmd.wqe_size +
				    cmd.sge_count * sizeof(struct ib_uverbs_sge))
		return -ENOSPC;
	if (error || cmd.wqe_size < sizeof(wr))
		return error ?: -EINVAL;
	if (qp->state < QP_RTS)
		return -EINVAL;
	wrs += sizeof(cmd);
	sges = wrs + (size_t)cmd.wr_count * cmd.wqe_size;
	for (; tried < cmd.wr_count && !error; tried++, wrs += cmd.wqe_size) {
		memcpy(&wr, wrs, sizeof(wr));
		error = wr.num_sge > cmd.sge_count ? -EINVAL : post_one(qp, &wr, sges);
		cmd.sge_count -= wr.num_sge;
		sges += wr.num_sge * sizeof(struct ib_uverbs_sge);
	}
	request_put(request, FIELD_OUT_BODY, error ? tried : 0);
	return error;
}

static void take_send(struct qp *qp, struct work *work)
{
	struct send_queue *queue = qp->driver_data;

	work->id = 0;
	if (!queue || !queue->count)
		return;
	work->id = queue->first->wr_id;
	work->opcode = queue->first->completion;
	queue->first = queue->first->next;
	queue->count--;
}

/* rvt_get_rwqe() */
static void take_receive(struct qp *qp, struct work *work)
{
	const struct srq *srq = qp->srq;
	struct rvt_rwq *ring = ring_of(srq ? &srq->object : &qp->object);
	const struct rvt_rwqe *wqe = entry_at(
		ring, ring->tail.val, receive_size(srq ? srq->max_sge : qp->capacity.max_recv_sge));

	work->id = wqe->wr_id;
	work->opcode = RECEIVED;
	ring->tail.val =
		(ring->tail.val + 1) % ((srq ? srq->entries : qp->capacity.max_recv_wr) + 1);
}

static void locate(struct qp *qp, struct work *work)
{
	(work->type == WORK_RECEIVE ? take_receive : take_send)(qp, work);
}

/* rvt_cq_enter() */
static bool complete(struct qp *qp, struct cq *cq, struct work *work)
{
	struct rvt_rwq *ring = ring_of(&cq->object);
	uint32_t next = (ring->head.val + 1) % (cq->entries + 1);
	struct ib_uverbs_wc wc = { .wr_id = work->id,
				   .status = work->status,
				   .opcode = work->opcode + work->is_write_imm,
				   .byte_len = work->bytes,
				   .qp_num = qp->number };

	if (next == ring->tail.val)
		return unmodelled(false, "a CQ overrun");
	if (work->type == WORK_RECEIVE && !work->status) {
		wc.wc_flags = work->has_immediate ? WITH_IMMEDIATE : 0;
		wc.ex.imm_data = work->immediate;
		wc.src_qp = work->remote_qpn;
	}
	memcpy(entry_at(ring, ring->head.val, sizeof(wc)), &wc, sizeof(wc));
	ring->head.val = next;
	return true;
}

/* rvt_reset_qp() */
static void reset(struct qp *qp)
{
	qp->driver_data = NULL;
	if (!qp->srq)
		ring_of(&qp->object)->head.val = ring_of(&qp->object)->tail.val = 0;
}

const struct queue_operations rdmavt_queues = {
	.locate = locate,
	.complete = complete,
	.reset = reset,
};
