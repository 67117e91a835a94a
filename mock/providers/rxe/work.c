/* rxe: the entries of its rings, and its rules for binding windows. */
#include <stdatomic.h>
#include <string.h>

#include "mock/providers/rxe/rxe.h"

#define SEND_SIGNALLED BIT(1)
#define SEND_SOLICITED BIT(2)
#define SEND_INLINE BIT(3)
#define RECEIVED 128
#define WITH_GRH BIT(0)
#define WITH_IMMEDIATE BIT(1)
#define WITH_INVALIDATE BIT(2) /* the kernel's own value, where IBV_WC_WITH_INV is BIT(3) */
#define WINDOW_ACCESS (0x37f | IB_UVERBS_ACCESS_ZERO_BASED | IB_UVERBS_ACCESS_OPTIONAL_RANGE)

enum {
	SEND_RING,
	RECEIVE_RING
};

static const struct {
	enum work_type type;
	uint32_t completion;
} opcodes[] = {
	[IB_UVERBS_WR_RDMA_WRITE] = { WORK_WRITE, IB_UVERBS_WC_RDMA_WRITE },
	[IB_UVERBS_WR_SEND] = { WORK_SEND, IB_UVERBS_WC_SEND },
	[IB_UVERBS_WR_RDMA_READ] = { WORK_READ, IB_UVERBS_WC_RDMA_READ },
	[IB_UVERBS_WR_RDMA_WRITE_WITH_IMM] = { WORK_WRITE, IB_UVERBS_WC_RDMA_WRITE },
	[IB_UVERBS_WR_SEND_WITH_IMM] = { WORK_SEND, IB_UVERBS_WC_SEND },
	[IB_UVERBS_WR_ATOMIC_CMP_AND_SWP] = { WORK_COMPARE_AND_SWAP, IB_UVERBS_WC_COMP_SWAP },
	[IB_UVERBS_WR_ATOMIC_FETCH_AND_ADD] = { WORK_FETCH_AND_ADD, IB_UVERBS_WC_FETCH_ADD },
	[IB_UVERBS_WR_LOCAL_INV] = { WORK_INVALIDATE, IB_UVERBS_WC_LOCAL_INV },
	[IB_UVERBS_WR_BIND_MW] = { WORK_BIND, IB_UVERBS_WC_BIND_MW },
	[IB_UVERBS_WR_SEND_WITH_INV] = { WORK_SEND_AND_INVALIDATE, IB_UVERBS_WC_SEND },
};

/* Decodes the ring's oldest entry. Only then may the library, which is running, have its place. */
static bool consume(struct rxe_queue_buf *ring, const struct qp *qp, struct work *work,
		    void (*decode)(const struct qp *qp, struct work *work, const void *entry))
{
	uint32_t index = ring->consumer_index;

	if (!ring_count(ring))
		return false;
	atomic_thread_fence(memory_order_acquire);
	decode(qp, work, entry_at(ring, index));
	atomic_thread_fence(memory_order_release);
	ring->consumer_index = (index + 1) & ring->index_mask;
	return true;
}

static bool take_sges(struct work *work, const struct rxe_dma_info *dma, uint32_t limit)
{
	uint64_t left = dma->resid;

	if (dma->num_sge > limit)
		return false;
	for (; work->count < dma->num_sge; work->count++) {
		const struct rxe_sge *from = &dma->sge[work->count];

		work->sges[work->count] =
			(struct sge){ from->addr, MIN(from->length, left), from->lkey };
		left -= work->sges[work->count].length;
	}
	return !left;
}

