/* mlx5: completions, as the device writes them. All are big-endian. */
#include <stdatomic.h>
#include <string.h>

#include "mock/nic/dma.h"
#include "mock/providers/mlx5/mlx5.h"

/* Where short data lies: in the completion's own first half, or in the 64 bytes before it. */
#define DATA_IN_32 BIT(2)
#define DATA_IN_64 BIT(3)

/* In a CQ's doorbell record */
#define INDEX_MASK 0xffffff
#define SOLICITED_ONLY BIT(24)
#define EVENTS_SHIFT 28

#define HAS_GRH BIT(28)

/* The last 64 bytes of a CQ's entry. */
struct completion {
	uint8_t unused0[22];
	uint16_t source_lid;
	uint32_t source_qp, unused1;
	uint32_t user_index, key_or_immediate, unused2, bytes;
	uint8_t unused3[7], syndrome;
	uint32_t opcode_and_qp;
	uint16_t entry_index;
	uint8_t unused4, kind_and_owner;
};

enum {
	KIND_SENT = 0,
	KIND_WRITE_WITH_IMMEDIATE = 1,
	KIND_RECEIVED = 2,
	KIND_RECEIVED_WITH_IMMEDIATE = 3,
	KIND_RECEIVED_AND_INVALIDATED = 4,
	KIND_RESIZED = 5,
	KIND_SEND_ERROR = 13,
	KIND_RECEIVE_ERROR = 14
};

static unsigned int kind_of(const struct work *work)
{
	if (work->type != WORK_RECEIVE)
		return work->status ? KIND_SEND_ERROR : KIND_SENT;
	if (work->status)
		return KIND_RECEIVE_ERROR;
	if (work->has_immediate)
		return work->is_write_imm ? KIND_WRITE_WITH_IMMEDIATE :
					    KIND_RECEIVED_WITH_IMMEDIATE;
	return work->invalidated ? KIND_RECEIVED_AND_INVALIDATED : KIND_RECEIVED;
}

static uint64_t end_of_entry(const struct cq *cq)
{
	return ((cq->produced & cq->entries) + 1ULL) * cq->entry_size;
}

/* The last byte gives the entry to a library that may be polling. It is written last. */
static void produce(struct cq *cq, struct completion *completion)
{
	uint64_t end = end_of_entry(cq);

	/* The owner bit flips each time that the ring wraps. */
	completion->kind_and_owner |= !!(cq->produced & (cq->entries + 1));
	pin_write(cq->object.pins[PIN_QUEUE], end - sizeof(*completion), completion,
		  sizeof(*completion));
	cq->produced++;
}

void mlx5_end_ring(struct cq *cq)
{
	produce(cq, &(struct completion){ .kind_and_owner = KIND_RESIZED << 4 });
	queue_note_resize(cq, doorbell_record(&cq->object, RECORD_CONSUMED));
}

/* A CQE of version 1 names the library's own record, and one of version 0 the SRQ. */
static uint32_t owner_of(const struct qp *qp, const struct work *work)
{
	const struct srq *srq = work->type == WORK_RECEIVE ? qp->srq : NULL;

	if (!mlx5_file(qp->object.file)->cqe_version)
		return srq ? srq->number : 0;
	return qp->xrcd && srq ? *(const uint32_t *)srq->driver_data :
				 ((const struct mlx5_queue_pair *)qp->driver_data)->user_index;
}

/*
 * The library copies such data to the SGE's address, as if that were a pointer. Only work that was
 * announced is sure to have one, so no other is scattered.
 */
static void scatter_to_cqe(const struct qp *qp, struct cq *cq, const struct work *work,
			   struct completion *completion)
{
	const struct mlx5_queue_pair *queues = qp->driver_data;
	bool is_answer = is_answered(work->type);
	struct key_user user =
		is_answer ? (struct key_user){ qp, qp->object.pd } : dma_receiver(qp);
	uint8_t data[sizeof(*completion)] = {};
	struct scatter source;

	if (!(is_answer ? queues->scatters_reads :
			  work->type == WORK_RECEIVE && queues->scatters_receives) ||
	    !work->posted || work->status || work->is_write_imm || !work->bytes ||
	    work->bytes > cq->entry_size / 2 ||
	    !dma_gather(user, work->sges, work->count, work->bytes, IB_UVERBS_ACCESS_LOCAL_WRITE,
			&source))
		return;
	dma_read(&source, data);
	completion->kind_and_owner |= work->bytes > sizeof(data) / 2 ? DATA_IN_64 : DATA_IN_32;
	if (completion->kind_and_owner & DATA_IN_32)
		memcpy(completion, data, sizeof(data) / 2);
	else
		pin_write(cq->object.pins[PIN_QUEUE], end_of_entry(cq) - cq->entry_size, data,
			  sizeof(data));
}

uint32_t mlx5_unpolled(const struct cq *cq)
{
	return queue_unpolled(cq, doorbell_record(&cq->object, RECORD_CONSUMED));
}

void mlx5_disarm(struct cq *cq)
{
	uint32_t record = htobe32(3 << EVENTS_SHIFT);

	pin_write(cq->object.pins[PIN_DOORBELL], RECORD_ARMED * sizeof(record), &record,
		  sizeof(record));
}

/* Arming is a store too. It holds the number of events that the library has had. */
static uint32_t read_arming(struct cq *cq)
{
	uint32_t record;

	atomic_thread_fence(memory_order_seq_cst);
	record = doorbell_record(&cq->object, RECORD_ARMED);
	cq->armed = (record >> EVENTS_SHIFT & 3) == (cq->events_raised & 3);
	if (network)
		cq->solicited_only = record & SOLICITED_ONLY;
	return record;
}

/* The device also gives an event for an entry that was there already, and has not been polled. */
void mlx5_notice_arming(struct cq *cq)
{
	if (cq->channel && (read_arming(cq) ^ cq->produced) & INDEX_MASK)
		channel_notify(cq, false);
}

bool mlx5_complete(struct qp *qp, struct cq *cq, struct work *work)
{
	/* The remote errors' syndromes start at 0x12; the local ones are the statuses themselves.
	 */
	struct completion completion = {
		.user_index = htobe32(owner_of(qp, work)),
		.source_lid =
			htobe16(work->type == WORK_RECEIVE && network ? work->address.lid :
									qp->object.device->lid),
		.source_qp = htobe32(work->remote_qpn | service_level_of(qp, work) << 24 |
				     (work->grh ? HAS_GRH : 0)),
		.key_or_immediate = work->invalidated	? htobe32(work->window_key) :
				    work->has_immediate ? work->immediate :
							  0,
		.bytes = htobe32(work->bytes),
		.syndrome = work->status >= WC_REM_INV_REQ_ERR ?
				    work->status - WC_REM_INV_REQ_ERR + 0x12 :
				    work->status,
		.opcode_and_qp = htobe32(work->opcode << 24 | qp->number),
		.entry_index = htobe16(work->id),
		.kind_and_owner = kind_of(work) << 4,
	};

	if (mlx5_unpolled(cq) > cq->entries && !(cq->flags & IB_UVERBS_CQ_FLAGS_IGNORE_OVERRUN))
		return queue_overrun(cq);
	scatter_to_cqe(qp, cq, work, &completion);
	produce(cq, &completion);
	if (cq->channel)
		read_arming(cq);
	return true;
}
