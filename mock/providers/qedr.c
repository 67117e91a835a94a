/* qedr: RoCE, or iWARP for the older generations. Each queue has a page for doorbell recovery. */
#include <rdma/qedr-abi.h>

#include "mock/providers/driver.h"

#define CQE_BYTES 32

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
			     .sges_per_send_wr = limits->max_sge + 1,
			     .sges_per_recv_wr = limits->max_sge,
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
	cq->entries = align_up((cq->entries + 1ULL) * CQE_BYTES, PAGE_BYTES) / CQE_BYTES;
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
					      .sq_icid = qp->number + 1,
					      .rq_icid = qp->number };

	if (qp->capacity.max_send_wr > limits->max_wr ||
	    qp->capacity.max_inline_data > limits->max_inline ||
	    MAX(qp->capacity.max_send_sge, qp->capacity.max_recv_sge) > limits->max_sge)
		return -EINVAL;
	reply.sq_db_rec_addr = uobject_offer(&qp->object, PAGE_BYTES, OFFER_MEMORY);
	reply.rq_db_rec_addr = uobject_offer(&qp->object, PAGE_BYTES, OFFER_MEMORY);
	return REPLY(request, reply);
}

/* qedr_modify_qp() */
static int refuse_iwarp_path(const struct qp *qp, uint64_t mask, uint64_t *state)
{
	(void)state;
	return qp->object.device->hardware.link == LINK_IWARP && mask & (MASK_AV | MASK_MTU) ?
		       -EINVAL :
		       0;
}

const struct driver driver_qedr = {
	.device_prefix = "qedr",
	.hardware = { { 0x1077, 0x8070, QEDR_ABI_VERSION, LINK_ROCE },
		      { .link = LINK_IWARP },
		      { .device = 0x1634 } },
	.limits = { (1 << 23) - 129, 32767, 4, 256, 1 << 13, QP_TYPE(RC), .own_capacities = true },
	.num_comp_vectors = 4,
	.get_context = open_context,
	.alloc_pd = plain_alloc_pd,
	.create_cq = make_cq,
	.create_qp = make_qp,
	.modify_qp = refuse_iwarp_path,
};
