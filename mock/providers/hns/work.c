/*
 * hns's CQEs. A real device waits for the driver or the library to move a failed QP to the error
 * state before it flushes; this one does not wait.
 */
#include "mock/nic/dma.h"
#include "mock/providers/hns/hns.h"

#define IN_RECEIVE_WQE BIT(5)
#define IS_RECEIVE BIT(6)
#define OWNER BIT(7)
#define IN_CQE BIT(24)
#define HAS_GRH BIT(30)
#define PORT_ROCE_V2_IPV6 2

/* Little-endian. HIP08's ends before the payload. */
struct cqe {
	uint8_t opcode_and_flags, status;
	uint16_t wqe_index;
	uint32_t immediate, srq_and_flags, qp_number, bytes;
	uint8_t source_mac[6];
	uint16_t port_type;
	uint32_t source_qp_and_flags;
	uint8_t payload[32];
};

static uint8_t opcode_of(const struct work *work)
{
	switch (work->type) {
	case WORK_RECEIVE:
		return IS_RECEIVE | (work->is_write_imm ? 0 : work->has_immediate ? 2 : 1);
	case WORK_WRITE:
		return work->has_immediate ? 4 : 3;
	case WORK_READ:
		return 5;
	case WORK_COMPARE_AND_SWAP:
		return 6;
	case WORK_FETCH_AND_ADD:
		return 7;
	default:
		return work->has_immediate ? 2 : 0;
	}
}

/* An SRQ's WQEs are taken in the order that its index queue gives. */
static void locate(struct qp *qp, struct work *work)
{
	uint32_t index;

	if (work->type != WORK_RECEIVE || !qp->srq)
		return;
	pin_read(qp->srq->object.pins[PIN_INDEX_QUEUE], work->id % qp->srq->entries * sizeof(index),
		 &index, sizeof(index));
	work->id = index;
}

/* The message, which the NIC has already put in the receive's buffers. */
static void read_back(const struct qp *qp, const struct work *work, uint8_t *data)
{
	struct scatter buffers;

	if (dma_gather(dma_receiver(qp), work->sges, work->count, work->bytes, 0, &buffers))
		dma_read(&buffers, data);
}

/* HIP09 puts a short message in the CQE, and HIP08 in the WQE, for the library to copy. */
static void leave_inline(const struct qp *qp, const struct work *work, struct cqe *cqe)
{
	const struct device *device = qp->object.device;

	if (work->status || work->is_write_imm || qp->type == IB_UVERBS_QPT_UD || !work->bytes ||
	    work->bytes > sizeof(cqe->payload))
		return;
	if (is_hip09(device)) {
		read_back(qp, work, cqe->payload);
		cqe->srq_and_flags |= IN_CQE;
	} else if (generation_is(device, GENERATION_OLDER) && !qp->srq) {
		const struct pin *ring = qp->object.pins[PIN_RING];
		uint64_t stride = (uint64_t)qp->capacity.max_recv_sge * SGE_BYTES;
		uint64_t entries = qp->capacity.max_recv_wr;
		/* The receive queue comes last. */
		uint64_t start = ring->length - align_up(entries * stride, PAGE_BYTES);

		read_back(qp, work, cqe->payload);
		pin_write(ring, start + work->id % entries * stride, cqe->payload, work->bytes);
		cqe->opcode_and_flags |= IN_RECEIVE_WQE;
	}
}

static bool complete(struct qp *qp, struct cq *cq, struct work *work)
{
	const struct pin *ring = cq->object.pins[PIN_RING];
	uint64_t offset = (uint64_t)(cq->produced & cq->entries) * cq->entry_size;
	struct cqe cqe = {
		/* The owner bit flips each time that the ring wraps. */
		.opcode_and_flags =
			opcode_of(work) | (cq->produced & (cq->entries + 1) ? 0 : OWNER),
		/* The remote errors start at 0x12; the local ones are the statuses themselves. */
		.status = work->status >= WC_REM_INV_REQ_ERR ?
				  work->status - WC_REM_INV_REQ_ERR + 0x12 :
				  work->status,
		.wqe_index = work->id,
		.immediate = be32toh(work->immediate),
		.srq_and_flags = qp->xrcd ? qp->srq->number : 0,
		.qp_number = qp->number,
		.bytes = work->bytes,
		.port_type = PORT_ROCE_V2_IPV6,
		.source_qp_and_flags =
			work->remote_qpn | (qp->type == IB_UVERBS_QPT_UD ? HAS_GRH : 0),
	};
	uint32_t consumed;

	pin_read(cq->object.pins[PIN_CONSUMER_INDEX], 0, &consumed, sizeof(consumed));
	if (((cq->produced - consumed) & 0xffffff) > cq->entries)
		return unmodelled(false, "a CQ overrun");
	if (work->type == WORK_RECEIVE)
		leave_inline(qp, work, &cqe);
	pin_write(ring, offset, &cqe, cq->entry_size);
	cq->produced++;
	return true;
}

const struct queue_operations hns_queues = { .locate = locate, .complete = complete };
