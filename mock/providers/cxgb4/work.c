/* cxgb4: its CQEs. Failed work gets none: the kernel marks the queues, and the library flushes. */
#include <endian.h>
#include <string.h>

#include "mock/providers/cxgb4/cxgb4.h"

#define QPN_SHIFT 12
#define OF_SEND_QUEUE BIT(4)
#define GENERATION_BIT BIT(63)

enum opcode {
	OPCODE_WRITE = 0,
	OPCODE_READ_RESPONSE = 2,
	OPCODE_SEND = 3,
	OPCODE_WRITE_IMM = 8,
};

/* Big-endian, but for the index, which it gives back as the library wrote it. */
struct cqe {
	uint32_t header, length, stag;
	union {
		uint32_t msn;
		struct {
			uint16_t reserved, index;
		} send;
	};
	uint32_t immediate, rqe;
	uint64_t reserved[4], generation;
};
static_assert(sizeof(struct cqe) == CQE_BYTES, "the device's layout");

struct status_entry {
	uint8_t of_device[12], error;
	uint16_t wq_producer_index __attribute__((aligned(4))), consumer_index, producer_index;
};

/* A QP's driver_data, until it is reset. */
struct connection {
	uint32_t messages; /* that it has received */
	bool flushed;
};

static struct connection *connection_of(struct qp *qp)
{
	return qp->driver_data = qp->driver_data ?: POOL_NEW(struct connection);
}

static void *entry_at(const struct uobject *object, unsigned int ring, size_t index, size_t size)
{
	return (char *)object->entries[ring]->buffer->data + index * size;
}

static void mark_cq(struct cq *cq)
{
	((struct status_entry *)entry_at(&cq->object, 0, cq_slots(cq), CQE_BYTES))->error = 1;
	channel_notify(cq, true);
}

/* flush_qp() */
void cxgb4_flush(struct qp *qp)
{
	struct status_entry *status =
		qp->srq ? entry_at(&qp->object, 0, qp->capacity.max_send_wr + 1, SEND_BYTES) :
			  entry_at(&qp->object, 1, qp->capacity.max_recv_wr + 1, RECEIVE_BYTES);

	if (connection_of(qp)->flushed)
		return;
	connection_of(qp)->flushed = true;
	status->error = 1;
	mark_cq(qp->recv_cq);
	mark_cq(qp->send_cq);
}

/* The library holds an SRQ's receives back while others have completed out of order. */
static bool next_receive(struct qp *qp, struct work *work)
{
	const struct srq *srq = qp->srq;

	if (!work->posted)
		return false;
	if (srq) {
		const struct status_entry *status =
			entry_at(&srq->object, 0, srq->entries + 1, RECEIVE_BYTES);

		work->id %= srq->entries + 1;
		if (status->producer_index == work->id)
			return false;
	}
	work->count = work->posted->count;
	memcpy(work->sges, work->posted->sges, work->count * sizeof(*work->sges));
	return true;
}

/* Every read gets a CQE, which does not say whose it is. */
static void locate(struct qp *qp, struct work *work)
{
	(void)qp;
	work->signalled |= work->type == WORK_READ;
}

static bool complete(struct qp *qp, struct cq *cq, struct work *work)
{
	struct cqe cqe = { .length = htobe32(work->bytes) };
	uint32_t header;

	if (work->status) {
		work->status = WC_WR_FLUSH_ERR;
		cxgb4_flush(qp);
		return work->type == WORK_RECEIVE ? !qp->srq : work->posted->signalled;
	}
	if (work->type == WORK_RECEIVE) {
		header = work->is_write_imm ? OPCODE_WRITE_IMM : OPCODE_SEND;
		cqe.msn = htobe32(++connection_of(qp)->messages);
		cqe.immediate = work->immediate;
		cqe.rqe = qp->srq ? htobe32(FIRST_RQE + work->id) : 0;
	} else if (work->type == WORK_READ) {
		header = OPCODE_READ_RESPONSE;
	} else {
		header = OF_SEND_QUEUE | (work->type == WORK_WRITE ? OPCODE_WRITE : OPCODE_SEND);
		cqe.send.index = work->id % (qp->capacity.max_send_wr + 1);
	}
	cqe.header = htobe32(qp->number << QPN_SHIFT | header);
	cqe.generation = cq->produced / cq_slots(cq) % 2 ? 0 : htobe64(GENERATION_BIT);
	memcpy(entry_at(&cq->object, 0, cq->produced++ % cq_slots(cq), CQE_BYTES), &cqe, CQE_BYTES);
	return work->type == WORK_RECEIVE || work->posted->signalled;
}

static void reset(struct qp *qp)
{
	qp->driver_data = NULL;
}

const struct queue_operations cxgb4_queues = {
	.next_receive = next_receive,
	.locate = locate,
	.complete = complete,
	.reset = reset,
};
