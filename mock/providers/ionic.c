/* ionic: a CQ is a ring for each DMA engine, and a QP's queues may be copied to the device's
 * memory. */
#include "mock/providers/driver.h"

/* A tree that lacks the header lacks the provider too, so nothing could use these. */
#if HAVE_ionic_qdesc
static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	bool newest = generation_is(device, GENERATION_NEWEST);
	struct ionic_ctx_resp reply = {
		.page_shift = 12,
		.dbell_offset = file_offer(file, PAGE_BYTES, OFFER_REGISTERS),
		.version = generation_is(device, GENERATION_OLDEST) ? 1 : 2,
		.qp_opcodes = 16,
		.sq_qtype = 3,
		.rq_qtype = 4,
		.cq_qtype = 5,
		.admin_qtype = 2,
		.max_stride = 11,
		.max_spec = 8,
		.udma_count = generation_is(device, GENERATION_OLDEST) ? 1 : 2,
		.expdb_mask = newest ? 0xf : 0,
		.expdb_qtypes = newest ? 3 : 0,
	};

	if (newest)
		SET_IONIC_CLOCK(reply, file_offer(file, PAGE_BYTES, OFFER_MEMORY));
	return REPLY(request, reply);
}

static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	struct ionic_cq_req ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (!ucmd.udma_mask)
		return -EINVAL;
	return REPLY(request, (struct ionic_cq_resp){ { cq->number * 2, cq->number * 2 + 1 },
						      ucmd.udma_mask });
}

/* Returns how the queue lies in the device's memory, and then sets its @offset. */
static uint8_t place_queue(struct qp *qp, const struct ionic_qdesc *queue, uint8_t wanted,
			   __u64 *offset)
{
	const struct device *device = qp->object.device;

	if (!(wanted & IONIC_CMB_ENABLE) || !device_setting(device, SETTING_BLUEFLAME))
		return 0;
	*offset = uobject_offer(&qp->object, queue->size, OFFER_REGISTERS);
	return wanted | (wanted & IONIC_CMB_EXPDB ? 0 : IONIC_CMB_WC);
}

/* ionic_create_qp() */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	const struct device *device = qp->object.device;
	struct ionic_qp_resp reply = { .qpid = qp->number,
				       .udma_idx = generation_is(device, GENERATION_OLDEST) ?
							   0 :
							   qp->number % 2 };
	struct ionic_qp_req ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	reply.sq_cmb = place_queue(qp, &ucmd.sq, ucmd.sq_cmb, &reply.sq_cmb_offset);
	reply.rq_cmb = place_queue(qp, &ucmd.rq, ucmd.rq_cmb, &reply.rq_cmb_offset);
	return REPLY(request, reply);
}
#endif

const struct driver driver_ionic = {
	.device_prefix = "ionic_",
	.hardware = { { 0x1dd8, 0x1002, 1, LINK_ROCE } },
	.limits = { 0xffff - 100, 0xffff, 126, 2016, 1 << 20, QP_TYPE(RC) | QP_TYPE(UD) },
	.window_types = BIT(1) | BIT(2),
	.removable = true,
	.reg_dmabuf_mr = plain_reg_dmabuf_mr,
#if HAVE_ionic_qdesc
	.get_context = open_context,
	.create_cq = make_cq,
	.create_qp = make_qp,
#endif
};
