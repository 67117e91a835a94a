/* mlx4: completions, as the device writes them. They are big-endian. */
#include <endian.h>

#include "mock/providers/mellanox.h"
#include "mock/providers/mlx4/mlx4.h"

#define OWNER BIT(7)
#define IS_SEND BIT(6)
#define HAS_GRH BIT(31)
#define SRQ_LINK_OFFSET 2

enum {
	RECEIVED_WRITE_IMMEDIATE = 0x00,
	RECEIVED = 0x01,
	RECEIVED_IMMEDIATE = 0x02,
	OPCODE_RESIZE = 0x16,
	OPCODE_ERROR = 0x1e,
};

/* The last 32 bytes of a CQ's entry. */
struct completion {
	uint32_t qp, immediate, source; /* a QP, or on XRC the SRQ */
	uint16_t service_level, source_lid;
	uint32_t unused1, bytes;
	uint16_t wqe_index;
	uint8_t vendor_error, syndrome;
	uint8_t unused2[3], owner_and_opcode;
};

static uint64_t entry_end(const struct cq *cq, uint32_t index)
{
	return ((index & cq->entries) + 1ULL) * cq->entry_size;
}

/* The library owns an entry if this bit is that of the lap that it expects. */
static uint8_t owner_of(const struct cq *cq, uint32_t index)
{
	return index & (cq->entries + 1) ? OWNER : 0;
}

/* The library only zeroes a ring, which would make it look full. */
void mlx4_take_ring(const struct cq *cq)
{
	for (uint32_t i = 0; i <= cq->entries; i++) {
		uint8_t owner = owner_of(cq, cq->produced + i) ^ OWNER;

		if (owner)
			pin_write(cq->object.pins[PIN_RING], entry_end(cq, cq->produced + i) - 1,
				  &owner, 1);
	}
}

static uint32_t consumed(const struct cq *cq)
{
	uint32_t record;

	pin_read(cq->object.pins[PIN_RECORD], 0, &record, sizeof(record));
	return be32toh(record);
}

static bool produce(struct cq *cq, struct completion *completion)
{
	if (queue_unpolled(cq, consumed(cq)) > cq->entries)
		return unmodelled(false, "a CQ overrun");
	completion->owner_and_opcode |= owner_of(cq, cq->produced);
	pin_write(cq->object.pins[PIN_RING], entry_end(cq, cq->produced++) - sizeof(*completion),
		  completion, sizeof(*completion));
	return true;
}

void mlx4_leave_ring(struct cq *cq)
{
	if (produce(cq, &(struct completion){ .owner_and_opcode = OPCODE_RESIZE }))
		queue_note_resize(cq, consumed(cq));
}

/* An SRQ is a list, in which each WQE names the next. */
static void locate(struct qp *qp, struct work *work)
{
	struct srq *srq = qp->srq;
	uint16_t next;

	if (!srq || work->type != WORK_RECEIVE)
		return;
	work->id = srq->next;
	pin_read(srq->object.pins[PIN_RING],
		 (uint64_t)srq->next * srq->entry_size + SRQ_LINK_OFFSET, &next, sizeof(next));
	srq->next = be16toh(next) & srq->entries;
}

static uint8_t opcode_of(const struct work *work)
{
	if (work->type != WORK_RECEIVE)
		return IS_SEND | (work->status ? OPCODE_ERROR : mellanox_opcode(work));
	if (work->status)
		return OPCODE_ERROR;
	if (work->is_write_imm)
		return RECEIVED_WRITE_IMMEDIATE;
	return work->has_immediate ? RECEIVED_IMMEDIATE : RECEIVED;
}

static bool complete(struct qp *qp, struct cq *cq, struct work *work)
{
	const struct device *device = qp->object.device;
	bool has_grh = qp->type == IB_UVERBS_QPT_UD && port_needs_grh(device);

	return produce(cq,
		       &(struct completion){
			       .qp = htobe32(qp->number),
			       .immediate = work->immediate,
			       .source = htobe32((qp->xrcd ? qp->srq->number : work->remote_qpn) |
						 (has_grh ? HAS_GRH : 0)),
			       .source_lid = htobe16(device->lid),
			       .bytes = htobe32(work->bytes),
			       .wqe_index = htobe16(work->id),
			       .syndrome = mellanox_syndrome(work->status),
			       .owner_and_opcode = opcode_of(work),
		       });
}

const struct queue_operations mlx4_queues = { .locate = locate, .complete = complete };
