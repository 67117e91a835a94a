/* cxgb4: the device, and making its objects. The library indexes tables by their ids. */
#include <rdma/cxgb4-abi.h>

#include "mock/providers/cxgb4/cxgb4.h"

#define IDS 4096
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

/* c4iw_create_cq(): one entry is the status page, and one stays empty. */
static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	struct c4iw_create_cq_resp reply = {
		.cqid = cq->number,
		.qid_mask = QID_MASK,
		.flags = C4IW_64B_CQE,
	};

	cq->entries = align_up(cq->entries + 2, 16) - 2;
	reply.size = cq_slots(cq);
	reply.memsize = align_up((reply.size + 1) * CQE_BYTES, PAGE_BYTES);
	reply.key = uobject_offer(&cq->object, reply.memsize, OFFER_MEMORY);
	reply.gts_key = uobject_offer(&cq->object, PAGE_BYTES, OFFER_REGISTERS);
	return check_id(cq->number) ?: REPLY(request, reply);
}

/* c4iw_create_qp() */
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
	if (!qp->srq)
		reply.rq_key = uobject_offer(object, reply.rq_memsize, OFFER_MEMORY);
	reply.sq_db_gts_key = uobject_offer(object, PAGE_BYTES, OFFER_REGISTERS);
	if (!qp->srq)
		reply.rq_db_gts_key = uobject_offer(object, PAGE_BYTES, OFFER_REGISTERS);
	if (reply.flags & C4IW_QPF_ONCHIP)
		reply.ma_sync_key = uobject_offer(object, PAGE_BYTES, OFFER_REGISTERS);
	qp->capacity.max_send_wr = reply.sq_size - 1;
	qp->capacity.max_recv_wr = reply.rq_size - 1;
	qp->capacity.max_inline_data = limits->max_inline;
	return REPLY(request, reply);
}

/* c4iw_create_srq() */
static int make_srq(struct srq *srq, struct uverbs_request *request)
{
	const struct limits *limits = &srq->object.device->driver->limits;
	struct c4iw_create_srq_resp reply = {
		.srqid = srq->number,
		.rqt_abs_idx = FIRST_RQE,
		.qid_mask = QID_MASK,
	};

	if (srq->type != IB_UVERBS_SRQT_BASIC)
		return -EOPNOTSUPP;
	if (srq->entries > limits->max_wr || srq->max_sge > limits->max_sge)
		return -E2BIG;
	reply.srq_size = power_of_two_above(MAX(srq->entries + 1, 16));
	reply.srq_memsize = align_up((reply.srq_size + 1) * RECEIVE_BYTES, PAGE_BYTES);
	reply.srq_key = uobject_offer(&srq->object, reply.srq_memsize, OFFER_MEMORY);
	reply.srq_db_gts_key = uobject_offer(&srq->object, PAGE_BYTES, OFFER_REGISTERS);
	srq->entries = reply.srq_size - 1;
	return REPLY(request, reply);
}

/* c4iw_modify_srq(): the library watches the limit itself, and asks for the event with no mask. */
static int change_srq(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t mask = request_get(request, FIELD_FLAGS);
	struct srq *srq;
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_SRQ, &srq);

	if (!error && !mask)
		event_raise(&srq->object, ASYNC_SRQ_LIMIT_REACHED);
	return error ?: mask & SRQ_MAX_WR ? -EINVAL : 0;
}

/* Only T6 has memory set aside for SRQs. */
static bool has_verb(const struct device *device, enum verb verb)
{
	return verb != VERB_QUERY_SRQ &&
	       (verb != VERB_CREATE_SRQ || generation_is(device, GENERATION_NEWEST));
}

/* c4iw_ib_modify_qp() and c4iw_modify_qp(). However a connection is ended, it is flushed. */
static int choose_state(const struct qp *qp, uint64_t mask, uint64_t *state)
{
	if (mask & MASK_ACCESS && qp->state >= QP_RTS)
		return -EIO;
	if (*state == QP_RTR)
		*state = qp->state;
	if (qp->state != QP_RTS)
		return 0;
	if (*state == QP_SQD || *state == QP_SQE)
		*state = QP_ERR;
	return *state == QP_ERR ? 0 : -EINVAL;
}

static void flush_if_failed(struct qp *qp, struct uverbs_request *request)
{
	(void)request;
	if (qp->state == QP_ERR)
		cxgb4_flush(qp);
}

const struct driver driver_cxgb4 = {
	.device_prefix = "cxgb4_",
	.hardware = { { 0x1425, 0x6401, C4IW_UVERBS_ABI_VERSION, LINK_IWARP },
		      { .device = 0x5401 },
		      { .device = 0x4401 } },
	.limits = { 65518, 8191, 4, 280, IDS - 1, QP_TYPE(RC), .own_capacities = true },
	.offsets = OFFSETS_RISING_EXACT,
	.num_comp_vectors = 4,
	.missing_events = BIT(ASYNC_QP_LAST_WQE_REACHED),
	.get_context = open_context,
	.query_device = describe_device,
	.has_verb = has_verb,
	.alloc_pd = plain_alloc_pd,
	.reg_user_mr = reg_user_mr,
	.create_cq = make_cq,
	.create_qp = make_qp,
	.create_srq = make_srq,
	.modify_qp = choose_state,
	.modified_qp = flush_if_failed,
	.queues = &cxgb4_queues,
	.methods = { [VERB_MODIFY_SRQ] = change_srq },
};
