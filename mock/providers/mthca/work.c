/* mthca: completions, as the device writes them. They are big-endian, and name a WQE by its offset.
 */
#include <endian.h>

#include "mock/providers/mellanox.h"
#include "mock/providers/mthca/mthca.h"

#define OWNED_BY_DEVICE 0x80
#define IS_SEND 0x80
#define NEXT_SIZE_MASK 0x3fU
#define NEXT_HAS_DOORBELL BIT(7)

/* A receive has the opcode of its last packet. */
enum {
	RECEIVED = 0x04,
	RECEIVED_IMMEDIATE = 0x05,
	RECEIVED_WRITE_IMMEDIATE = 0x0b,
	RECEIVE_ERROR = 0xfe,
	SEND_ERROR = 0xff,
};

struct completion {
	uint32_t qp, unused1, source_qp;
	uint16_t service_level, source_lid;
	union {
		uint32_t immediate;
		uint8_t syndrome; /* followed by a count of doorbells, which stays 0 here */
	};
	uint32_t bytes, wqe;
	uint8_t opcode, is_send, unused2, owner;
};

/* Each WQE starts by telling of the next. */
struct next_segment {
	uint32_t offset_and_opcode, size_and_flags;
};

/* NULL unless its MR is still there, and holds so many bytes. */
static const struct pin *ring_pin(const struct device *device, const struct mthca_ring *ring,
				  uint64_t end)
{
	const struct key_holder *mr = key_find(device, ring->lkey);

	return mr && mr->key == ring->lkey && end <= mr->length ? mr->object.pins[0] : NULL;
}

static struct next_segment read_link(const struct device *device, const struct mthca_ring *ring,
				     uint64_t offset)
{
	const struct pin *pin = ring_pin(device, ring, offset + sizeof(struct next_segment));
	struct next_segment link = {};

	if (pin)
		pin_read(pin, offset, &link, sizeof(link));
	return (struct next_segment){ be32toh(link.offset_and_opcode),
				      be32toh(link.size_and_flags) };
}

static void locate(struct qp *qp, struct work *work)
{
	const struct mthca_ring *ring = qp->driver_data;
	struct srq *srq = qp->srq;

	if (work->type != WORK_RECEIVE) {
		work->id = ring->send_offset +
			   work->id % MAX(qp->capacity.max_send_wr, 1) * ring->send_wqe_bytes;
	} else if (!srq) {
		work->id = work->id % MAX(qp->capacity.max_recv_wr, 1) * ring->receive_wqe_bytes;
	} else {
		work->id = srq->next;
		srq->next = read_link(qp->object.device, srq->driver_data, srq->next)
				    .offset_and_opcode &
			    ~NEXT_SIZE_MASK;
	}
}

/*
 * On Tavor an error CQE stands for the rest of the sends that came with the same doorbell, and the
 * library flushes those by following their links. Returns whether @work is one of them.
 */
static bool is_flushed_by_library(const struct qp *qp, const struct work *work)
{
	struct mthca_ring *ring = qp->driver_data;
	bool chained = ring->chained;
	uint32_t next;

	if (is_mem_free(qp->object.device) || work->type == WORK_RECEIVE || !work->status)
		return false;
	next = read_link(qp->object.device, ring, work->id).size_and_flags;
	ring->chained = next & NEXT_SIZE_MASK && !(next & NEXT_HAS_DOORBELL);
	return chained;
}

static uint8_t opcode_of(const struct work *work)
{
	if (work->type != WORK_RECEIVE)
		return work->status ? SEND_ERROR : mellanox_opcode(work);
	if (work->status)
		return RECEIVE_ERROR;
	if (work->is_write_imm)
		return RECEIVED_WRITE_IMMEDIATE;
	return work->has_immediate ? RECEIVED_IMMEDIATE : RECEIVED;
}

static bool complete(struct qp *qp, struct cq *cq, struct work *work)
{
	struct completion old, completion = {
		.qp = htobe32(qp->number),
		.source_qp = htobe32(work->remote_qpn),
		.source_lid = htobe16(qp->object.device->lid),
		.immediate = work->status ? 0 : work->immediate,
		.bytes = htobe32(work->bytes),
		.wqe = htobe32(work->id),
		.opcode = opcode_of(work),
		.is_send = work->type == WORK_RECEIVE ? 0 : IS_SEND,
	};
	uint64_t offset = (cq->produced & cq->entries) * sizeof(completion);
	const struct pin *pin =
		ring_pin(qp->object.device, cq->driver_data, offset + sizeof(completion));

	/* With no ring the completion is lost, through the library's fault. */
	if (is_flushed_by_library(qp, work) || !pin)
		return true;
	pin_read(pin, offset, &old, sizeof(old));
	if (!(old.owner & OWNED_BY_DEVICE))
		return unmodelled(false, "a CQ overrun");
	if (work->status)
		completion.syndrome = mellanox_syndrome(work->status);
	pin_write(pin, offset, &completion, sizeof(completion));
	cq->produced++;
	return true;
}

static void reset(struct qp *qp)
{
	((struct mthca_ring *)qp->driver_data)->chained = false;
}

const struct queue_operations mthca_queues = { .locate = locate,
					       .complete = complete,
					       .reset = reset };
