/* efa: its queues are the kernel's memory, unless a CQ is given a dma-buf. */
#include <rdma/efa-abi.h>
#include <string.h>

#include "mock/providers/efa/efa.h"

#define CQE_BYTES 16
#define LONG_CQE_BYTES 32
#define SEND_RING_BYTES (64 << 10)
#define INLINE_BYTES 32
#define WIDE_INLINE_BYTES 80
#define WIDE_INLINE_AT 20 /* inline_buf_size_ex, which older headers lack */
#define ENDLESS_RNR_RETRIES 7

/* The firmware's choice. The library has other code for a CQ with only one. */
static unsigned int sub_cqs(const struct device *device)
{
	return generation_is(device, GENERATION_OLDER) ? 1 : MAX_SUB_CQS;
}

static uint16_t max_inline(const struct device *device)
{
	return kernel_since(7, 2) && generation_is(device, GENERATION_NEWEST) ? WIDE_INLINE_BYTES :
										INLINE_BYTES;
}

static uint32_t capabilities(const struct device *device)
{
	static const uint32_t all[] = {
		EFA_QUERY_DEVICE_CAPS_RDMA_READ | EFA_QUERY_DEVICE_CAPS_CQ_NOTIFICATIONS |
			EFA_QUERY_DEVICE_CAPS_RDMA_WRITE | EFA_QUERY_DEVICE_CAPS_RNR_RETRY |
			EFA_QUERY_DEVICE_CAPS_CQ_WITH_SGID |
			EFA_QUERY_DEVICE_CAPS_DATA_POLLING_128 |
			EFA_QUERY_DEVICE_CAPS_UNSOLICITED_WRITE_RECV,
		EFA_QUERY_DEVICE_CAPS_RDMA_READ | EFA_QUERY_DEVICE_CAPS_CQ_NOTIFICATIONS, 0
	};

	return all[device_setting(device, SETTING_GENERATION)] |
	       (kernel_since(6, 17) ? EFA_QUERY_DEVICE_CAPS_CQ_WITH_EXT_MEM : 0);
}

static uint32_t doorbell_offset(const struct device *device)
{
	return align_down(device_setting(device, SETTING_DOORBELL_OFFSET), sizeof(uint32_t));
}

static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	struct efa_ibv_alloc_ucontext_resp reply = {
		.cmds_supp_udata_mask =
			EFA_USER_CMDS_SUPP_UDATA_QUERY_DEVICE | EFA_USER_CMDS_SUPP_UDATA_CREATE_AH,
		.sub_cqs_per_cq = sub_cqs(device),
		.inline_buf_size = INLINE_BYTES,
		.max_llq_size = SEND_RING_BYTES,
		.max_tx_batch = generation_is(device, GENERATION_OLDEST) ? 0 : 16,
		.min_sq_wr = generation_is(device, GENERATION_OLDEST) ? 0 : 32,
	};
	uint16_t wide_inline = kernel_since(7, 2) ? max_inline(device) : 0;

	memcpy((char *)&reply + WIDE_INLINE_AT, &wide_inline, sizeof(wide_inline));
	return REPLY(request, reply);
}

static void describe_device(const struct device *device,
			    struct ib_uverbs_ex_query_device_resp *reply,
			    struct uverbs_request *request)
{
	/* It counts QPs, and promises nothing of their numbers. */
	reply->base.max_qp = 256;
	reply->base.max_sge_rd = 1;
	REPLY(request, (struct efa_ibv_ex_query_device_resp){
			       .max_sq_wr = reply->base.max_qp_wr,
			       .max_rq_wr = reply->base.max_qp_wr,
			       .max_sq_sge = reply->base.max_sge,
			       .max_rq_sge = reply->base.max_sge,
			       .device_caps = capabilities(device),
		       });
}

static void describe_pd(struct pd *pd, struct uverbs_request *request)
{
	REPLY(request, (struct efa_ibv_alloc_pd_resp){ .pdn = pd->number });
}

