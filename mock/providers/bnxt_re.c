/* bnxt_re: the generations are P7, P5 and Whitney+. */
#include <rdma/bnxt_re-abi.h>

#include "mock/providers/driver.h"

#define CHIP_P7 0x1760

/* The offset of the doorbell page, which the first PD brings. */
static uint64_t *doorbell_of(const struct uverbs_file *file)
{
	return file->driver_data;
}

/* bnxt_re_alloc_ucontext() */
static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	struct bnxt_re_uctx_resp reply = {
		.max_qp = device->driver->limits.qps,
		.pg_size = PAGE_BYTES,
		.cqe_sz = 32,
		.max_cqd = device->driver->limits.cqe,
		.comp_mask = BNXT_RE_UCNTX_CMASK_HAVE_CCTX | BNXT_RE_UCNTX_CMASK_HAVE_MODE |
			     BNXT_RE_UCNTX_CMASK_POW2_DISABLED,
		.chip_id0 = generation_is(device, GENERATION_NEWEST) ? CHIP_P7 :
								       device->hardware.device,
	};

	file->driver_data = POOL_NEW(uint64_t);
	file_offer(file, PAGE_BYTES, OFFER_MEMORY);
	if (!generation_is(device, GENERATION_OLDEST))
		reply.comp_mask |= BNXT_RE_UCNTX_CMASK_DBR_PACING_ENABLED |
				   (device_setting(device, SETTING_BLUEFLAME) ?
					    BNXT_RE_UCNTX_CMASK_WC_DPI_ENABLED :
					    0);
	if (generation_is(device, GENERATION_NEWEST)) {
		reply.comp_mask |= BNXT_RE_UCNTX_CMASK_MSN_TABLE_ENABLED;
		reply.mode = BNXT_QPLIB_WQE_MODE_VARIABLE;
	}
	return REPLY(request, reply);
}

static void describe_pd(struct pd *pd, struct uverbs_request *request)
{
	uint64_t *doorbell = doorbell_of(pd->object.file);

	*doorbell = *doorbell ?: file_offer(pd->object.file, PAGE_BYTES, OFFER_REGISTERS);
	REPLY(request, (struct bnxt_re_pd_resp){ pd->number, 1, *doorbell });
}

static int offer_page(struct uverbs_file *file, struct uverbs_request *request, enum offered what,
		      uint32_t number)
{
	struct uobject *page = UOBJECT_NEW(file, request->command->type, struct uobject);
	uint64_t offset = uobject_offer(page, PAGE_BYTES, what);
	int error = uobject_commit(page, request, 0);

	if (error)
		return error;
	request_put(request, FIELD_OUT_OFFSET, offset);
	request_put(request, FIELD_OUT_LENGTH, PAGE_BYTES);
	request_put(request, FIELD_OUT_NUMBER, number);
	return 0;
}

static int alloc_page(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t type = request_get(request, FIELD_TYPE);

	if (type > BNXT_RE_ALLOC_DBR_PAGE)
		return -EOPNOTSUPP;
	return offer_page(file, request,
			  type == BNXT_RE_ALLOC_DBR_PAGE ? OFFER_MEMORY : OFFER_REGISTERS,
			  type == BNXT_RE_ALLOC_WC_PAGE ? 2 : 0);
}

static int share_toggle_page(struct uverbs_file *file, struct uverbs_request *request)
{
	if (request_get(request, FIELD_TYPE))
		return unmodelled(-EOPNOTSUPP, "the toggle page of an SRQ");
	return offer_page(file, request, OFFER_MEMORY, 0);
}

static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	const struct device *device = cq->object.device;

	cq->entries++;
	return REPLY(request, (struct bnxt_re_cq_resp){
				      .cqid = cq->number,
				      .phase = 1,
				      .comp_mask = generation_is(device, GENERATION_NEWEST) ?
							   BNXT_RE_CQ_TOGGLE_PAGE_SUPPORT :
							   0 });
}

static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	return REPLY(request, (struct bnxt_re_qp_resp){ .qpid = qp->number });
}

const struct driver driver_bnxt_re = {
	.device_prefix = "bnxt_re",
	/* The library knows P7 only by the driver's id, so it has the PCI id of P5. */
	.hardware = { { 0x14e4, 0x1750, 1, LINK_ROCE }, {}, { .device = 0x16d7 } },
	.limits = { (1 << 20) - 1, 65407, 6, 96, 1 << 17, QP_TYPE(RC) | QP_TYPE(UD) },
	.removable = true,
	.get_context = open_context,
	.alloc_pd = describe_pd,
	.reg_dmabuf_mr = plain_reg_dmabuf_mr,
	.create_cq = make_cq,
	.create_qp = make_qp,
	.methods = { [VERB_ALLOC_UAR] = alloc_page, [VERB_SHARE_PAGE] = share_toggle_page },
};
