/* erdma: its CQEs. Each names a WQE by its first block, or a receive by its place in the queue. */
#include <endian.h>

#include "mock/providers/erdma/erdma.h"

#define RING 1 /* the pin after the doorbell record's */

enum {
	OPCODE_RECEIVE = 4,
	OPCODE_RECEIVED_WRITE = 5,
	OPCODE_RECEIVED_IMMEDIATE = 12,
	OPCODE_GARBLED = 0xff, /* ours, for a header that does not name its QP */
};

enum syndrome {
	SYNDROME_NONE = 0,
	SYNDROME_GENERAL = 1,
	SYNDROME_RECEIVE_KEY = 3,
	SYNDROME_SEND_FORMAT = 8,
	SYNDROME_SEND_KEY = 10,
	SYNDROME_FLUSH = 15,
	SYNDROME_RETRIES = 16,
};

/* Big-endian, but for the immediate data. */
struct cqe {
	uint32_t header, index, qp_number, immediate, length, reserved[3];
};

static void locate(struct qp *qp, struct work *work)
{
	struct erdma_qp *own = qp->driver_data;
	uint64_t header;

	if (work->type == WORK_RECEIVE)
		return;
	work->id = own->next_block;
	pin_read(qp->object.pins[RING], work->id % own->blocks * BLOCK_BYTES, &header,
		 sizeof(header));
	work->opcode =
		(header >> 32 & 0xfffff) == qp->number ? header >> 27 & 0x1f : OPCODE_GARBLED;
	own->next_block += (header >> 52 & 7) + 1;
}

/* The device tells fewer failures apart than verbs do, so the status may change. */
static enum syndrome syndrome_of(struct work *work)
{
	switch (work->status) {
	case WC_SUCCESS:
		return SYNDROME_NONE;
	case WC_WR_FLUSH_ERR:
		return SYNDROME_FLUSH;
	case WC_RETRY_EXC_ERR:
		return SYNDROME_RETRIES;
	case WC_LOC_QP_OP_ERR:
		return SYNDROME_SEND_FORMAT;
	case WC_LOC_PROT_ERR:
		work->status = work->type == WORK_RECEIVE ? WC_REM_ACCESS_ERR : WC_LOC_ACCESS_ERR;
		return work->type == WORK_RECEIVE ? SYNDROME_RECEIVE_KEY : SYNDROME_SEND_KEY;
	default:
		work->status = WC_GENERAL_ERR;
		return SYNDROME_GENERAL;
	}
}

static uint32_t opcode_of(const struct work *work)
{
	if (work->type != WORK_RECEIVE)
		return work->opcode;
	if (work->is_write_imm)
		return OPCODE_RECEIVED_WRITE;
	return work->has_immediate ? OPCODE_RECEIVED_IMMEDIATE : OPCODE_RECEIVE;
}

static bool complete(struct qp *qp, struct cq *cq, struct work *work)
{
	uint32_t owner = !(cq->produced & cq->entries), of_receive = work->type == WORK_RECEIVE;
	struct cqe cqe = {
		.header = htobe32(owner << 31 | opcode_of(work) << 16 | of_receive << 8 |
				  syndrome_of(work)),
		.index = htobe32((uint16_t)work->id),
		.qp_number = htobe32(qp->number),
		.immediate = be32toh(work->immediate),
		.length = htobe32(work->bytes),
	};

	/* The library has written over a WQE that the device had yet to read. */
	if (work->opcode == OPCODE_GARBLED)
		return true;
	pin_write(cq->object.pins[RING], cq->produced++ % cq->entries * sizeof(cqe), &cqe,
		  sizeof(cqe));
	return true;
}

const struct queue_operations erdma_queues = { .locate = locate, .complete = complete };
