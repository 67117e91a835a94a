/*
 * ionic's CQEs. A reliable QP's sends are acknowledged by message sequence number (MSN), and a
 * datagram by its index. One flush CQE stands for all of a queue, whose requests the library then
 * reports; the model writes it when the queue first has something to flush.
 */
#include "mock/providers/ionic/ionic.h"

#define IS_ERROR BIT(1)

enum cqe_type {
	CQE_RECEIVE = 1,
	CQE_SEND_BY_MSN,
	CQE_SEND_BY_INDEX,
};

/* The indices are little-endian, and the rest big-endian. */
struct cqe {
	union {
		struct {
			uint64_t index;
			uint32_t opcode_and_source_qp;
			uint8_t source_mac_and_vlan[8];
			uint32_t immediate;
		} receive;
		struct {
			uint32_t reserved, msn;
			uint64_t more_reserved, index;
		} send;
	};
	uint32_t status_or_bytes, qp_and_flags;
};

static const uint8_t statuses[] = {
	[WC_LOC_LEN_ERR] = 1,	     [WC_LOC_QP_OP_ERR] = 2, [WC_LOC_PROT_ERR] = 3,
	[WC_WR_FLUSH_ERR] = 4,	     [WC_MW_BIND_ERR] = 5,   [WC_REM_INV_REQ_ERR] = 8,
	[WC_REM_ACCESS_ERR] = 9,     [WC_REM_OP_ERR] = 10,   [WC_RETRY_EXC_ERR] = 11,
	[WC_RNR_RETRY_EXC_ERR] = 12,
};

/* ionic_poll_send() passes over no datagram that has not had a CQE, signalled or not. */
static void locate(struct qp *qp, struct work *work)
{
	work->signalled |= qp->type == IB_UVERBS_QPT_UD;
}

static enum cqe_type describe(const struct qp *qp, const struct work *work, struct cqe *cqe)
{
	const struct ionic_queue_pair *own = qp->driver_data;
	uint32_t index = work->id % own->depths[work->type == WORK_RECEIVE];
	uint32_t opcode = work->is_write_imm ? 3 : work->has_immediate ? 2 : 0;

	cqe->status_or_bytes = htobe32(work->status ? statuses[work->status] : work->bytes);
	if (work->type == WORK_RECEIVE) {
		cqe->receive.index = index;
		cqe->receive.opcode_and_source_qp = htobe32(opcode << 24 | work->remote_qpn);
		cqe->receive.immediate = work->immediate;
		return CQE_RECEIVE;
	}
	if (qp->type == IB_UVERBS_QPT_UD || work->status == WC_WR_FLUSH_ERR) {
		cqe->send.index = index;
		return CQE_SEND_BY_INDEX;
	}
	cqe->send.msn = htobe32(work->id + 1);
	return CQE_SEND_BY_MSN;
}

static bool complete(struct qp *qp, struct cq *cq, struct work *work)
{
	struct ionic_queue_pair *own = qp->driver_data;
	struct ionic_ring *ring =
		&((struct ionic_completion_queue *)cq->driver_data)->rings[own->engine];
	bool is_receive = work->type == WORK_RECEIVE;
	bool colour = !(ring->produced / ring->depth % 2);
	struct cqe cqe = {};
	enum cqe_type type = describe(qp, work, &cqe);

	if (!own->flushing[is_receive]) {
		cqe.qp_and_flags = htobe32(qp->number << 8 | type << 5 |
					   (work->status ? IS_ERROR : 0) | colour);
		pin_write(cq->object.pins[ring->pin], ring->produced++ % ring->depth * sizeof(cqe),
			  &cqe, sizeof(cqe));
	}
	own->flushing[is_receive] |= work->status == WC_WR_FLUSH_ERR;
	return is_receive || work->posted->signalled;
}

static void reset(struct qp *qp)
{
	struct ionic_queue_pair *own = qp->driver_data;

	own->flushing[0] = own->flushing[1] = false;
}

const struct queue_operations ionic_queues = { .locate = locate,
					       .complete = complete,
					       .reset = reset };
