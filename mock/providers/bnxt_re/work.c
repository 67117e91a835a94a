/*
 * bnxt_re's CQEs. The device flushes nothing: it writes a *terminal* CQE for a QP that has failed,
 * and the library reports what is left in the queues. The model writes that CQE when a queue first
 * has something to flush.
 */
#include "mock/providers/bnxt_re/bnxt_re.h"

#define SLOT_BYTES 16
#define HEADER_SLOTS 2
#define SRQ_WQE_BYTES 128
#define SRQ_TAG_OFFSET 8

enum cqe_type {
	CQE_SEND,
	CQE_RECEIVE_RC,
	CQE_RECEIVE_UD,
	CQE_RECEIVE_RAW,
	CQE_TERMINAL = 14,
	CQE_CUT_OFF,
};

enum {
	FLAG_SRQ = 1 << 0,
	FLAG_IMMEDIATE = 1 << 1,
	FLAG_WRITE = 1 << 3,
	FLAG_ROCE_V2_IPV6 = 3 << 4,
};

/* Little-endian. */
struct cqe {
	union {
		struct {
			uint64_t qp_handle;
			uint64_t consumer_index, reserved;
		} send; /* and terminal */
		struct {
			uint32_t bytes, immediate;
			uint64_t qp_handle;
			uint8_t source_mac[6];
			uint16_t source_qp_low;
		} receive;
	};
	uint8_t type_and_phase, status;
	uint16_t flags;
	uint32_t source_qp_high_and_tag;
};

static const uint8_t send_statuses[] = {
	[WC_LOC_LEN_ERR] = 2, [WC_LOC_QP_OP_ERR] = 3,	  [WC_LOC_PROT_ERR] = 4,
	[WC_MW_BIND_ERR] = 5, [WC_REM_INV_REQ_ERR] = 6,	  [WC_REM_ACCESS_ERR] = 7,
	[WC_REM_OP_ERR] = 8,  [WC_RNR_RETRY_EXC_ERR] = 9, [WC_RETRY_EXC_ERR] = 10,
};

static const uint8_t receive_statuses[ARRAY_SIZE(send_statuses)] = {
	[WC_LOC_LEN_ERR] = 2,
	[WC_LOC_PROT_ERR] = 3,
	[WC_REM_INV_REQ_ERR] = 6,
};

static void produce(struct cq *cq, enum cqe_type type, struct cqe cqe)
{
	cqe.type_and_phase = type << 1 | !(cq->produced / cq->entries % 2);
	pin_write(cq->object.pins[PIN_RING], cq->produced % cq->entries * sizeof(cqe), &cqe,
		  sizeof(cqe));
	cq->produced++;
}

void bnxt_re_cut_off(struct cq *cq)
{
	produce(cq, CQE_CUT_OFF, (struct cqe){});
}

static void locate(struct qp *qp, struct work *work)
{
	struct bnxt_re_queue_pair *own = qp->driver_data;
	uint32_t tag;

	if (work->type != WORK_RECEIVE) {
		own->slot = own->next_slot;
		own->next_slot +=
			HEADER_SLOTS + (work->is_inline ?
						align_up(work->count, SLOT_BYTES) / SLOT_BYTES :
						work->count);
	} else if (qp->srq) {
		/* The library finds the request by the tag in its WQE. */
		pin_read(qp->srq->object.pins[PIN_RING],
			 work->id % (qp->srq->entries + 1) * SRQ_WQE_BYTES + SRQ_TAG_OFFSET, &tag,
			 sizeof(tag));
		work->id = tag;
	}
}

/*
 * bnxt_qplib_cq_process_req(): the index is that of the next WQE. Where WQEs vary in size, an error
 * gives the first slot of the one that failed.
 */
static void complete_send(const struct qp *qp, struct cq *cq, const struct work *work)
{
	const struct bnxt_re_queue_pair *own = qp->driver_data;
	uint32_t index = work->status && is_p7(qp->object.device) ? own->slot : work->id + 1;

	produce(cq, CQE_SEND,
		(struct cqe){ .send = { own->handle, index % own->send_depth },
			      .status = send_statuses[work->status] });
}

static void complete_receive(const struct qp *qp, struct cq *cq, const struct work *work)
{
	const struct bnxt_re_queue_pair *own = qp->driver_data;
	struct cqe cqe = {
		.receive = { work->bytes, be32toh(work->immediate), own->handle },
		.status = receive_statuses[work->status],
		.flags = (qp->srq ? FLAG_SRQ : 0) | (work->has_immediate ? FLAG_IMMEDIATE : 0) |
			 (work->is_write_imm ? FLAG_WRITE : 0),
		.source_qp_high_and_tag = work->id,
	};

	if (qp->type != IB_UVERBS_QPT_UD) {
		produce(cq, qp->type == IB_UVERBS_QPT_RC ? CQE_RECEIVE_RC : CQE_RECEIVE_RAW, cqe);
		return;
	}
	cqe.flags |= FLAG_ROCE_V2_IPV6;
	cqe.receive.source_qp_low = work->remote_qpn;
	cqe.source_qp_high_and_tag |= work->remote_qpn >> 16 << 24;
	produce(cq, CQE_RECEIVE_UD, cqe);
}

static bool complete(struct qp *qp, struct cq *cq, struct work *work)
{
	struct bnxt_re_queue_pair *own = qp->driver_data;
	bool is_receive = work->type == WORK_RECEIVE;

	if (work->status == WC_WR_FLUSH_ERR) {
		if (!own->terminated[is_receive])
			produce(cq, CQE_TERMINAL, (struct cqe){ .send = { own->handle } });
		own->terminated[is_receive] = true;
	} else if (is_receive) {
		complete_receive(qp, cq, work);
	} else {
		complete_send(qp, cq, work);
	}
	return true;
}

static void reset(struct qp *qp)
{
	struct bnxt_re_queue_pair *own = qp->driver_data;

	own->terminated[0] = own->terminated[1] = false;
	own->next_slot = 0;
}

const struct queue_operations bnxt_re_queues = { .locate = locate,
						 .complete = complete,
						 .reset = reset };
