/*
 * irdma: its CQEs. The third generation's have two halves. The second generation's have one, and
 * immediate data takes the next entry too. Every failure comes as a flush with a code.
 */
#include <endian.h>

#include "mock/providers/irdma/irdma.h"

#define WQE_ID_AT 16
#define WQE_HEADER_AT 24

#define CQE_VALID BIT(63)
#define CQE_OF_SEND BIT(62)
#define CQE_ERROR BIT(55)
#define CQE_OF_SRQ BIT(52)
#define CQE_EXTENDED BIT(50)
#define CQE_HAS_IMMEDIATE BIT(62) /* in the second half */
#define MAJOR_FLUSH (1 << 16)
#define MAJOR_OF_SRQ (0xfffeULL << 16) /* its minor code is that of an asynchronous event */
#define EVENT_INVALID_STAG 0x103
#define EVENT_MESSAGE_TOO_LONG 0x303

/* A receive has the opcode of the sender's WQE, or before the third generation of its packet. */
enum {
	WQE_WRITE = 0,
	WQE_SEND = 3,
	PACKET_SEND = 4,
	PACKET_SEND_WITH_IMM = 5,
	PACKET_WRITE_WITH_IMM = 0xb,
};

struct half {
	uint64_t length, context, numbers, header;
};

static const uint8_t flush_codes[] = {
	[WC_WR_FLUSH_ERR] = 1,	[WC_LOC_PROT_ERR] = 2,	   [WC_REM_ACCESS_ERR] = 3,
	[WC_LOC_QP_OP_ERR] = 4, [WC_REM_OP_ERR] = 5,	   [WC_LOC_LEN_ERR] = 6,
	[WC_RETRY_EXC_ERR] = 8, [WC_REM_INV_REQ_ERR] = 10, [WC_RNR_RETRY_EXC_ERR] = 11,
};

static bool is_third_generation(const struct qp *qp)
{
	return generation_is(qp->object.device, GENERATION_NEWEST);
}

static uint64_t read_64(const struct uobject *mr, uint64_t offset)
{
	uint64_t value;

	pin_read(mr->pins[0], offset, &value, sizeof(value));
	return value;
}

static unsigned int quanta_of(const struct device *device, const struct work *work)
{
	if (is_atomic(work->type))
		return 2;
	if (!work->is_inline)
		return 1 + (work->count + work->has_immediate) / 2;
	if (is_first_generation(device))
		return work->count <= 16 ? 1 : 2;
	/* The first holds 8 bytes, and each further one 31. */
	return 1 + (work->count + 31 - 9) / 31;
}

static void locate_send(struct qp *qp, struct work *work)
{
	struct irdma_qp *own = qp->driver_data;
	unsigned int chunk = chunk_quanta(qp->object.device),
		     quanta = quanta_of(qp->object.device, work);

	if (own->next_quantum % chunk + quanta > chunk)
		own->next_quantum = align_up(own->next_quantum, chunk);
	work->id = own->next_quantum % own->send_quanta;
	work->opcode = read_64(own->rings, work->id * QUANTUM_BYTES + WQE_HEADER_AT) >> 32 & 0x3f;
	own->next_quantum += quanta;
	*(own->oldest ? &own->newest->next : &own->oldest) = work->posted;
	own->newest = work->posted;
}

/* A receive of an SRQ is known by the wr_id in its WQE, and all else by its first quantum. */
static void locate(struct qp *qp, struct work *work)
{
	const struct irdma_qp *own = qp->driver_data;
	const struct srq *srq = qp->srq;

	if (work->type != WORK_RECEIVE)
		locate_send(qp, work);
	else if (srq)
		work->id = read_64(srq->driver_data,
				   work->id % (srq->entries + 1) * srq->entry_size + WQE_ID_AT);
	else
		work->id = work->id % own->receive_entries << own->receive_shift;
}

static uint64_t opcode_of(const struct qp *qp, const struct work *work)
{
	if (work->type != WORK_RECEIVE)
		return work->opcode;
	if (is_third_generation(qp))
		return work->is_write_imm ? WQE_WRITE : WQE_SEND;
	if (work->is_write_imm)
		return PACKET_WRITE_WITH_IMM;
	return work->has_immediate ? PACKET_SEND_WITH_IMM : PACKET_SEND;
}

static uint64_t error_of(enum wc_status status, bool of_srq)
{
	if (!status)
		return 0;
	if (!of_srq)
		return CQE_ERROR | MAJOR_FLUSH | flush_codes[status];
	return CQE_ERROR | MAJOR_OF_SRQ |
	       (status == WC_LOC_LEN_ERR ? EVENT_MESSAGE_TOO_LONG : EVENT_INVALID_STAG);
}

static void produce(struct cq *cq, struct half *halves, size_t count)
{
	const struct uobject *ring = cq->driver_data;

	for (size_t i = 0; i < count; i++)
		halves[i].header |= cq->produced / cq->entries % 2 ? 0 : CQE_VALID;
	pin_write(ring->pins[0], cq->produced++ % cq->entries * count * sizeof(*halves), halves,
		  count * sizeof(*halves));
}

static void write_cqe(const struct qp *qp, struct cq *cq, const struct work *work)
{
	const struct irdma_qp *own = qp->driver_data;
	bool is_receive = work->type == WORK_RECEIVE, of_srq = is_receive && qp->srq;
	bool extended = is_receive && work->has_immediate;
	struct half cqe[] = {
		{
			.length = work->bytes,
			.context = of_srq ? work->id : own->context,
			.numbers = (uint64_t)qp->number << 32 | work->remote_qpn,
			.header = (is_receive ? 0 : CQE_OF_SEND) | opcode_of(qp, work) << 56 |
				  (of_srq ? CQE_OF_SRQ : work->id << 32) |
				  (extended ? CQE_EXTENDED : 0) | error_of(work->status, of_srq),
		},
		{
			.length = be32toh(work->immediate),
			.context = of_srq ? own->context : 0,
			.header = extended ? CQE_HAS_IMMEDIATE : 0,
		},
	};

	produce(cq, cqe, is_third_generation(qp) ? 2 : 1);
	if (extended && !is_third_generation(qp))
		produce(cq, cqe + 1, 1);
}

static void flush(const struct qp *qp, struct cq *cq, const struct work *work,
		  struct irdma_flush *queue)
{
	if (queue->flushed && !is_third_generation(qp))
		return;
	write_cqe(qp, cq, work);
	queue->flushed = queue->covering = true;
}

static bool complete(struct qp *qp, struct cq *cq, struct work *work)
{
	struct irdma_qp *own = qp->driver_data;
	bool is_receive = work->type == WORK_RECEIVE, due;
	struct posted_work *earlier = is_receive ? work->posted : own->oldest;
	struct irdma_flush *queue = is_receive ? &own->receives : &own->sends;

	if (!is_receive)
		own->oldest = NULL;
	if (!work->status) {
		write_cqe(qp, cq, work);
		return true;
	}
	/* A flush starts at the oldest send that has had no CQE, though that one may be done. */
	for (; earlier != work->posted; earlier = earlier->next) {
		earlier->outcome.status = work->status;
		flush(qp, cq, work, queue);
		work->status = WC_WR_FLUSH_ERR;
	}
	flush(qp, cq, work, queue);
	due = queue->covering;
	queue->covering &= !!(is_receive ? qp->receives.first : qp->sends.first);
	return due;
}

const struct queue_operations irdma_queues = { .locate = locate, .complete = complete };
