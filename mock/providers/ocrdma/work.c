/*
 * ocrdma: its CQEs. One for a send stands for all before it. A QP that fails gets one error CQE in
 * each of its CQs, from which the library flushes the rest; see ocrdma_poll_cq() in the kernel.
 */
#include <endian.h>
#include <string.h>

#include "mock/providers/ocrdma/ocrdma.h"

#define TAG_AT 4 /* in an RQE */
#define TAG_SHIFT 16
#define DATAGRAM_LENGTH_SHIFT 16
#define STATUS_SHIFT 16
#define DATAGRAM_STATUS_SHIFT 24
#define WRITE_IMM BIT(27)
#define WITH_IMMEDIATE BIT(28)
#define OF_RECEIVE BIT(29)
#define VALID BIT(31)

struct cqe {
	uint32_t index_or_immediate, length, tag_and_qpn, flags;
};
static_assert(sizeof(struct cqe) == CQE_BYTES, "the device's layout");

/* A QP's driver_data, until it is reset. */
struct reported {
	uint32_t sends; /* that a CQE has covered */
	bool send_error, receive_error;
};

/* An SRQ's receives may complete in any order, so the library gives each a tag. */
static void locate(struct qp *qp, struct work *work)
{
	const struct srq *srq = work->type == WORK_RECEIVE ? qp->srq : NULL;
	uint32_t tag = 0;

	if (srq)
		memcpy(&tag,
		       (char *)srq->object.entries[0]->buffer->data +
			       work->id % slots_for(srq->entries) * RECEIVE_BYTES + TAG_AT,
		       sizeof(tag));
	work->opcode = tag;
}

/* Skyhawk turns the valid bit over on each lap. On older hardware the library clears it. */
static void put(struct cq *cq, struct cqe cqe)
{
	struct cqe *ring = (struct cqe *)cq->object.entries[0]->buffer->data;

	if (!is_skyhawk(cq->object.device) || !(cq->produced / CQ_SLOTS % 2))
		cqe.flags |= VALID;
	ring[cq->produced++ % CQ_SLOTS] = cqe;
}

static void put_send(const struct qp *qp, uint32_t id, enum wc_status status)
{
	put(qp->send_cq,
	    (struct cqe){ .index_or_immediate = id % slots_for(qp->capacity.max_send_wr),
			  .tag_and_qpn = qp->number,
			  .flags = status << STATUS_SHIFT });
}

static void put_receive(const struct qp *qp, const struct work *work)
{
	struct cqe cqe = { be32toh(work->immediate), work->bytes,
			   work->opcode << TAG_SHIFT | qp->number, OF_RECEIVE };

	if (work->has_immediate)
		cqe.flags |= work->is_write_imm ? WRITE_IMM : WITH_IMMEDIATE;
	if (qp->type == IB_UVERBS_QPT_UD) {
		cqe.length <<= DATAGRAM_LENGTH_SHIFT;
		cqe.flags |= work->status << DATAGRAM_STATUS_SHIFT | work->remote_qpn;
	} else {
		cqe.flags |= work->status << STATUS_SHIFT;
	}
	put(qp->recv_cq, cqe);
}

/* Its statuses are numbered as the specification's, as far as any here goes. */
static bool complete(struct qp *qp, struct cq *cq, struct work *work)
{
	struct reported *reported = qp->driver_data = qp->driver_data ?: POOL_NEW(struct reported);
	bool is_receive = work->type == WORK_RECEIVE;

	if (reported->send_error || reported->receive_error)
		work->status = WC_WR_FLUSH_ERR;
	if ((reported->send_error && cq == qp->send_cq) ||
	    (reported->receive_error && cq == qp->recv_cq))
		return true;
	if (is_receive) {
		reported->receive_error = work->status;
		put_receive(qp, work);
		return true;
	}
	/* The library gives an error to the oldest send that it has. */
	if (work->status && reported->sends != work->id)
		put_send(qp, work->id - 1, WC_SUCCESS);
	reported->sends = work->id + 1;
	reported->send_error = work->status;
	put_send(qp, work->id, work->status);
	return true;
}

static void reset(struct qp *qp)
{
	qp->driver_data = NULL;
}

const struct queue_operations ocrdma_queues = {
	.locate = locate,
	.complete = complete,
	.reset = reset,
};
