/* siw: taking entries from its rings, and its CQEs. */
#include "mock/providers/siw/siw.h"

#define NO_WQE SIW_NUM_OPCODES /* as the opcode of work that its ring does not have */

static void *ring_of(const struct uobject *object, unsigned int which)
{
	return object->entries[which]->buffer->data;
}

/* siw_activate_tx(): a WQE's slot is free as soon as the kernel has copied it. */
static void take_send(struct qp *qp, struct work *work)
{
	struct siw_sqe *ring = ring_of(&qp->object, 0);
	struct siw_sqe *wqe = &ring[work->id % power_of_two_above(qp->capacity.max_send_wr)];

	work->id = wqe->id;
	work->opcode = wqe->flags & SIW_WQE_VALID ? wqe->opcode : NO_WQE;
	wqe->flags = 0;
}

/* siw_rqe_get() */
static void take_receive(struct qp *qp, struct work *work)
{
	const struct srq *srq = qp->srq;
	struct siw_rqe *ring = srq ? ring_of(&srq->object, 0) : ring_of(&qp->object, 1);
	struct siw_rqe *wqe =
		&ring[work->id % power_of_two_above(srq ? srq->entries : qp->capacity.max_recv_wr)];

	work->id = wqe->id;
	work->opcode = wqe->flags & SIW_WQE_VALID ? SIW_OP_RECEIVE : NO_WQE;
	wqe->flags = 0;
}

static void locate(struct qp *qp, struct work *work)
{
	(work->type == WORK_RECEIVE ? take_receive : take_send)(qp, work);
}

static enum siw_wc_status status_of(struct work *work)
{
	switch (work->status) {
	case WC_SUCCESS:
		return SIW_WC_SUCCESS;
	case WC_LOC_LEN_ERR:
		return SIW_WC_LOC_LEN_ERR;
	case WC_LOC_QP_OP_ERR:
		return SIW_WC_LOC_QP_OP_ERR;
	case WC_LOC_PROT_ERR:
		return SIW_WC_LOC_PROT_ERR;
	case WC_WR_FLUSH_ERR:
		return SIW_WC_WR_FLUSH_ERR;
	case WC_REM_INV_REQ_ERR:
		return SIW_WC_REM_INV_REQ_ERR;
	case WC_REM_ACCESS_ERR:
		return SIW_WC_REM_ACCESS_ERR;
	default:
		work->status = WC_GENERAL_ERR;
		return SIW_WC_GENERAL_ERR;
	}
}

/* siw_sqe_complete() and siw_rqe_complete() */
static bool complete(struct qp *qp, struct cq *cq, struct work *work)
{
	struct siw_cqe *cqe =
		(struct siw_cqe *)ring_of(&cq->object, 0) + cq->produced % cq->entries;

	/* The library has accepted it, so its completion is due all the same. */
	if (work->opcode == NO_WQE)
		return true;
	if (cqe->flags)
		return unmodelled(false, "a CQ overrun");
	*cqe = (struct siw_cqe){ .id = work->id,
				 .flags = SIW_WQE_VALID,
				 .opcode = work->opcode,
				 .status = status_of(work),
				 .bytes = work->bytes,
				 .qp_id = qp->number };
	cq->produced++;
	return true;
}

/* siw_post_send() */
int siw_ring_doorbell(struct uverbs_file *file, struct uverbs_request *request)
{
	struct qp *qp;
	int error = qp_of_request(file, request, &qp);

	if (error || request_get(request, FIELD_ENTRIES))
		return error ?: -EINVAL;
	if (qp->state != QP_RTS && qp->state != QP_ERR)
		return -ENOTCONN;
	request_put(request, FIELD_OUT_BODY, 0);
	return 0;
}

const struct queue_operations siw_queues = {
	.quiet_failures = true,
	.locate = locate,
	.complete = complete,
};