/* efa_alloc_mr() */
static int check_rights(const struct device *device, const struct mr_attr *attr)
{
	unsigned int rights = IB_UVERBS_ACCESS_LOCAL_WRITE | IB_UVERBS_ACCESS_OPTIONAL_RANGE |
			      (capabilities(device) & EFA_QUERY_DEVICE_CAPS_RDMA_READ ?
				       IB_UVERBS_ACCESS_REMOTE_READ :
				       0) |
			      (capabilities(device) & EFA_QUERY_DEVICE_CAPS_RDMA_WRITE ?
				       IB_UVERBS_ACCESS_REMOTE_WRITE :
				       0);

	return attr->access & ~rights ? -EOPNOTSUPP : 0;
}

static int reg_user_mr(struct mr *mr, const struct mr_attr *attr)
{
	const struct device *device = mr->holder.object.device;

	return check_rights(device, attr) ?: plain_reg_user_mr(mr, attr);
}

static int reg_dmabuf_mr(struct mr *mr, const struct mr_attr *attr)
{
	const struct device *device = mr->holder.object.device;

	return check_rights(device, attr) ?: plain_reg_dmabuf_mr(mr, attr);
}

/* EFA_IB_METHOD_MR_QUERY: the interconnects through which the device reaches an MR. */
static int query_interconnects(struct uverbs_file *file, struct uverbs_request *request)
{
	const uint16_t id = 0, valid = EFA_QUERY_MR_VALIDITY_RECV_IC_ID |
				       EFA_QUERY_MR_VALIDITY_RDMA_READ_IC_ID |
				       EFA_QUERY_MR_VALIDITY_RDMA_RECV_IC_ID;
	struct mr *mr;
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_MR, &mr);

	if (error)
		return error;
	request_write(request, FIELD_OUT_FLAGS, &valid, sizeof(valid));
	request_write(request, FIELD_OUT_NUMBER, &id, sizeof(id));
	request_write(request, FIELD_OUT_LKEY, &id, sizeof(id));
	request_write(request, FIELD_OUT_RKEY, &id, sizeof(id));
	return 0;
}

static int make_ah(struct ah *ah, struct uverbs_request *request)
{
	return REPLY(request, (struct efa_ibv_create_ah_resp){ .efa_address_handle = ah->number });
}

static bool is_cleared(const uint8_t *bytes, size_t size)
{
	return !bytes[0] && !memcmp(bytes, bytes + 1, size - 1);
}

/* efa_create_user_cq() */
static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	const struct device *device = cq->object.device;
	struct efa_ibv_create_cq_resp reply = { .cq_idx = cq->number };
	struct efa_ibv_create_cq ucmd;
	uint64_t size;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (ucmd.comp_mask || !is_cleared(ucmd.reserved_58, sizeof(ucmd.reserved_58)) ||
	    ucmd.num_sub_cqs != sub_cqs(device) ||
	    (ucmd.cq_entry_size != LONG_CQE_BYTES &&
	     (ucmd.cq_entry_size != CQE_BYTES || ucmd.flags & EFA_CREATE_CQ_WITH_SGID)))
		return -EINVAL;
	size = align_up((uint64_t)ucmd.cq_entry_size * cq->entries * ucmd.num_sub_cqs, PAGE_BYTES);
	cq->entry_size = ucmd.cq_entry_size;
	cq->driver_data = POOL_NEW(struct efa_cq);
	if (request_has(request, FIELD_FD)) {
		uint64_t length = request_get(request, FIELD_LENGTH);
		int error = pin_dmabuf(&cq->object.pins[0], (int)request_get(request, FIELD_FD),
				       request_get(request, FIELD_OFFSET), length,
				       IB_UVERBS_ACCESS_LOCAL_WRITE, false);

		return error ?: length < size ? -EINVAL : REPLY(request, reply);
	}
	reply.q_mmap_key = uobject_offer(&cq->object, size, OFFER_MEMORY);
	reply.q_mmap_size = size;
	if (capabilities(device) & EFA_QUERY_DEVICE_CAPS_CQ_NOTIFICATIONS) {
		reply.comp_mask = EFA_CREATE_CQ_RESP_DB_OFF;
		reply.db_mmap_key = uobject_offer(&cq->object, PAGE_BYTES, OFFER_REGISTERS);
		reply.db_off = doorbell_offset(device);
	}
	return REPLY(request, reply);
}