static void decode_send(const struct qp *qp, struct work *work, const void *wqe)
{
	const struct rxe_send_wqe *entry = wqe;
	const struct rxe_send_wr *request = &entry->wr;

	work->id = request->wr_id;
	work->solicited = request->send_flags & SEND_SOLICITED;
	work->signalled =
		request->send_flags & SEND_SIGNALLED || qp->flags & IB_UVERBS_QP_CREATE_SQ_SIG_ALL;
	if (request->opcode >= ARRAY_SIZE(opcodes) || !opcodes[request->opcode].type) {
		unmodelled(0, "rxe work request %u", request->opcode);
		return;
	}
	work->type = opcodes[request->opcode].type;
	work->opcode = opcodes[request->opcode].completion;
	if (work->type == WORK_BIND) {
		work->remote = (struct sge){ request->wr.mw.addr, request->wr.mw.length,
					     request->wr.mw.mr_lkey };
		work->window_key = request->wr.mw.mw_rkey;
		work->new_key = request->wr.mw.rkey;
		work->access = request->wr.mw.access;
		return;
	}
	work->remote = (struct sge){ .address = entry->iova, .key = request->wr.rdma.rkey };
	if (is_atomic(work->type)) {
		work->remote = (struct sge){ .address = request->wr.atomic.remote_addr,
					     .key = request->wr.atomic.rkey };
		work->compare = request->wr.atomic.compare_add;
		work->operand =
			work->type == WORK_FETCH_AND_ADD ? work->compare : request->wr.atomic.swap;
	}
	work->remote_qpn = request->wr.ud.remote_qpn;
	work->qkey = request->wr.ud.remote_qkey;
	work->ah_number = request->wr.ud.ah_num;
	work->has_immediate = request->opcode == IB_UVERBS_WR_RDMA_WRITE_WITH_IMM ||
			      request->opcode == IB_UVERBS_WR_SEND_WITH_IMM;
	work->window_key = work->immediate = request->ex.invalidate_rkey;
	work->is_inline = request->send_flags & SEND_INLINE;
	if (work->is_inline && entry->dma.resid <= qp->capacity.max_inline_data) {
		work->count = entry->dma.resid;
		memcpy(work->data, entry->dma.inline_data, work->count);
	} else if (work->is_inline || !take_sges(work, &entry->dma, qp->capacity.max_send_sge)) {
		work->type = WORK_MALFORMED;
	}
}

static bool next_send(struct qp *qp, struct work *work)
{
	return consume(ring_of(&qp->object, SEND_RING), qp, work, decode_send);
}

static void decode_receive(const struct qp *qp, struct work *work, const void *wqe)
{
	const struct rxe_recv_wqe *entry = wqe;

	work->id = entry->wr_id;
	work->opcode = RECEIVED;
	take_sges(work, &entry->dma, qp->srq ? qp->srq->max_sge : qp->capacity.max_recv_sge);
}

static bool next_receive(struct qp *qp, struct work *work)
{
	return consume(qp->srq ? ring_of(&qp->srq->object, 0) : ring_of(&qp->object, RECEIVE_RING),
		       qp, work, decode_receive);
}

/* make_send_cqe() and do_complete(): an error completion has only these three members. */
static bool complete(struct qp *qp, struct cq *cq, struct work *work)
{
	struct ib_uverbs_wc completion = { .wr_id = work->id,
					   .status = work->status,
					   .qp_num = qp->number };
	struct rxe_queue_buf *ring = ring_of(&cq->object, 0);

	if (ring_count(ring) == ring->index_mask)
		return queue_overrun(cq);
	if (!work->status) {
		completion.opcode = work->opcode + work->is_write_imm;
		completion.byte_len = work->bytes;
		completion.wc_flags = (work->type == WORK_RECEIVE ? WITH_GRH : 0) |
				      (work->invalidated ? WITH_INVALIDATE : 0);
		completion.ex.invalidate_rkey = work->invalidated ? work->window_key : 0;
		if (work->has_immediate)
			completion.wc_flags |= WITH_IMMEDIATE;
		if (work->has_immediate && work->type == WORK_RECEIVE)
			completion.ex.imm_data = work->immediate;
		if (qp->type == IB_UVERBS_QPT_UD && work->type == WORK_RECEIVE) {
			completion.src_qp = work->remote_qpn;
			/* The driver leaves 0, and UCX then drops every datagram that came by IPv4.
			 */
			completion.sl = service_level_of(qp, work);
		}
	}
	memcpy(entry_at(ring, ring->producer_index), &completion, sizeof(completion));
	atomic_thread_fence(memory_order_release);
	ring->producer_index = (ring->producer_index + 1) & ring->index_mask;
	return true;
}

