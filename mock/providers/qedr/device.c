/* qedr: the device, and making its queues. Each has a page for doorbell recovery. */
#include "mock/providers/qedr/qedr.h"

#define MAX_SEND_WQE_ELEMENTS 18

static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	const struct limits *limits = &device->driver->limits;
	uint8_t direct = device->hardware.link == LINK_IWARP ?
				 QEDR_DPM_TYPE_IWARP_LEGACY :
				 QEDR_DPM_TYPE_ROCE_ENHANCED | QEDR_DPM_TYPE_ROCE_LEGACY |
					 QEDR_DPM_TYPE_ROCE_EDPM_MODE;

	return REPLY(request,
		     (struct qedr_alloc_ucontext_resp){
			     .db_pa = file_offer(file, PAGE_BYTES, OFFER_REGISTERS),
			     .db_size = PAGE_BYTES,
			     .max_send_wr = limits->max_wr,
			     .max_recv_wr = limits->max_wr,
			     .max_srq_wr = limits->max_wr,
			     .sges_per_send_wr = MAX_SEND_WQE_ELEMENTS,
			     .sges_per_recv_wr = limits->max_sge,
			     .sges_per_srq_wr = limits->max_sge,
			     .max_cqes = limits->cqe,
			     .dpm_flags = QEDR_DPM_SIZES_SET |
					  (device_setting(device, SETTING_BLUEFLAME) ? direct : 0),
			     .ldpm_limit_size = QEDR_LDPM_MAX_SIZE,
			     .edpm_trans_size = QEDR_EDPM_TRANS_SIZE,
		     });
}

/* qedr_align_cq_entries() */
static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	cq->entries = align_up((cq->entries + 1ULL) * QEDR_CQE_BYTES, PAGE_BYTES) / QEDR_CQE_BYTES;
	return REPLY(request,
		     (struct qedr_create_cq_uresp){
			     .icid = cq->number,
			     .db_rec_addr = uobject_offer(&cq->object, PAGE_BYTES, OFFER_MEMORY) });
}

/* qedr_check_qp_attrs(), which leaves max_recv_wr alone. */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	const struct limits *limits = &qp->object.device->driver->limits;
	struct qedr_create_qp_uresp reply = { .qp_id = qp->number,
					      .atomic_supported = true,
					      .sq_icid = qp->number + 1,
					      .rq_icid = qp->number };
	struct qedr_queue_pair *state = POOL_NEW(struct qedr_queue_pair);
	struct qedr_create_qp_ureq ucmd;

	if (qp->capacity.max_send_wr > limits->max_wr ||
	    qp->capacity.max_inline_data > limits->max_inline ||
	    MAX(qp->capacity.max_send_sge, qp->capacity.max_recv_sge) > limits->max_sge)
		return -EINVAL;
	qp->driver_data = state;
	/* The core gives the driver no data for an XRC target, so its CQEs have its number. */
	if (qp->xrcd) {
		state->handle = qp->number;
		return 0;
	}
	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	state->handle = (uint64_t)ucmd.qp_handle_hi << 32 | ucmd.qp_handle_lo;
	reply.sq_db_rec_addr = uobject_offer(&qp->object, PAGE_BYTES, OFFER_MEMORY);
	if (qp->type == IB_UVERBS_QPT_RC && !qp->srq)
		reply.rq_db_rec_addr = uobject_offer(&qp->object, PAGE_BYTES, OFFER_MEMORY);
	return REPLY(request, reply);
}

/* qedr_check_srq_params(), which only logs that there are too many SGEs. */
static int make_srq(struct srq *srq, struct uverbs_request *request)
{
	if (srq->type == IB_UVERBS_SRQT_TM)
		return -EOPNOTSUPP;
	if (srq->entries > srq->object.device->driver->limits.max_wr)
		return -EINVAL;
	return REPLY(request, (struct qedr_create_srq_uresp){ srq->number });
}

/* qedr_modify_qp(). On iWARP the library keeps its places in the rings, whatever the state. */
static int check_iwarp_change(const struct qp *qp, uint64_t mask, uint64_t *state)
{
	if (qp->object.device->hardware.link != LINK_IWARP)
		return 0;
	if (*state == QP_RESET && (qp->sends.last || qp->receives.last))
		return unmodelled(-EINVAL, "resetting an iWARP QP that has had work");
	return mask & (MASK_AV | MASK_MTU) ? -EINVAL : 0;
}

const struct driver driver_qedr = {
	.device_prefix = "qedr",
	.hardware = { { 0x1077, 0x8070, QEDR_ABI_VERSION, LINK_ROCE },
		      { .link = LINK_IWARP },
		      { .device = 0x1634 } },
	.limits = { (1 << 23) - 129, 32767, 4, 256, 1 << 13,
		    QP_TYPE(RC) | QP_TYPE(XRC_INI) | QP_TYPE(XRC_TGT), .own_capacities = true },
	.num_comp_vectors = 4,
	.get_context = open_context,
	.alloc_pd = plain_alloc_pd,
	.create_cq = make_cq,
	.create_qp = make_qp,
	.create_srq = make_srq,
	.modify_qp = check_iwarp_change,
	.queues = &qedr_queues,
};
