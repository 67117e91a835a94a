/* mana. Its device memory cannot be mapped, and an RC QP has four queues. */
#include "mock/providers/mana/mana.h"

#define QUEUE_KINDS 4 /* in the low bits of a queue's id */
#define MR_ACCESS (0x3f | IB_UVERBS_ACCESS_OPTIONAL_RANGE)

static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	(void)request;
	file_offer(file, PAGE_BYTES, OFFER_REGISTERS);
	return 0;
}

static int reg_user_mr(struct mr *mr, const struct mr_attr *attr)
{
	return attr->access & ~MR_ACCESS ? -EINVAL : plain_reg_user_mr(mr, attr);
}

static int make_dm(struct dm *dm, struct uverbs_request *request)
{
	const struct device *device = dm->object.device;

	(void)request;
	return !dm->length						  ? -EINVAL :
	       dm->length > device_setting(device, SETTING_DEVICE_MEMORY) ? -ENOMEM :
									    0;
}

static int reg_dm_mr(struct mr *mr, const struct mr_attr *attr)
{
	(void)mr;
	return attr->access & ~MR_ACCESS ? -EOPNOTSUPP : 0;
}

/* mana_ib_create_qp_rss(): a raw QP of the same PD must have set up the port, for one such QP. */
static int make_rss_qp(const struct qp *qp, struct uverbs_request *request)
{
	struct mana_ib_create_qp_rss_resp reply = {};
	bool has_port = false;

	for_each_listed(other, struct qp, &qp->object.device->qps) {
		if (other->object.pd != qp->object.pd || other->type != IB_UVERBS_QPT_RAW_PACKET)
			continue;
		if (other->rwq_table)
			return -EBUSY;
		has_port = true;
	}
	/* No packet comes, so the ids of the WQs and their CQs are left 0. */
	return has_port ? REPLY(request, reply) : -EINVAL;
}

/* A QP's number is the id of its responder's receive queue. */
static int make_rc_qp(struct qp *qp, struct uverbs_request *request)
{
	uint32_t id = qp->number * QUEUE_KINDS;

	/* The library sends such a size only for a ring from the caller's allocator. */
	if (qp->send_cq->entries != power_of_two_above(qp->send_cq->entries) ||
	    qp->recv_cq->entries != power_of_two_above(qp->recv_cq->entries))
		return unmodelled(-EINVAL, "an RC QP on a CQ whose size is no power of two");
	while (qp_find(qp->object.device, id))
		id += QUEUE_KINDS;
	qp->number = id;
	qp->driver_data = POOL_NEW(struct mana_qp);
	return REPLY(request, (struct mana_ib_create_rc_qp_resp){ { id, id + 1, id + 1, id } });
}

static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	if (qp->type == IB_UVERBS_QPT_RC)
		return make_rc_qp(qp, request);
	if (qp->rwq_table)
		return make_rss_qp(qp, request);
	return REPLY(request, (struct mana_ib_create_qp_resp){ qp->number * QUEUE_KINDS,
							       qp->send_cq->number });
}

/* mana_ib_create_wq() only pins the ring. */
static int make_wq(struct wq *wq, struct uverbs_request *request)
{
	(void)wq, (void)request;
	return 0;
}

/* mana_ib_modify_qp() */
static int refuse_raw(const struct qp *qp, uint64_t mask, uint64_t *state)
{
	(void)mask, (void)state;
	return qp->type == IB_UVERBS_QPT_RAW_PACKET ? -EOPNOTSUPP : 0;
}

const struct driver driver_mana = {
	.device_prefix = "mana_",
	.hardware = { { 0x1414, 0x00ba, 1, LINK_ROCE } },
	.limits = { 1 << 16, 1 << 16, 15, 256, 1 << 16, QP_TYPE(RC) | QP_TYPE(RAW_PACKET),
		    .cq_flags = true },
	.window_types = BIT(1) | BIT(2),
	.removable = true,
	.num_comp_vectors = 4,
	.get_context = open_context,
	.reg_user_mr = reg_user_mr,
	.reg_dmabuf_mr = plain_reg_dmabuf_mr,
	.reg_dm_mr = reg_dm_mr,
	.create_cq = plain_create_cq,
	.create_qp = make_qp,
	.create_wq = make_wq,
	.queues = &mana_queues,
	.modify_qp = refuse_raw,
	.alloc_dm = make_dm,
};
