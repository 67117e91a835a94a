/* bnxt_re: the generations are P7, P5 and Whitney+. */
#include <rdma/bnxt_re-abi.h>

#include "mock/providers/bnxt_re/bnxt_re.h"

#define CHIP_P7 0x1760
#define RESERVED_SENDS 128
#define MAX_SRQ_WQES 65535
#define ATOMIC_GLOBAL 2
#define FLOW_SNIFFER 3
#define MASK_RATE_LIMIT BIT(25)
#define CONTEXT_HAS_RATE_LIMIT 0x80 /* newer than the oldest headers that we build with */

struct adapter {
	bool has_sniffer;
};

struct context {
	bool has_push_page;
};

static bool can_limit_rate(const struct device *device)
{
	return is_p7(device) && kernel_since(7, 0);
}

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
		.chip_id0 = is_p7(device) ? CHIP_P7 : device->hardware.device,
	};

	file->driver_data = POOL_NEW(struct context);
	file_offer(file, PAGE_BYTES, OFFER_MEMORY);
	if (has_pacing(device))
		reply.comp_mask |= BNXT_RE_UCNTX_CMASK_DBR_PACING_ENABLED;
	if (can_push(device))
		reply.comp_mask |= BNXT_RE_UCNTX_CMASK_WC_DPI_ENABLED;
	if (can_limit_rate(device))
		reply.comp_mask |= CONTEXT_HAS_RATE_LIMIT;
	if (is_p7(device)) {
		reply.comp_mask |= BNXT_RE_UCNTX_CMASK_MSN_TABLE_ENABLED;
		reply.mode = BNXT_QPLIB_WQE_MODE_VARIABLE;
	}
	return REPLY(request, reply);
}

static void describe_device(const struct device *device,
			    struct ib_uverbs_ex_query_device_resp *reply,
			    struct uverbs_request *request)
{
	(void)request;
	reply->base.max_srq_wr = MAX_SRQ_WQES - 1;
	reply->base.max_srq_sge = device->driver->limits.max_sge;
	reply->base.atomic_cap = generation_is(device, GENERATION_OLDEST) ? 0 : ATOMIC_GLOBAL;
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

static bool has_srq(const struct uverbs_file *file, uint32_t number)
{
	const struct srq *srq = srq_find(file->device, number);

	return srq && srq->object.file == file;
}

static int share_toggle_page(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t type = request_get(request, FIELD_TYPE);

	if (type > BNXT_RE_SRQ_TOGGLE_MEM)
		return -EOPNOTSUPP;
	if (!(type == BNXT_RE_CQ_TOGGLE_MEM ? has_cq : has_srq)(file,
								request_get(request, FIELD_INDEX)))
		return -EINVAL;
	return offer_page(file, request, OFFER_READ_ONLY_MEMORY, 0);
}

static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	cq->entries++;
	return REPLY(request,
		     (struct bnxt_re_cq_resp){ .cqid = cq->number,
					       .phase = 1,
					       .comp_mask = is_p7(cq->object.device) ?
								    BNXT_RE_CQ_TOGGLE_PAGE_SUPPORT :
								    0 });
}

/* bnxt_re_resize_cq() */
static int resize(struct cq *cq, uint32_t entries, struct uverbs_request *request)
{
	struct event event = { .object = OBJECT_CQ };
	struct pin **pins = cq->object.pins, *ring;
	int error;

	if (pins[PIN_OLD_RING])
		return -EBUSY;
	uverbs_queue_pins(request, &event);
	error = pin_memory(&ring, event.pins[0].start, event.pins[0].length,
			   IB_UVERBS_ACCESS_LOCAL_WRITE);
	if (error)
		return error;
	bnxt_re_cut_off(cq);
	pins[PIN_OLD_RING] = pins[PIN_RING];
	pins[PIN_RING] = ring;
	cq->entries = entries + 1;
	cq->produced = 0;
	return 0;
}

