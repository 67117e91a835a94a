/* irdma: the library registers the memory of a queue as an MR, before it makes the queue. */
#include <rdma/irdma-abi.h>
#include <string.h>

#include "mock/providers/irdma/irdma.h"

#define RESERVED_SEND_QUANTA 258
#define MIN_QUEUE_ENTRIES 8
#define MAX_QUANTA 32768
#define FEATURE_RTS_EVENT (1 << 0)
#define FEATURE_CQ_RESIZE (1 << 1)
#define FEATURE_LARGE_CQE (1 << 5)
#define FEATURE_ATOMICS (1 << 6)
#define FEATURE_SRQ (1 << 7)
#define FEATURE_TIMESTAMPS (1 << 8)
#define MAX_SRQ_QUANTA (1 << 18)
#define MEMREG_TYPE_SRQ 3 /* older headers lack all that is of SRQs */

/* What a QP can do. The driver says that it can push, though it never turns push pages on. */
enum {
	CAN_WRITE_WITH_IMM = 1 << 0,
	CAN_SEND_WITH_IMM = 1 << 1,
	IS_ROCE = 1 << 2,
	CAN_PUSH = 1 << 3,
};

/* irdma_alloc_ucontext() */
static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	static const uint64_t features[] = { FEATURE_RTS_EVENT | FEATURE_CQ_RESIZE |
						     FEATURE_LARGE_CQE | FEATURE_ATOMICS |
						     FEATURE_SRQ | FEATURE_TIMESTAMPS,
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
		.max_hw_sq_chunk = chunk_quanta(device),
		.hw_rev = 3 - device_setting(device, SETTING_GENERATION),
		.comp_mask = IRDMA_ALLOC_UCTX_USE_RAW_ATTR | IRDMA_ALLOC_UCTX_MIN_HW_WQ_SIZE,
		.min_hw_wq_size = MIN_QUEUE_ENTRIES,
	};
	uint32_t srq_quanta = generation_is(device, GENERATION_NEWEST) ? MAX_SRQ_QUANTA : 0;

	file->driver_data = POOL_NEW(struct irdma_alloc_ucontext_req);
	request_read(request, FIELD_DRIVER_IN, file->driver_data,
		     sizeof(struct irdma_alloc_ucontext_req));
	/* max_hw_srq_quanta, the last member */
	memcpy((char *)(&reply + 1) - sizeof(srq_quanta), &srq_quanta, sizeof(srq_quanta));
	return REPLY(request, reply);
}

static bool has_verb(const struct device *device, enum verb verb)
{
	if (verb == VERB_CREATE_AH)
		return !is_first_generation(device);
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
static struct uobject *find_ring(const struct uobject *queue, unsigned int type, uint64_t address)
{
	for (size_t handle = 0; handle < queue->file->capacity; handle++) {
		struct uobject *object = queue->file->handles[handle];
		struct mr *mr = (struct mr *)object;

		if (object && object->type == OBJECT_MR && mr->ring == type && !object->users &&
		    mr->holder.iova == address)
			return object;
	}
	return NULL;
}

static struct uobject *take_ring(struct uobject *queue, unsigned int type, uint64_t address)
{
	return uobject_hold(queue, find_ring(queue, type, address));
}

/* A CQ's ring is counted by hand, since a resize gives it up. */
static void release_cq_ring(struct uobject *cq)
{
	((struct uobject *)((struct cq *)cq)->driver_data)->users--;
}

static bool set_cq_ring(struct cq *cq, uint64_t address)
{
	struct uobject *ring = find_ring(&cq->object, IRDMA_MEMREG_TYPE_CQ, address);

	if (!ring)
		return false;
	if (cq->driver_data)
		release_cq_ring(&cq->object);
	ring->users++;
	cq->object.release = release_cq_ring;
	cq->driver_data = ring;
	cq->produced = 0;
	return true;
}

static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	struct irdma_create_cq_req ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	/* cq_validate_flags() */
	if (cq->flags &
	    ~(is_first_generation(cq->object.device) ? 0 : IB_UVERBS_CQ_FLAGS_TIMESTAMP_COMPLETION))
		return -EOPNOTSUPP;
	if (!set_cq_ring(cq, ucmd.user_cq_buf) ||
	    (!is_first_generation(cq->object.device) &&
	     !take_ring(&cq->object, IRDMA_MEMREG_TYPE_CQ, ucmd.user_shadow_area)))
		return -EPROTO;
	return REPLY(request, (struct irdma_create_cq_resp){ cq->number, cq->entries });
}

/* irdma_resize_cq(): the device starts on the new ring, and the library drains the old one. */
static int change_cq_ring(struct cq *cq, uint32_t entries, struct uverbs_request *request)
{
	struct irdma_resize_cq_req ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (is_first_generation(cq->object.device))
		return -EOPNOTSUPP;
	if (!set_cq_ring(cq, ucmd.user_cq_buffer))
		return -ENOMEM;
	cq->entries = entries;
	return 0;
}

