/* efa: its queues are the kernel's memory, unless a CQ is given a dma-buf. */
#include <rdma/efa-abi.h>

#include "mock/providers/provider.h"

#define SUB_CQS 2
#define SEND_RING_BYTES (64 << 10)
#define CAN_READ (1 << 0)
#define CAN_NOTIFY (1 << 2)
#define CAN_WRITE (1 << 5)
#define CAN_USE_DMABUF (1 << 7)

static uint32_t capabilities(void)
{
	static const uint32_t all[] = { CAN_READ | CAN_NOTIFY | CAN_WRITE, CAN_READ | CAN_NOTIFY,
					0 };

	return all[configured(SETTING_GENERATION)] | (kernel_since(6, 17) ? CAN_USE_DMABUF : 0);
}

static uint32_t doorbell_offset(void)
{
	return align_down(configured(SETTING_DOORBELL_OFFSET), sizeof(uint32_t));
}

static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	(void)file;
	return REPLY(request,
		     (struct efa_ibv_alloc_ucontext_resp){
			     .cmds_supp_udata_mask = EFA_USER_CMDS_SUPP_UDATA_QUERY_DEVICE |
						     EFA_USER_CMDS_SUPP_UDATA_CREATE_AH,
			     .sub_cqs_per_cq = SUB_CQS,
			     .inline_buf_size = machine.provider->limits.max_inline,
			     .max_llq_size = SEND_RING_BYTES,
			     .max_tx_batch = generation_is(GENERATION_OLDEST) ? 0 : 16,
			     .min_sq_wr = generation_is(GENERATION_OLDEST) ? 0 : 32,
		     });
}

static void describe_device(struct ib_uverbs_ex_query_device_resp *reply,
			    struct uverbs_request *request)
{
	/* It counts QPs, and promises nothing of their numbers. */
	reply->base.max_qp = 256;
	REPLY(request, (struct efa_ibv_ex_query_device_resp){
			       .max_sq_wr = reply->base.max_qp_wr,
			       .max_rq_wr = reply->base.max_qp_wr,
			       .max_sq_sge = reply->base.max_sge,
			       .max_rq_sge = reply->base.max_sge,
			       .device_caps = capabilities(),
		       });
}

static void describe_pd(struct pd *pd, struct uverbs_request *request)
{
	REPLY(request, (struct efa_ibv_alloc_pd_resp){ .pdn = pd->number });
}

/* efa_alloc_mr() */
static int check_rights(const struct mr_attr *attr)
{
	unsigned int rights = IB_UVERBS_ACCESS_LOCAL_WRITE | IB_UVERBS_ACCESS_OPTIONAL_RANGE |
			      (capabilities() & CAN_READ ? IB_UVERBS_ACCESS_REMOTE_READ : 0) |
			      (capabilities() & CAN_WRITE ? IB_UVERBS_ACCESS_REMOTE_WRITE : 0);

	return attr->access & ~rights ? -EOPNOTSUPP : 0;
}

static int reg_user_mr(struct mr *mr, const struct mr_attr *attr)
{
	return check_rights(attr) ?: plain_reg_user_mr(mr, attr);
}

static int reg_dmabuf_mr(struct mr *mr, const struct mr_attr *attr)
{
	return check_rights(attr) ?: plain_reg_dmabuf_mr(mr, attr);
}

/* efa_create_user_cq() */
static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	struct efa_ibv_create_cq_resp reply = { .cq_idx = cq->number };
	struct efa_ibv_create_cq ucmd;
	uint64_t size;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (ucmd.num_sub_cqs != SUB_CQS)
		return -EINVAL;
	size = align_up((uint64_t)ucmd.cq_entry_size * cq->entries * SUB_CQS, PAGE_BYTES);
	if (request_has(request, FIELD_FD)) {
		uint64_t length = request_get(request, FIELD_LENGTH);
		int error = pin_dmabuf(&cq->object.pins[0], (int)request_get(request, FIELD_FD),
				       request_get(request, FIELD_OFFSET), length,
				       IB_UVERBS_ACCESS_LOCAL_WRITE, false);

		return error ?: length < size ? -EINVAL : REPLY(request, reply);
	}
	reply.q_mmap_key = uobject_offer(&cq->object, size, OFFER_MEMORY);
	reply.q_mmap_size = size;
	if (capabilities() & CAN_NOTIFY) {
		reply.comp_mask = EFA_CREATE_CQ_RESP_DB_OFF;
		reply.db_mmap_key = uobject_offer(&cq->object, PAGE_BYTES, OFFER_REGISTERS);
		reply.db_off = doorbell_offset();
	}
	return REPLY(request, reply);
}

/* efa_create_qp() and qp_mmap_entries_setup() */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	struct efa_ibv_create_qp_resp reply = {
		.sq_db_offset = doorbell_offset(),
		.llq_desc_offset = align_down(doorbell_offset(), 128),
	};
	struct efa_ibv_create_qp ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (!ucmd.sq_ring_size || ucmd.sq_ring_size > SEND_RING_BYTES)
		return -EINVAL;
	reply.sq_db_mmap_key = uobject_offer(&qp->object, PAGE_BYTES, OFFER_REGISTERS);
	reply.llq_desc_mmap_key = uobject_offer(
		&qp->object, ucmd.sq_ring_size + reply.llq_desc_offset, OFFER_REGISTERS);
	if (ucmd.rq_ring_size) {
		reply.rq_db_mmap_key = uobject_offer(&qp->object, PAGE_BYTES, OFFER_REGISTERS);
		reply.rq_db_offset = doorbell_offset();
		reply.rq_mmap_size = align_up(ucmd.rq_ring_size, PAGE_BYTES);
		reply.rq_mmap_key = uobject_offer(&qp->object, reply.rq_mmap_size, OFFER_MEMORY);
	}
	return REPLY(request, reply);
}

const struct provider provider_efa = {
	.device_name = "efa_0",
	.driver_id = RDMA_DRIVER_EFA,
	.hardware = { { 0x1d0f, 0xefa2, 1, LINK_EFA }, { .device = 0xefa1 }, { .device = 0xefa0 } },
	.limits = { 1 << 15, 4096, 2, 32, 1 << 16, QP_TYPE(UD), .cq_in_dmabuf = true },
	.get_context = open_context,
	.query_device = describe_device,
	.alloc_pd = describe_pd,
	.reg_user_mr = reg_user_mr,
	.reg_dmabuf_mr = reg_dmabuf_mr,
	.create_cq = make_cq,
	.create_qp = make_qp,
};