/* bnxt_re_poll_cq(): for a user's CQ it only ends a resize. */
static int finish_resize(struct uverbs_file *file, struct uverbs_request *request)
{
	struct cq *cq;
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_CQ, &cq);

	if (error)
		return error;
	pin_release(cq->object.pins[PIN_OLD_RING]);
	cq->object.pins[PIN_OLD_RING] = NULL;
	request_write(request, FIELD_OUT_BODY, &(struct ib_uverbs_poll_cq_resp){},
		      sizeof(struct ib_uverbs_poll_cq_resp));
	return 0;
}

/* bnxt_re_create_srq(). The number of SGEs is left to the firmware, which is taken to check it. */
static int make_srq(struct srq *srq, struct uverbs_request *request)
{
	const struct device *device = srq->object.device;

	if (srq->entries >= MAX_SRQ_WQES || srq->max_sge > device->driver->limits.max_sge)
		return -EINVAL;
	if (srq->type != IB_UVERBS_SRQT_BASIC)
		return -EOPNOTSUPP;
	return REPLY(request,
		     (struct bnxt_re_srq_resp){
			     .srqid = srq->number,
			     .comp_mask = is_p7(device) ? BNXT_RE_SRQ_TOGGLE_PAGE_SUPPORT : 0 });
}

static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	const struct device *device = qp->object.device;
	struct bnxt_re_queue_pair *own = POOL_NEW(struct bnxt_re_queue_pair);
	struct bnxt_re_qp_req ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (is_p7(device) && !ucmd.sq_slots)
		return -EINVAL;
	qp->driver_data = own;
	own->handle = ucmd.qp_handle;
	own->send_depth =
		is_p7(device) ? ucmd.sq_slots : qp->capacity.max_send_wr + 1 + RESERVED_SENDS;
	/* bnxt_re_setup_swqe_size(): a WQE of fixed size has room for the most. */
	if (!is_p7(device) && qp->capacity.max_inline_data)
		qp->capacity.max_inline_data = device->driver->limits.max_inline;
	return REPLY(request, (struct bnxt_re_qp_resp){ .qpid = qp->number });
}

static int check_rate_limit(const struct qp *qp, uint64_t mask, uint64_t *state)
{
	(void)state;
	return mask & MASK_RATE_LIMIT && (qp->type != IB_UVERBS_QPT_RC ||
					  !can_limit_rate(qp->object.device)) ?
		       -EOPNOTSUPP :
		       0;
}

static void release_flow(struct uobject *flow)
{
	((struct adapter *)flow->device->driver_data)->has_sniffer = false;
}

/* bnxt_re_create_flow(): one sniffer may mirror the RoCE traffic. */
static int make_flow(struct uobject *flow, const struct qp *qp,
		     const struct ib_uverbs_flow_attr *attr, struct uverbs_request *request)
{
	struct adapter *adapter = flow->device->driver_data;

	(void)qp;
	(void)request;
	if (attr->type != FLOW_SNIFFER || !is_p7(flow->device) || !kernel_since(6, 18))
		return -EOPNOTSUPP;
	if (adapter->has_sniffer)
		return -EBUSY;
	adapter->has_sniffer = true;
	flow->release = release_flow;
	return 0;
}

const struct driver driver_bnxt_re = {
	.device_prefix = "bnxt_re",
	.device_data_size = sizeof(struct adapter),
	/* The library knows P7 only by the driver's id, so it has the PCI id of P5. */
	.hardware = { { 0x14e4, 0x1750, 1, LINK_ROCE }, {}, { .device = 0x16d7 } },
	.limits = { (1 << 20) - 1, 65407, 6, 96, 1 << 17,
		    QP_TYPE(RC) | QP_TYPE(UD) | QP_TYPE(RAW_PACKET) },
	.removable = true,
	.missing_events = BIT(ASYNC_SRQ_ERR),
	.get_context = open_context,
	.query_device = describe_device,
	.alloc_pd = describe_pd,
	.reg_dmabuf_mr = plain_reg_dmabuf_mr,
	.create_cq = make_cq,
	.resize_cq = resize,
	.create_srq = make_srq,
	.create_qp = make_qp,
	.modify_qp = check_rate_limit,
	.create_flow = make_flow,
	.queues = &bnxt_re_queues,
	.methods = { [VERB_ALLOC_UAR] = alloc_page,
		     [VERB_SHARE_PAGE] = share_toggle_page,
		     [VERB_POLL_CQ] = finish_resize },
};