static int make_ah(struct ah *ah, struct uverbs_request *request)
{
	return REPLY(request, (struct irdma_create_ah_resp){ .ah_id = ah->number });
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
	const struct irdma_alloc_ucontext_req *context = qp->object.file->driver_data;
	unsigned int receive = is_first_generation(device) && context->userspace_ver > 4 ?
				       2 :
				       entry_shift(device, wanted->max_recv_sge, 0);
	struct irdma_create_qp_resp reply = {
		.qp_id = qp->number,
		.actual_sq_size = queue_entries(wanted->max_send_wr, send, RESERVED_SEND_QUANTA),
		.actual_rq_size = queue_entries(wanted->max_recv_wr, receive, 1),
		.lsmm = is_first_generation(device),
	};
	struct irdma_qp *own = POOL_NEW(struct irdma_qp);
	struct irdma_create_qp_req ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (is_first_generation(device) && qp->type != IB_UVERBS_QPT_RC)
		return -EOPNOTSUPP;
	*own = (struct irdma_qp){
		.rings = take_ring(&qp->object, IRDMA_MEMREG_TYPE_QP, ucmd.user_wqe_bufs),
		.context = ucmd.user_compl_ctx,
		.send_quanta = reply.actual_sq_size << send,
		.next_quantum = reply.lsmm, /* iWARP keeps the first for the connection manager */
		.receive_entries = reply.actual_rq_size,
		.receive_shift = receive,
	};
	qp->driver_data = own;
	/* The first generation's CQ has no room for immediate data, so that has no model. */
	if (!is_first_generation(device))
		reply.qp_caps = CAN_SEND_WITH_IMM | IS_ROCE | CAN_PUSH |
				(qp->type == IB_UVERBS_QPT_RC ? CAN_WRITE_WITH_IMM : 0);
	return own->rings ? REPLY(request, reply) : -ENODATA;
}

/* irdma_create_srq() */
static int make_srq(struct srq *srq, struct uverbs_request *request)
{
	const struct device *device = srq->object.device;
	unsigned int shift = entry_shift(device, srq->max_sge, 0);
	uint64_t address;
	uint32_t size;

	request_read(request, FIELD_DRIVER_IN, &address, sizeof(address));
	if (srq->type != IB_UVERBS_SRQT_BASIC)
		return -EOPNOTSUPP;
	if (!generation_is(device, GENERATION_NEWEST) ||
	    srq->max_sge > device->driver->limits.max_sge ||
	    srq->entries >= MAX_SRQ_QUANTA >> shift)
		return -EINVAL;
	srq->driver_data = take_ring(&srq->object, MEMREG_TYPE_SRQ, address);
	if (!srq->driver_data)
		return -EPROTO;
	size = queue_entries(srq->entries, shift, 1);
	srq->entries = size - 1;
	srq->entry_size = QUANTUM_BYTES << shift;
	return REPLY(request, (struct { uint32_t id, size; }){ srq->number, size });
}

/*
 * irdma_modify_qp_roce(): to the device a reset is an error, from which there is no way back. The
 * model holds only a QP that has had work to that, so that others can still be connected.
 */
static int refuse_restart(const struct qp *qp, uint64_t mask, uint64_t *state)
{
	struct irdma_qp *own = qp->driver_data;

	own->used |= qp->sends.last || qp->receives.last;
	if (!(mask & MASK_STATE) || (*state != QP_INIT && *state != QP_RTR))
		return 0;
	return own->used && (qp->state == QP_RESET || qp->state >= QP_RTS) ? -EINVAL : 0;
}

/* The library asks for another flush when it posts to an empty queue of a QP that has failed. */
static void flush_again(struct qp *qp, struct uverbs_request *request)
{
	struct irdma_qp *own = qp->driver_data;
	struct irdma_modify_qp_req ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	own->sends.flushed &= !ucmd.sq_flush;
	own->receives.flushed &= !ucmd.rq_flush;
}

const struct driver driver_irdma = {
	.device_prefix = "irdma",
	/* The library knows its newest devices only by the driver's id, so these are an E810's. */
	.hardware = { { 0x8086, 0x1592, IRDMA_ABI_VER, LINK_ROCE },
		      {},
		      { .device = 0x37d0, .link = LINK_IWARP } },
	.limits = { (1 << 20) - 1, 4063, 13, 101, 1 << 17, QP_TYPE(RC) | QP_TYPE(UD),
		    .cq_flags = true },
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
	.resize_cq = change_cq_ring,
	.create_qp = make_qp,
	.modify_qp = refuse_restart,
	.modified_qp = flush_again,
	.create_srq = make_srq,
	.create_ah = make_ah,
	.queues = &irdma_queues,
};
