/* mana. Its device memory cannot be mapped, and an RC QP has four queues. */
#include "mock/providers/driver.h"

#define QUEUES 4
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

/* The low two bits of a queue's id are its kind. */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	struct mana_ib_create_rc_qp_resp reply;

	if (qp->type == IB_UVERBS_QPT_RAW_PACKET)
		return REPLY(request, (struct mana_ib_create_qp_resp){ qp->number * QUEUES << 2,
								       qp->send_cq->number });
	for (unsigned int i = 0; i < QUEUES; i++)
		reply.queue_id[i] = (qp->number * QUEUES + i) << 2;
	return REPLY(request, reply);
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
	.modify_qp = refuse_raw,
	.alloc_dm = make_dm,
};