/* rxe_check_bind_mw() */
static bool may_bind(const struct qp *qp, const struct work *work, const struct mw *mw,
		     const struct key_holder *mr)
{
	bool zero_based = work->access & IB_UVERBS_ACCESS_ZERO_BASED;
	const struct sge *range = &work->remote;

	if (work->access & ~WINDOW_ACCESS || (mw->type == 1 && zero_based))
		return false;
	if (mw->type == 2 &&
	    (mw->holder.length || !range->length || mw->holder.object.pd != qp->object.pd))
		return false;
	if (!range->length)
		return true;
	if (!mr || mr->object.type != OBJECT_MR || mr->key != range->key ||
	    !(mr->access & IB_UVERBS_ACCESS_MW_BIND))
		return false;
	if (work->access & (IB_UVERBS_ACCESS_REMOTE_WRITE | IB_UVERBS_ACCESS_REMOTE_ATOMIC) &&
	    !(mr->access & IB_UVERBS_ACCESS_LOCAL_WRITE))
		return false;
	if (zero_based)
		return range->length <= mr->length;
	return range->address >= mr->iova &&
	       range_fits(range->address - mr->iova, range->length, mr->length);
}

static enum wc_status change_window(struct qp *qp, const struct work *work)
{
	const struct device *device = qp->object.device;
	struct key_holder *mr = key_find(device, work->remote.key);
	struct mw *mw = nic_find_window(device, work->window_key);

	if (work->type == WORK_INVALIDATE)
		return nic_invalidate(qp, work->window_key) ? WC_SUCCESS : WC_LOC_QP_OP_ERR;
	if (!mw || mw->holder.key != work->window_key || !may_bind(qp, work, mw, mr))
		return WC_MW_BIND_ERR;
	mw_unbind(mw);
	mw->holder.key = (mw->holder.key & ~0xffU) | (work->new_key & 0xff);
	mw->holder.access = work->access;
	mw->holder.iova = work->access & IB_UVERBS_ACCESS_ZERO_BASED ? 0 : work->remote.address;
	mw->holder.length = work->remote.length;
	mw->mr_key = work->remote.key;
	mw->mr_address = work->remote.address;
	mw->qp_number = qp->number;
	if (mw->holder.length) {
		mw->counted = (struct mr *)mr;
		mw->counted->windows++;
	}
	return WC_SUCCESS;
}

/* rxe_qp_reset() drops what was posted, with no completions. */
static void reset(struct qp *qp)
{
	for (unsigned int which = SEND_RING; which <= (qp->srq ? SEND_RING : RECEIVE_RING); which++)
		ring_of(&qp->object, which)->consumer_index =
			ring_of(&qp->object, which)->producer_index;
}

static uint32_t unpolled(const struct cq *cq)
{
	return ring_count(ring_of(&cq->object, 0));
}

/* rxe_post_send() */
int rxe_ring_doorbell(struct uverbs_file *file, struct uverbs_request *request)
{
	struct qp *qp;
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_QP, &qp);

	if (error)
		return error;
	if (request_get(request, FIELD_ENTRIES))
		return unmodelled(-EINVAL, "work requests inside POST_SEND");
	if (qp->state < QP_RTS)
		return -EINVAL;
	nic_run(qp);
	request_put(request, FIELD_OUT_BODY, 0);
	return 0;
}

const struct queue_operations rxe_queues = {
	.flushes_own_failures = true, /* flush_send_queue() */
	.quiet_failures = true,
	.receive_fault = WC_LOC_QP_OP_ERR,
	.receive_too_short = WC_LOC_QP_OP_ERR,
	.next_send = next_send,
	.next_receive = next_receive,
	.complete = complete,
	.change_window = change_window,
	.reset = reset,
	.unpolled = unpolled,
};
