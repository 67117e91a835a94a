/* irdma: the library registers the memory of a queue as an MR, before it makes the queue. */
#include <rdma/irdma-abi.h>

#include "mock/providers/driver.h"

#define RESERVED_SEND_QUANTA 258
#define MIN_QUEUE_ENTRIES 8
#define MAX_QUANTA 32768
#define FEATURE_RTS_EVENT (1 << 0)
#define FEATURE_CQ_RESIZE (1 << 1)
#define FEATURE_LARGE_CQE (1 << 5)
/* The driver says so of a QP, though it never turns push pages on. */
#define CAN_PUSH (1 << 3)

static bool is_first_generation(const struct device *device)
{
	return generation_is(device, GENERATION_OLDEST);
}

/* irdma_alloc_ucontext() */
static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	static const uint64_t features[] = { FEATURE_RTS_EVENT | FEATURE_CQ_RESIZE |
						     FEATURE_LARGE_CQE,
					     FEATURE_RTS_EVENT | FEATURE_CQ_RESIZE, 0 };
	const struct limits *limits = &device->driver->limits;
	struct irdma_alloc_ucontext_resp reply = {
		.kernel_ver = IRDMA_ABI_VER,
		.feature_flags = features[device_setting(device, SETTING_GENERATION)],
		.db_mmap_key = file_offer(file, PAGE_BYTES, OFFER_REGISTERS),
		.max_hw_wq_frags = is_first_generation(device) ? 3 : limits->max_sge,
		.max_hw_read_sges = is_first_generation(device) ? 1 : limits->max_sge,
		.max_hw_inline = is_first_generation(device) ? 48 : limits->max_inline,
		.max_hw_rq_quanta = MAX_QUANTA,
		.max_hw_wq_quanta = MAX_QUANTA,
		.min_hw_cq_size = 1,
		.max_hw_cq_size = limits->cqe,
		.max_hw_sq_chunk = is_first_generation(device) ? 2 : 8,
		.hw_rev = 3 - device_setting(device, SETTING_GENERATION),
		.comp_mask = IRDMA_ALLOC_UCTX_USE_RAW_ATTR | IRDMA_ALLOC_UCTX_MIN_HW_WQ_SIZE,
		.min_hw_wq_size = MIN_QUEUE_ENTRIES,
	};

	return REPLY(request, reply);
}

static bool has_verb(const struct device *device, enum verb verb)
{
	return verb != VERB_ALLOC_MW || generation_is(device, GENERATION_NEWEST);
}

static int reg_user_mr(struct mr *mr, const struct mr_attr *attr)
{
	struct irdma_mem_reg_req ucmd;

	request_read(attr->request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	mr->ring = ucmd.reg_type;
	return plain_reg_user_mr(mr, attr);
}

/* irdma_rereg_user_mr() */
static int rereg(struct mr *mr, unsigned int flags, const struct mr_attr *attr)
{
	return mr->ring ? -EINVAL : plain_rereg_mr(mr, flags, attr);
}

/* irdma_get_pbl(): one queue may have the MR at @address, which cannot go until the queue has. */
static bool take_ring(struct uobject *queue, enum irdma_memreg_type type, uint64_t address)
{
	for (size_t handle = 0; handle < queue->file->capacity; handle++) {
		struct uobject *object = queue->file->handles[handle];
		struct mr *mr = (struct mr *)object;

		if (object && object->type == OBJECT_MR && mr->ring == type && !object->users &&
		    mr->holder.iova == address)
			return uobject_hold(queue, mr);
	}
	return false;
}

static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	struct irdma_create_cq_req ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (!take_ring(&cq->object, IRDMA_MEMREG_TYPE_CQ, ucmd.user_cq_buf) ||
	    (!is_first_generation(cq->object.device) &&
	     !take_ring(&cq->object, IRDMA_MEMREG_TYPE_CQ, ucmd.user_shadow_area)))
		return -EPROTO;
	return REPLY(request, (struct irdma_create_cq_resp){ cq->number, cq->entries });
}

/* The 32-byte quanta in an entry, as a power of two: irdma_get_wqe_shift() */
static unsigned int entry_shift(const struct device *device, uint32_t max_sge, uint32_t max_inline)
{
	if (is_first_generation(device))
		return max_sge <= 1 && max_inline <= 16 ? 0 :
		       max_sge < 4 && max_inline <= 48	? 1 :
							  2;
	if (max_sge <= 1 && max_inline <= 8)
		return 0;
	return max_sge < 4 && max_inline <= 39 ? 1 : max_sge < 8 && max_inline <= 101 ? 2 : 3;
}

static uint32_t queue_entries(uint32_t wanted, unsigned int shift, uint32_t reserved)
{
	return MAX(power_of_two_above((wanted << shift) + reserved) >> shift, MIN_QUEUE_ENTRIES);
}

/* irdma_setup_umode_qp() */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	const struct device *device = qp->object.device;
	const struct ib_uverbs_qp_cap *wanted = &qp->capacity;
	unsigned int send = entry_shift(device, wanted->max_send_sge + !is_first_generation(device),
					wanted->max_inline_data);
	unsigned int receive =
		is_first_generation(device) ? 2 : entry_shift(device, wanted->max_recv_sge, 0);
	struct irdma_create_qp_req ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (is_first_generation(device) && qp->type != IB_UVERBS_QPT_RC)
		return -EOPNOTSUPP;
	if (!take_ring(&qp->object, IRDMA_MEMREG_TYPE_QP, ucmd.user_wqe_bufs))
		return -ENODATA;
	return REPLY(request,
		     (struct irdma_create_qp_resp){
			     .qp_id = qp->number,
			     .actual_sq_size =
				     queue_entries(wanted->max_send_wr, send, RESERVED_SEND_QUANTA),
			     .actual_rq_size = queue_entries(wanted->max_recv_wr, receive, 1),
			     .lsmm = is_first_generation(device),
			     .qp_caps = is_first_generation(device) ? 0 : CAN_PUSH,
		     });
}

const struct driver driver_irdma = {
	.device_prefix = "irdma",
	/* The library knows its newest devices only by the driver's id, so these are an E810's. */
	.hardware = { { 0x8086, 0x1592, IRDMA_ABI_VER, LINK_ROCE },
		      {},
		      { .device = 0x37d0, .link = LINK_IWARP } },
	.limits = { (1 << 20) - 1, 4063, 13, 101, 1 << 17, QP_TYPE(RC) | QP_TYPE(UD) },
	.window_types = BIT(1) | BIT(2),
	.removable = true,
	.num_comp_vectors = 4,
	.get_context = open_context,
	.alloc_pd = plain_alloc_pd,
	.reg_dmabuf_mr = plain_reg_dmabuf_mr,
	.has_verb = has_verb,
	.reg_user_mr = reg_user_mr,
	.rereg_mr = rereg,
	.after_failure = plain_after_failure,
	.create_cq = make_cq,
	.create_qp = make_qp,
};
