/* ocrdma: the device, and making its objects. */
#include <rdma/ocrdma-abi.h>

#include "mock/providers/ocrdma/ocrdma.h"

#define AH_TABLE_BYTES 8192
#define AH_IDS 1024
#define SEND_BYTES 256
#define RECEIVE_DOORBELL 0x100

static bool has_verb(const struct device *device, enum verb verb)
{
	return verb != VERB_CREATE_SRQ || is_skyhawk(device);
}

static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	uint64_t table = file_offer(file, AH_TABLE_BYTES, OFFER_MEMORY);

	if (!file->starved)
		file->driver_data = map_entry_find(file, table)->buffer->data;
	return REPLY(request, (struct ocrdma_alloc_ucontext_resp){
				      .wqe_size = SEND_BYTES,
				      .max_inline_data = device->driver->limits.max_inline,
				      .dpp_wqe_size = SEND_BYTES,
				      .ah_tbl_page = table,
				      .ah_tbl_len = AH_TABLE_BYTES,
				      .rqe_size = RECEIVE_BYTES,
			      });
}

static void describe_pd(struct pd *pd, struct uverbs_request *request)
{
	const struct device *device = pd->object.device;
	struct ocrdma_alloc_pd_uresp reply = {
		pd->number, is_skyhawk(device) && device_setting(device, SETTING_BLUEFLAME)
	};

	if (reply.dpp_enabled)
		reply.dpp_page_addr_lo = uobject_offer(&pd->object, PAGE_BYTES, OFFER_REGISTERS);
	REPLY(request, reply);
}

/* ocrdma_mbx_create_cq(): every CQ has the largest size. */
static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	const struct device *device = cq->object.device;
	struct ocrdma_create_cq_uresp reply = {
		.cq_id = cq->number,
		.page_size = CQ_SLOTS * CQE_BYTES,
		.num_pages = 1,
		.max_hw_cqe = CQ_SLOTS,
		.db_page_size = PAGE_BYTES,
		.phase_change = is_skyhawk(device),
	};

	reply.page_addr[0] = uobject_offer(&cq->object, reply.page_size, OFFER_MEMORY);
	reply.db_page_addr = uobject_offer(&cq->object, PAGE_BYTES, OFFER_REGISTERS);
	return REPLY(request, reply);
}

/* ocrdma_resize_cq() */
static int relabel_cq(struct cq *cq, uint32_t entries, struct uverbs_request *request)
{
	(void)request;
	cq->entries = entries;
	return 0;
}

/* ocrdma_check_qp_params() and ocrdma_copy_qp_uresp() */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	const struct uobject *pd = &qp->object.pd->object;
	struct ocrdma_create_qp_uresp reply = {
		.qp_id = qp->number,
		.sq_dbid = qp->number,
		.rq_dbid = qp->number,
		.num_sq_pages = 1,
		.num_rq_pages = 1,
		.db_page_size = PAGE_BYTES,
		.dpp_credit = pd->entries[0] && qp->capacity.max_inline_data,
		.dpp_offset = qp->number % (PAGE_BYTES / SEND_BYTES),
		.num_wqe_allocated = slots_for(qp->capacity.max_send_wr),
		.num_rqe_allocated = slots_for(qp->capacity.max_recv_wr),
		.db_sq_offset = 0x1c0,
		.db_rq_offset = RECEIVE_DOORBELL,
		.db_shift = 24,
	};

	reply.sq_page_size = align_up(reply.num_wqe_allocated * SEND_BYTES, PAGE_BYTES);
	reply.rq_page_size = align_up(reply.num_rqe_allocated * RECEIVE_BYTES, PAGE_BYTES);
	reply.sq_page_addr[0] = uobject_offer(&qp->object, reply.sq_page_size, OFFER_MEMORY);
	if (!qp->srq)
		reply.rq_page_addr[0] =
			uobject_offer(&qp->object, reply.rq_page_size, OFFER_MEMORY);
	reply.db_page_addr = uobject_offer(&qp->object, PAGE_BYTES, OFFER_REGISTERS);
	return REPLY(request, reply);
}

/* ocrdma_create_srq() and ocrdma_copy_srq_uresp() */
static int make_srq(struct srq *srq, struct uverbs_request *request)
{
	const struct limits *limits = &srq->object.device->driver->limits;
	struct ocrdma_create_srq_uresp reply = {
		.rq_dbid = srq->number,
		.num_rq_pages = 1,
		.db_page_size = PAGE_BYTES,
		.db_rq_offset = RECEIVE_DOORBELL,
		.db_shift = 24,
	};

	if (srq->type != IB_UVERBS_SRQT_BASIC)
		return -EOPNOTSUPP;
	if (srq->entries > limits->max_wr || srq->max_sge > limits->max_sge)
		return -EINVAL;
	srq->limit = request_get(request, FIELD_LIMIT);
	reply.num_rqe_allocated = slots_for(srq->entries);
	reply.rq_page_size = align_up(reply.num_rqe_allocated * RECEIVE_BYTES, PAGE_BYTES);
	reply.rq_page_addr[0] = uobject_offer(&srq->object, reply.rq_page_size, OFFER_MEMORY);
	reply.db_page_addr = uobject_offer(&srq->object, PAGE_BYTES, OFFER_REGISTERS);
	return REPLY(request, reply);
}

/* ocrdma_create_ah() puts the id in the context's table, at the DLID. */
static int make_ah(struct ah *ah, struct uverbs_request *request)
{
	(void)request;
	*(uint32_t *)ah->object.file->driver_data = (ah->number - 1) % AH_IDS;
	return 0;
}

const struct driver driver_ocrdma = {
	.device_prefix = "ocrdma",
	.hardware = { { 0x10df, 0x0720, OCRDMA_ABI_VERSION, LINK_ROCE },
		      { .device = 0xe220 },
		      { .device = 0xe220 } },
	.limits = { CQ_SLOTS - 1, 2047, 4, 224, 2048, QP_TYPE(RC) | QP_TYPE(UC) | QP_TYPE(UD) },
	.num_comp_vectors = 4,
	.get_context = open_context,
	.has_verb = has_verb,
	.alloc_pd = describe_pd,
	.create_cq = make_cq,
	.resize_cq = relabel_cq,
	.create_qp = make_qp,
	.create_srq = make_srq,
	.create_ah = make_ah,
	.queues = &ocrdma_queues,
};
