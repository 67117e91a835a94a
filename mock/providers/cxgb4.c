/* cxgb4: the generations are T6, T5 and T4. The library indexes tables by the ids of its objects.
 */
#include <rdma/cxgb4-abi.h>

#include "mock/providers/driver.h"

#define IDS 4096
#define CQE_BYTES 64
#define SEND_BYTES 320
#define RECEIVE_BYTES 128
#define QID_MASK 31

struct status_page {
	uint8_t doorbells_off, has_write_completion;
	uint64_t first_qp, qps, first_cq, cqs;
};

static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t key = file_offer(file, PAGE_BYTES, OFFER_MEMORY);

	if (!file->starved)
		*(struct status_page *)map_entry_find(file, key)->buffer->data =
			(struct status_page){ .qps = IDS, .cqs = IDS };
	return REPLY(request, (struct c4iw_alloc_ucontext_resp){ key, PAGE_BYTES });
}

static void describe_device(const struct device *device,
			    struct ib_uverbs_ex_query_device_resp *reply,
			    struct uverbs_request *request)
{
	(void)device, (void)request;
	reply->base.max_mr = reply->base.max_cq = IDS;
}

static int check_id(uint32_t id)
{
	return id < IDS ? 0 : unmodelled(-ENOMEM, "more than %d MRs or CQs in all, on cxgb4", IDS);
}

static int reg_user_mr(struct mr *mr, const struct mr_attr *attr)
{
	struct device *device = mr->holder.object.device;

	return check_id(uobject_next_number(device, OBJECT_MR)) ?: plain_reg_user_mr(mr, attr);
}

/* c4iw_create_cq(): one entry is the status page and one stays empty, and the ring is twice that.
 */
static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	uint32_t entries = align_up(cq->entries + 2, 16), slots = MAX(MIN(entries * 2, 65520), 64);
	struct c4iw_create_cq_resp reply = {
		.memsize = align_up(slots * CQE_BYTES, PAGE_BYTES),
		.cqid = cq->number,
		.size = slots - 1,
		.qid_mask = QID_MASK,
		.flags = C4IW_64B_CQE,
	};

	cq->entries = entries - 2;
	reply.key = uobject_offer(&cq->object, reply.memsize, OFFER_MEMORY);
	reply.gts_key = uobject_offer(&cq->object, PAGE_BYTES, OFFER_REGISTERS);
	return check_id(cq->number) ?: REPLY(request, reply);
}

/* c4iw_create_qp(). Each ring ends in a status entry. */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	const struct device *device = qp->object.device;
	const struct limits *limits = &device->driver->limits;
	struct uobject *object = &qp->object;
	struct c4iw_create_qp_resp reply = {
		.sqid = qp->number,
		.rqid = qp->number + 1,
		.sq_size = MAX(qp->capacity.max_send_wr + 1, 8),
		.rq_size = MAX(qp->capacity.max_recv_wr + 1, 8),
		.qid_mask = QID_MASK,
		.flags = generation_is(device, GENERATION_OLDEST) ? C4IW_QPF_ONCHIP :
								    C4IW_QPF_WRITE_W_IMM,
	};

	if (qp->capacity.max_inline_data > limits->max_inline)
		return -EINVAL;
	if (MAX(qp->capacity.max_send_wr, qp->capacity.max_recv_wr) > limits->max_wr)
		return -E2BIG;
	reply.sq_memsize = align_up((reply.sq_size + 1) * SEND_BYTES + 128, PAGE_BYTES);
	reply.rq_memsize = align_up((reply.rq_size + 1) * RECEIVE_BYTES, PAGE_BYTES);
	reply.sq_key = uobject_offer(object, reply.sq_memsize, OFFER_MEMORY);
	reply.rq_key = uobject_offer(object, reply.rq_memsize, OFFER_MEMORY);
	reply.sq_db_gts_key = uobject_offer(object, PAGE_BYTES, OFFER_REGISTERS);
	reply.rq_db_gts_key = uobject_offer(object, PAGE_BYTES, OFFER_REGISTERS);
	if (reply.flags & C4IW_QPF_ONCHIP)
		reply.ma_sync_key = uobject_offer(object, PAGE_BYTES, OFFER_REGISTERS);
	qp->capacity.max_send_wr = reply.sq_size - 1;
	qp->capacity.max_recv_wr = reply.rq_size - 1;
	qp->capacity.max_inline_data = limits->max_inline;
	return REPLY(request, reply);
}

/* c4iw_ib_modify_qp() */
static int ignore_rtr(const struct qp *qp, uint64_t mask, uint64_t *state)
{
	(void)mask;
	if (*state == QP_RTR)
		*state = qp->state;
	return 0;
}

const struct driver driver_cxgb4 = {
	.device_prefix = "cxgb4_",
	.hardware = { { 0x1425, 0x6401, C4IW_UVERBS_ABI_VERSION, LINK_IWARP },
		      { .device = 0x5401 },
		      { .device = 0x4401 } },
	.limits = { 65518, 8191, 4, 280, IDS - 1, QP_TYPE(RC), .own_capacities = true },
	.offsets = OFFSETS_RISING_EXACT,
	.num_comp_vectors = 4,
	.get_context = open_context,
	.query_device = describe_device,
	.alloc_pd = plain_alloc_pd,
	.reg_user_mr = reg_user_mr,
	.create_cq = make_cq,
	.create_qp = make_qp,
	.modify_qp = ignore_rtr,
};
