/* bnxt_re: the generations are P7, P5 and Whitney+. */
#include <rdma/bnxt_re-abi.h>

#include "mock/providers/driver.h"

#define CHIP_P7 0x1760

struct context {
	bool has_push_page;
};

static bool has_pacing(const struct device *device)
{
	return !generation_is(device, GENERATION_OLDEST);
}

static bool can_push(const struct device *device)
{
	return has_pacing(device) && device_setting(device, SETTING_BLUEFLAME);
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

	file->driver_data = POOL_NEW(struct context);
	file_offer(file, PAGE_BYTES, OFFER_MEMORY);
	if (has_pacing(device))
		reply.comp_mask |= BNXT_RE_UCNTX_CMASK_DBR_PACING_ENABLED;
	if (can_push(device))
		reply.comp_mask |= BNXT_RE_UCNTX_CMASK_WC_DPI_ENABLED;
	if (generation_is(device, GENERATION_NEWEST)) {
		reply.comp_mask |= BNXT_RE_UCNTX_CMASK_MSN_TABLE_ENABLED;
		reply.mode = BNXT_QPLIB_WQE_MODE_VARIABLE;
	}
	return REPLY(request, reply);
}

/* bnxt_re_alloc_pd(): each has an entry of its own for the context's doorbell page. */
static void describe_pd(struct pd *pd, struct uverbs_request *request)
{
	REPLY(request,
	      (struct bnxt_re_pd_resp){ pd->number, 1,
					uobject_offer(&pd->object, PAGE_BYTES, OFFER_REGISTERS) });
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
	struct context *context = file->driver_data;
	int error;

	if (type != BNXT_RE_ALLOC_WC_PAGE) {
		if (type > BNXT_RE_ALLOC_DBR_PAGE || !has_pacing(file->device))
			return -EOPNOTSUPP;
		return offer_page(file, request,
				  type == BNXT_RE_ALLOC_DBR_PAGE ? OFFER_READ_ONLY_MEMORY :
								   OFFER_REGISTERS,
				  0);
	}
	if (!can_push(file->device))
		return -EINVAL;
	if (context->has_push_page)
		return -EEXIST;
	error = offer_page(file, request, OFFER_REGISTERS, 2);
	context->has_push_page = !error;
	return error;
}

static bool has_cq(const struct uverbs_file *file, uint32_t number)
{
	for (size_t handle = 0; handle < file->capacity; handle++) {
		const struct uobject *object = file->handles[handle];

		if (object && object->type == OBJECT_CQ &&
		    ((const struct cq *)object)->number == number)
			return true;
	}
	return false;
}

static int share_toggle_page(struct uverbs_file *file, struct uverbs_request *request)
{
	if (request_get(request, FIELD_TYPE))
		return unmodelled(-EOPNOTSUPP, "the toggle page of an SRQ");
	if (!has_cq(file, request_get(request, FIELD_INDEX)))
		return -EINVAL;
	return offer_page(file, request, OFFER_READ_ONLY_MEMORY, 0);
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
	.limits = { (1 << 20) - 1, 65407, 6, 96, 1 << 17,
		    QP_TYPE(RC) | QP_TYPE(UD) | QP_TYPE(RAW_PACKET) },
	.removable = true,
	.get_context = open_context,
	.alloc_pd = describe_pd,
	.reg_dmabuf_mr = plain_reg_dmabuf_mr,
	.create_cq = make_cq,
	.create_qp = make_qp,
	.methods = { [VERB_ALLOC_UAR] = alloc_page, [VERB_SHARE_PAGE] = share_toggle_page },
};