/* efa_create_qp() and qp_mmap_entries_setup() */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	const struct device *device = qp->object.device;
	struct efa_ibv_create_qp_resp reply = {
		.sq_db_offset = doorbell_offset(device),
		.llq_desc_offset = align_down(doorbell_offset(device), 128),
		.recv_sub_cq_idx = sub_cqs(device) - 1,
	};
	unsigned int flags = capabilities(device) & EFA_QUERY_DEVICE_CAPS_UNSOLICITED_WRITE_RECV ?
				     EFA_CREATE_QP_WITH_UNSOLICITED_WRITE_RECV :
				     0;
	struct efa_qp *own = POOL_NEW(struct efa_qp);
	struct efa_ibv_create_qp ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (ucmd.comp_mask || !is_cleared(ucmd.reserved_98, sizeof(ucmd.reserved_98)))
		return -EINVAL;
	if (ucmd.flags & ~flags || qp->srq ||
	    (qp->type == IB_UVERBS_QPT_DRIVER && ucmd.driver_qp_type != EFA_QP_DRIVER_TYPE_SRD))
		return -EOPNOTSUPP;
	if (ucmd.sq_ring_size > SEND_RING_BYTES ||
	    qp->capacity.max_inline_data > max_inline(device))
		return -EINVAL;

	/* SRD is addressed as UD is, but it is reliable, and it reads and writes. */
	qp->transport = IB_UVERBS_QPT_UD;
	qp->access = IB_UVERBS_ACCESS_REMOTE_READ | IB_UVERBS_ACCESS_REMOTE_WRITE;
	qp->attributes.rnr_retry = ENDLESS_RNR_RETRIES;
	*own = (struct efa_qp){
		.send_offset = reply.llq_desc_offset,
		.send_bytes = ucmd.sq_ring_size,
		.receive_bytes = ucmd.rq_ring_size,
		.doorbell_offset = doorbell_offset(device),
		.receive_sub_cq = reply.recv_sub_cq_idx,
	};
	qp->driver_data = own;
	reply.sq_db_mmap_key = uobject_offer(&qp->object, PAGE_BYTES, OFFER_REGISTERS);
	reply.llq_desc_mmap_key = uobject_offer(
		&qp->object, ucmd.sq_ring_size + reply.llq_desc_offset ?: 1, OFFER_REGISTERS);
	if (ucmd.rq_ring_size) {
		reply.rq_db_mmap_key = uobject_offer(&qp->object, PAGE_BYTES, OFFER_REGISTERS);
		reply.rq_db_offset = doorbell_offset(device);
		reply.rq_mmap_size = align_up(ucmd.rq_ring_size, PAGE_BYTES);
		reply.rq_mmap_key = uobject_offer(&qp->object, reply.rq_mmap_size, OFFER_MEMORY);
	}
	return REPLY(request, reply);
}

const struct driver driver_efa = {
	.device_prefix = "efa_",
	.hardware = { { 0x1d0f, 0xefa2, 1, LINK_OTHER },
		      { .device = 0xefa1 },
		      { .device = 0xefa0 } },
	.limits = { 1 << 15, 4096, 2, WIDE_INLINE_BYTES, 1 << 16, QP_TYPE(UD), .cq_in_dmabuf = true,
		    .driver_qps = true },
	.num_comp_vectors = 4,
	.get_context = open_context,
	.query_device = describe_device,
	.alloc_pd = describe_pd,
	.reg_user_mr = reg_user_mr,
	.reg_dmabuf_mr = reg_dmabuf_mr,
	.create_cq = make_cq,
	.create_qp = make_qp,
	.create_ah = make_ah,
	.queues = &efa_queues,
	.methods = { [VERB_QUERY_MR] = query_interconnects },
};
