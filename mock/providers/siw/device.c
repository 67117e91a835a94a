/* siw: the device, and making its objects. */
#include "mock/providers/siw/siw.h"

#define MAX_SRQ_WR (10 << 15)

static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	size_t size;

	cq->entries = power_of_two_above(cq->entries);
	size = cq->entries * sizeof(struct siw_cqe) + sizeof(struct siw_cq_ctrl);
	return REPLY(request, (struct siw_uresp_create_cq){
				      cq->number, cq->entries,
				      uobject_offer(&cq->object, size, OFFER_MEMORY) });
}

/* siw_create_qp() */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	struct siw_uresp_create_qp reply = { qp->number,
					     power_of_two_above(qp->capacity.max_send_wr) };

	if (!qp->capacity.max_send_wr)
		return -EINVAL;
	reply.sq_key =
		uobject_offer(&qp->object, reply.num_sqe * sizeof(struct siw_sqe), OFFER_MEMORY);
	qp->state = QP_INIT;
	if (qp->capacity.max_recv_wr && !qp->srq) {
		reply.num_rqe = power_of_two_above(qp->capacity.max_recv_wr);
		reply.rq_key = uobject_offer(&qp->object, reply.num_rqe * sizeof(struct siw_rqe),
					     OFFER_MEMORY);
	}
	return REPLY(request, reply);
}

/* siw_create_srq() */
static int make_srq(struct srq *srq, struct uverbs_request *request)
{
	struct siw_uresp_create_srq reply = {};

	if (srq->type != IB_UVERBS_SRQT_BASIC)
		return -EOPNOTSUPP;
	srq->limit = request_get(request, FIELD_LIMIT);
	if (srq->entries - 1 >= MAX_SRQ_WR || srq->max_sge > SIW_MAX_SGE ||
	    srq->limit > srq->entries)
		return -EINVAL;
	reply.num_rqe = power_of_two_above(srq->entries);
	reply.srq_key =
		uobject_offer(&srq->object, reply.num_rqe * sizeof(struct siw_rqe), OFFER_MEMORY);
	return REPLY(request, reply);
}

/* siw_modify_srq() */
static int change_srq(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t mask = request_get(request, FIELD_FLAGS);
	struct srq *srq;
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_SRQ, &srq);

	if (error || mask & SRQ_MAX_WR)
		return error ?: -EOPNOTSUPP;
	if (!(mask & SRQ_LIMIT))
		return 0;
	if (request_get(request, FIELD_LIMIT) > power_of_two_above(srq->entries))
		return -EINVAL;
	srq->limit = request_get(request, FIELD_LIMIT);
	return 0;
}

static void fail_qp(struct qp *qp)
{
	nic_break(qp);
	nic_run(qp);
}

/*
 * siw_qp_modify() passes over what it cannot do, and there is no way back from RTS or ERR. Closing
 * a connection ends in ERR too.
 */
static int change_qp(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t mask = request_get(request, FIELD_FLAGS),
		 state = request_get(request, FIELD_STATE);
	struct qp *qp;
	int error = qp_of_request(file, request, &qp) ?: check_ports(qp, request);

	if (error || !(mask & MASK_STATE))
		return error;
	if (state > QP_ERR || (state == QP_RTS && qp->state == QP_INIT))
		return -EINVAL;
	if (mask & MASK_PORT)
		qp->attributes.port_num = request_get(request, FIELD_PORT);
	if (state == QP_ERR || (state > QP_RTS && qp->state == QP_RTS))
		fail_qp(qp);
	return 0;
}

/* siw_destroy_qp() flushes the QP into CQs that nobody cleans. */
static int destroy(struct uverbs_file *file, struct uverbs_request *request)
{
	struct qp *qp;

	if (request->command->type == OBJECT_QP && !qp_of_request(file, request, &qp)) {
		nic_last_moment(qp);
		fail_qp(qp);
	}
	return destroy_object(file, request);
}

const struct driver driver_siw = {
	.device_prefix = "siw",
	.hardware = { { .abi_version = SIW_ABI_VERSION, .link = LINK_IWARP } },
	.limits = { 3276800, 1 << 15, SIW_MAX_SGE, SIW_MAX_INLINE, 102400, QP_TYPE(RC) },
	.num_comp_vectors = 2,
	.missing_events = BIT(ASYNC_QP_LAST_WQE_REACHED),
	.create_cq = make_cq,
	.create_qp = make_qp,
	.create_srq = make_srq,
	.queues = &siw_queues,
	.methods = { [VERB_MODIFY_QP] = change_qp,
		     [VERB_MODIFY_SRQ] = change_srq,
		     [VERB_DESTROY] = destroy,
		     [VERB_RING_DOORBELL] = siw_ring_doorbell },
};
