/* siw: iWARP in software. Its queues are the kernel's memory. */
#include <rdma/siw-abi.h>

#include "mock/providers/driver.h"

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
	if (qp->capacity.max_recv_wr) {
		reply.num_rqe = power_of_two_above(qp->capacity.max_recv_wr);
		reply.rq_key = uobject_offer(&qp->object, reply.num_rqe * sizeof(struct siw_rqe),
					     OFFER_MEMORY);
	}
	return REPLY(request, reply);
}

/* siw_qp_modify(): with no connection, it passes over any change but to RTS or ERR, and all in ERR.
 */
static int ignore_most_states(const struct qp *qp, uint64_t mask, uint64_t *state)
{
	(void)mask;
	if (*state == QP_SQD || *state == QP_SQE || (qp->state == QP_ERR && *state <= QP_ERR))
		*state = qp->state;
	return 0;
}

const struct driver driver_siw = {
	.device_prefix = "siw",
	.hardware = { { .abi_version = SIW_ABI_VERSION, .link = LINK_IWARP } },
	.limits = { 3276800, 1 << 15, SIW_MAX_SGE, SIW_MAX_INLINE, 102400, QP_TYPE(RC) },
	.num_comp_vectors = 2,
	.create_cq = make_cq,
	.create_qp = make_qp,
	.modify_qp = ignore_most_states,
};
