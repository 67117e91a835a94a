/* ionic: a CQ is a ring for each DMA engine, and a QP's queues may be copied to the device's
 * memory. */
#include "mock/providers/ionic/ionic.h"

/* A tree that lacks the header lacks the provider too, so nothing could use these. */
#if HAVE_ionic_qdesc
static unsigned int engine_count(const struct device *device)
{
	return generation_is(device, GENERATION_OLDEST) ? 1 : MAX_ENGINES;
}

/* ionic_validate_qdesc() */
static bool is_ring(const struct ionic_qdesc *ring)
{
	unsigned int bits = ring->depth_log2 + ring->stride_log2;

	return ring->addr && !(ring->addr % PAGE_BYTES) && ring->depth_log2 && ring->stride_log2 &&
	       bits < 32 && ring->mask == BIT(ring->depth_log2) - 1 && ring->size >= BIT(bits);
}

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
		.udma_count = engine_count(device),
		.expdb_mask = newest ? 0xf : 0,
		.expdb_qtypes = newest ? 3 : 0,
	};

	return REPLY(request, reply);
}

static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	struct ionic_completion_queue *own = POOL_NEW(struct ionic_completion_queue);
	struct ionic_cq_req ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	cq->engines = ucmd.udma_mask & (BIT(engine_count(cq->object.device)) - 1);
	if (!cq->engines || (cq->engines & 1 && !is_ring(&ucmd.cq[0])) ||
	    (cq->engines & 2 && !is_ring(&ucmd.cq[1])))
		return -EINVAL;
	/* A ring that the request leaves out has no pin. */
	own->rings[0] = (struct ionic_ring){ 0, ucmd.cq[0].mask + 1 };
	own->rings[1] = (struct ionic_ring){ !!ucmd.cq[0].size, ucmd.cq[1].mask + 1 };
	cq->driver_data = own;
	return REPLY(request,
		     (struct ionic_cq_resp){ { cq->number * 2, cq->number * 2 + 1 }, cq->engines });
}

/* Returns how the queue lies in the device's memory, and then sets its @offset. */
static uint8_t place_queue(struct qp *qp, const struct ionic_qdesc *queue, uint8_t wanted,
			   __u64 *offset)
{
	const struct device *device = qp->object.device;

	if (!(wanted & IONIC_CMB_ENABLE) || !device_setting(device, SETTING_BLUEFLAME))
		return 0;
	*offset = uobject_offer(&qp->object, queue->size, OFFER_REGISTERS);
	if ((wanted & (IONIC_CMB_WC | IONIC_CMB_UC)) == IONIC_CMB_UC)
		return wanted;
	return (wanted & ~IONIC_CMB_UC) | IONIC_CMB_WC;
}

/* ionic_create_qp() */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	unsigned int engines = qp->send_cq->engines & qp->recv_cq->engines;
	struct ionic_queue_pair *own = POOL_NEW(struct ionic_queue_pair);
	struct ionic_qp_resp reply = { .qpid = qp->number };
	struct ionic_qp_req ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	engines &= ucmd.udma_mask ?: engines;
	if (!engines || !is_ring(&ucmd.sq) || !is_ring(&ucmd.rq))
		return -EINVAL;
	reply.udma_idx = engines == 3 ? qp->number % 2 : engines / 2;
	*own = (struct ionic_queue_pair){ reply.udma_idx, { ucmd.sq.mask + 1, ucmd.rq.mask + 1 } };
	qp->driver_data = own;
	reply.sq_cmb = place_queue(qp, &ucmd.sq, ucmd.sq_cmb, &reply.sq_cmb_offset);
	reply.rq_cmb = place_queue(qp, &ucmd.rq, ucmd.rq_cmb, &reply.rq_cmb_offset);
	return REPLY(request, reply);
}

static int make_ah(struct ah *ah, struct uverbs_request *request)
{
	return REPLY(request, (struct ionic_ah_resp){ ah->number });
}
#endif

const struct driver driver_ionic = {
	.device_prefix = "ionic_",
	.hardware = { { 0x1dd8, 0x1002, 1, LINK_ROCE } },
	.limits = { 0xffff - 100, 0xffff, 126, 2016, 1 << 20, QP_TYPE(RC) | QP_TYPE(UD),
		    .cq_flags = true },
	.window_types = BIT(1) | BIT(2),
	.num_comp_vectors = 4,
	.removable = true,
	.reg_dmabuf_mr = plain_reg_dmabuf_mr,
#if HAVE_ionic_qdesc
	.get_context = open_context,
	.create_cq = make_cq,
	.create_qp = make_qp,
	.create_ah = make_ah,
	.queues = &ionic_queues,
#endif
};
