/*
 * qedr: completions, as the firmware writes them. They are little-endian. That of a send, or of a
 * flush, tells how far the queue has got, and the library reports all that lies before that.
 */
#include <endian.h>

#include "mock/providers/qedr/qedr.h"

/* The flags of a CQE, after the toggle bit */
#define REQUESTER (0 << 1)
#define RESPONDER (1 << 1)
#define RESPONDER_SRQ (2 << 1)
#define RESPONDER_XRC_SRQ (3 << 1)
#define HAS_IMMEDIATE BIT(4)
#define IS_WRITE BIT(5)

#define RECEIVE_FLUSHED 7

struct completion {
	union {
		uint16_t sends_done;
		uint64_t srq_wr_id;
	};
	uint64_t qp_handle;
	uint32_t immediate, bytes, unused;
	uint16_t receives_done_or_srq;
	uint8_t flags, status;
};
static_assert(sizeof(struct completion) == QEDR_CQE_BYTES, "it is a whole entry");

/* The first element of an SRQ's WQE. One for each SGE follows. */
struct srq_header {
	uint64_t wr_id;
	uint8_t num_sge;
};

/* A receive has the same for the local errors. */
static const uint8_t send_statuses[] = {
	[WC_LOC_LEN_ERR] = 2,	[WC_LOC_QP_OP_ERR] = 3,	    [WC_LOC_PROT_ERR] = 4,
	[WC_MW_BIND_ERR] = 5,	[WC_REM_INV_REQ_ERR] = 6,   [WC_REM_ACCESS_ERR] = 7,
	[WC_REM_OP_ERR] = 8,	[WC_RNR_RETRY_EXC_ERR] = 9, [WC_RETRY_EXC_ERR] = 10,
	[WC_WR_FLUSH_ERR] = 11,
};

/* The toggle bit is 1 on the first lap. */
static void produce(struct cq *cq, struct completion completion)
{
	completion.flags |= !(cq->produced / cq->entries % 2);
	pin_write(cq->object.pins[0], cq->produced++ % cq->entries * sizeof(completion),
		  &completion, sizeof(completion));
}

static void locate(struct qp *qp, struct work *work)
{
	struct srq *srq = qp->srq;
	struct srq_header header;

	if (!srq || work->type != WORK_RECEIVE)
		return;
	pin_read(srq->object.pins[0], (uint64_t)srq->next * QEDR_ELEMENT_BYTES, &header,
		 sizeof(header));
	work->id = le64toh(header.wr_id);
	srq->next = (srq->next + 1 + header.num_sge) %
		    (srq->object.pins[0]->length / QEDR_ELEMENT_BYTES);
}

static uint64_t handle_of(const struct qp *qp)
{
	return htole64(((const struct qedr_queue_pair *)qp->driver_data)->handle);
}

static void report_send(const struct qp *qp, struct cq *cq, const struct work *work)
{
	produce(cq, (struct completion){ .sends_done = htole16(work->id + 1),
					 .qp_handle = handle_of(qp),
					 .flags = REQUESTER,
					 .status = send_statuses[work->status] });
}

static void report_receive(const struct qp *qp, struct cq *cq, const struct work *work)
{
	produce(cq,
		(struct completion){
			.srq_wr_id = htole64(qp->srq ? work->id : 0),
			.qp_handle = handle_of(qp),
			.immediate = htole32(be32toh(work->immediate)),
			.bytes = htole32(work->bytes),
			.receives_done_or_srq = htole16(qp->xrcd ? qp->srq->number : work->id + 1),
			.flags = (qp->xrcd ? RESPONDER_XRC_SRQ :
				  qp->srq  ? RESPONDER_SRQ :
					     RESPONDER) |
				 (work->has_immediate ? HAS_IMMEDIATE : 0) |
				 (work->is_write_imm ? IS_WRITE : 0),
			.status = work->status == WC_WR_FLUSH_ERR ? RECEIVE_FLUSHED :
								    send_statuses[work->status],
		});
}

static bool complete(struct qp *qp, struct cq *cq, struct work *work)
{
	(work->type == WORK_RECEIVE ? report_receive : report_send)(qp, cq, work);
	return true;
}

const struct queue_operations qedr_queues = { .locate = locate, .complete = complete };
