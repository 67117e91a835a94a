/*
 * hfi1 and qib, which share rdmavt; Linux 7.2 no longer has qib. Its CQs and receive queues are the
 * kernel's memory.
 */
#include <rdma/rvt-abi.h>

#include "mock/providers/driver.h"

static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	size_t size = sizeof(struct rvt_cq_wc) + (cq->entries + 1) * sizeof(struct ib_uverbs_wc);

	return REPLY(request, uobject_offer(&cq->object, size, OFFER_MEMORY));
}

static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	size_t entry =
		sizeof(struct rvt_rwqe) + qp->capacity.max_recv_sge * sizeof(struct rvt_wqe_sge);

	/* rvt_create_qp() */
	if (!qp->capacity.max_send_sge && !qp->capacity.max_send_wr && !qp->capacity.max_recv_sge &&
	    !qp->capacity.max_recv_wr)
		return -EINVAL;
	return REPLY(request,
		     uobject_offer(&qp->object,
				   sizeof(struct rvt_rwq) + (qp->capacity.max_recv_wr + 1) * entry,
				   OFFER_MEMORY));
}

static int post_send(struct uverbs_file *file, struct uverbs_request *request)
{
	(void)file, (void)request;
	return unmodelled(-EINVAL, "work requests inside POST_SEND");
}

#define RDMAVT                                                                      \
	.limits = { 0x2ffff,	0x3fff,	 0x60,                                      \
		    UINT32_MAX, 1 << 24, QP_TYPE(RC) | QP_TYPE(UC) | QP_TYPE(UD) }, \
	.offsets = OFFSETS_RISING, .create_cq = make_cq, .create_qp = make_qp,      \
	.methods[VERB_RING_DOORBELL] = post_send

const struct driver driver_hfi1verbs = {
	.device_prefix = "hfi1_",
	.hardware = { { 0x8086, 0x24f0, 2, LINK_INFINIBAND } },
	RDMAVT,
};

const struct driver driver_ipathverbs = {
	.device_prefix = "qib",
	.hardware = { { 0x1077, 0x7322, 2, LINK_INFINIBAND } },
	RDMAVT,
};
