/*
 * mana: its CQEs. One for sends gives the last PSN that was acknowledged. A queue that fails gets
 * a single CQE, and the library flushes the rest by itself.
 */
#include <endian.h>

#include "mock/providers/mana/mana.h"

#define PSN_MASK 0xffffff
#define SGE_BYTES 16
#define WQE_UNIT_BYTES 32
#define OF_SEND_QUEUE BIT(24)

enum {
	CQE_RECEIVED = 3,
	CQE_RECEIVED_IMMEDIATE = 4,
	CQE_RECEIVED_WRITE = 6,
	CQE_ACKNOWLEDGED = 7,
	CQE_ERROR = 34,
};

struct cqe {
	uint32_t type_and_error, length, psn, immediate, receive_offset, reserved[10];
	uint32_t queue_and_owner;
};

static const uint16_t errors[] = {
	[WC_LOC_LEN_ERR] = 0x102,  [WC_LOC_QP_OP_ERR] = 0x211, [WC_LOC_PROT_ERR] = 0x207,
	[WC_WR_FLUSH_ERR] = 0x1c7, [WC_REM_INV_REQ_ERR] = 0x3, [WC_REM_ACCESS_ERR] = 0x162,
	[WC_REM_OP_ERR] = 0x163,   [WC_RETRY_EXC_ERR] = 0x1c6, [WC_RNR_RETRY_EXC_ERR] = 0x164,
};

static uint32_t packets_of(const struct qp *qp, const struct posted_work *posted)
{
	uint64_t mtu = 128U << qp->attributes.path_mtu, bytes = 0;

	for (unsigned int i = 0; i < posted->count; i++)
		bytes += posted->sges[i].length;
	return MAX((bytes + mtu - 1) / mtu, 1);
}

/* A send's id is its first PSN, and a receive's its offset. */
static void locate(struct qp *qp, struct work *work)
{
	struct mana_qp *own = qp->driver_data;

	if (work->type == WORK_RECEIVE) {
		work->id = own->receive_bytes;
		own->receive_bytes +=
			align_up((1 + MAX(work->posted->count, 1)) * SGE_BYTES, WQE_UNIT_BYTES);
	} else {
		work->id = qp->attributes.sq_psn + own->packets;
		own->packets += packets_of(qp, work->posted);
	}
}

static struct cqe cqe_of(const struct qp *qp, const struct work *work)
{
	if (work->status)
		return (struct cqe){ CQE_ERROR | errors[work->status] << 8,
				     .psn = work->id & PSN_MASK };
	if (work->type != WORK_RECEIVE)
		return (struct cqe){ CQE_ACKNOWLEDGED,
				     .psn = (work->id + packets_of(qp, work->posted) - 1) &
					    PSN_MASK };
	return (struct cqe){
		.type_and_error = work->is_write_imm  ? CQE_RECEIVED_WRITE :
				  work->has_immediate ? CQE_RECEIVED_IMMEDIATE :
							CQE_RECEIVED,
		.length = work->bytes,
		.immediate = be32toh(work->immediate),
		.receive_offset = work->id,
	};
}

static bool complete(struct qp *qp, struct cq *cq, struct work *work)
{
	struct mana_qp *own = qp->driver_data;
	bool is_receive = work->type == WORK_RECEIVE;
	bool *failed = is_receive ? &own->receive_failed : &own->send_failed;
	uint32_t owner = (cq->produced / cq->entries + 1) % 8;
	struct cqe cqe = cqe_of(qp, work);

	if (*failed)
		return true;
	*failed = work->status;
	cqe.queue_and_owner = owner << 29 | (is_receive ? 0 : OF_SEND_QUEUE) | qp->number;
	pin_write(cq->object.pins[0], cq->produced++ % cq->entries * sizeof(cqe), &cqe,
		  sizeof(cqe));
	return true;
}

static void reset(struct qp *qp)
{
	*(struct mana_qp *)qp->driver_data = (struct mana_qp){};
}

const struct queue_operations mana_queues = { .locate = locate,
					      .complete = complete,
					      .reset = reset };
