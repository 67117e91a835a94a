/* efa: its CQEs. Each gives back the id that the library wrote in the WQE. */
#include <endian.h>
#include <string.h>

#include "mock/providers/efa/efa.h"

#define NO_DESCRIPTOR UINT64_MAX
#define LAST_DESCRIPTOR BIT(31)

/* A QP's map entries */
enum {
	SEND_DOORBELL,
	SEND_RING,
	RECEIVE_DOORBELL,
	RECEIVE_RING,
};

enum {
	CQE_PHASE = 1 << 0,
	CQE_OF_SEND = 1 << 1,
	CQE_OF_RECEIVE = 2 << 1,
	CQE_HAS_IMMEDIATE = 1 << 3,
	CQE_READ = 1 << 4,
	CQE_WRITE = 2 << 4,
};

struct cqe {
	uint16_t id;
	uint8_t status, flags;
	uint16_t qp_number, length, ah, source_qp;
	uint32_t immediate;
};

struct receive_descriptor {
	uint64_t address;
	uint16_t id, length;
	uint32_t key_and_flags;
};

static const uint8_t statuses[] = {
	[WC_WR_FLUSH_ERR] = 1,	   [WC_LOC_QP_OP_ERR] = 3,  [WC_LOC_PROT_ERR] = 5,
	[WC_LOC_LEN_ERR] = 6,	   [WC_REM_ACCESS_ERR] = 7, [WC_RNR_RETRY_EXC_ERR] = 10,
	[WC_REM_INV_REQ_ERR] = 11, [WC_RETRY_EXC_ERR] = 13, [WC_REM_OP_ERR] = 14,
};

static uint16_t read_16(const struct qp *qp, unsigned int entry, size_t offset)
{
	uint16_t value;

	memcpy(&value, qp->object.entries[entry]->buffer->data + offset, sizeof(value));
	return value;
}

/* Takes the descriptors of one receive, as far as the doorbell has given them. */
static uint64_t take_descriptors(struct qp *qp)
{
	struct efa_qp *own = qp->driver_data;
	uint16_t end = read_16(qp, RECEIVE_DOORBELL, own->doorbell_offset);
	struct receive_descriptor descriptor = {};
	uint64_t id = NO_DESCRIPTOR;

	while (own->next_descriptor != end && !(descriptor.key_and_flags & LAST_DESCRIPTOR)) {
		size_t offset = own->next_descriptor++ * sizeof(descriptor) % own->receive_bytes;

		memcpy(&descriptor, qp->object.entries[RECEIVE_RING]->buffer->data + offset,
		       sizeof(descriptor));
		id = id == NO_DESCRIPTOR ? descriptor.id : id;
	}
	return id;
}

static void locate(struct qp *qp, struct work *work)
{
	const struct efa_qp *own = qp->driver_data;
	uint32_t entries = qp->capacity.max_send_wr;

	if (work->type == WORK_RECEIVE)
		work->id = take_descriptors(qp);
	else
		work->id = read_16(qp, SEND_RING,
				   own->send_offset +
					   work->id % entries * (own->send_bytes / entries));
}

static uint8_t flags_of(const struct work *work)
{
	if (work->type == WORK_RECEIVE)
		return CQE_OF_RECEIVE | (work->has_immediate ? CQE_HAS_IMMEDIATE : 0) |
		       (work->is_write_imm ? CQE_WRITE : 0);
	return CQE_OF_SEND | (work->type == WORK_READ ? CQE_READ : 0) |
	       (work->type == WORK_WRITE ? CQE_WRITE : 0);
}

static bool complete(struct qp *qp, struct cq *cq, struct work *work)
{
	const struct efa_qp *own = qp->driver_data;
	unsigned int sub_cq = work->type == WORK_RECEIVE ? own->receive_sub_cq : 0;
	uint32_t *produced = &((struct efa_cq *)cq->driver_data)->produced[sub_cq];
	size_t slot = (size_t)sub_cq * cq->entries + *produced % cq->entries;
	struct cqe cqe = {
		.id = work->id,
		.status = statuses[work->status],
		.flags = flags_of(work) | (*produced / cq->entries % 2 ? 0 : CQE_PHASE),
		.qp_number = qp->number,
		.length = work->bytes,
		.source_qp = work->remote_qpn,
		.immediate = be32toh(work->immediate),
	};

	if (work->status == WC_RETRY_EXC_ERR)
		work->status = WC_RESP_TIMEOUT_ERR;
	/* The library has accepted a receive of which it told the device nothing. */
	if (work->id == NO_DESCRIPTOR)
		return true;
	memcpy(cq->object.entries[0]->buffer->data + slot * cq->entry_size, &cqe, sizeof(cqe));
	++*produced;
	return true;
}

static void reset(struct qp *qp)
{
	((struct efa_qp *)qp->driver_data)->next_descriptor = 0;
}

const struct queue_operations efa_queues = { .locate = locate,
					     .complete = complete,
					     .reset = reset };
