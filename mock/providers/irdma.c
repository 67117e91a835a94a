/* irdma: the library registers the memory of a queue as an MR, before it makes the queue. */
#include <rdma/irdma-abi.h>

#include "mock/providers/provider.h"

#define RESERVED_SEND_QUANTA 258
#define MIN_QUEUE_ENTRIES 8
#define MAX_QUANTA 32768
#define FEATURE_RTS_EVENT (1 << 0)
#define FEATURE_CQ_RESIZE (1 << 1)
#define FEATURE_LARGE_CQE (1 << 5)
#define RAW_CAPACITIES (1 << 0)
#define TELLS_SMALLEST_QUEUE (1 << 1)
/* The driver says so of a QP, though it never turns push pages on. */
#define CAN_PUSH (1 << 3)

struct context_reply {
	uint32_t pds, qps, queue_size;
	uint8_t version;
	uint64_t features, doorbell_key;
	uint32_t max_sge, read_pieces, max_inline, receive_quanta, send_quanta, min_cqe, max_cqe;
	uint16_t send_chunk;
	uint8_t revision;
	uint64_t mask;
	uint16_t smallest_queue;
};

static bool is_first_generation(void)
{
	return generation_is(GENERATION_OLDEST);
}

/* irdma_alloc_ucontext() */
static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	static const uint64_t features[] = { FEATURE_RTS_EVENT | FEATURE_CQ_RESIZE |
						     FEATURE_LARGE_CQE,
					     FEATURE_RTS_EVENT | FEATURE_CQ_RESIZE, 0 };
	const struct limits *limits = &machine.provider->limits;
	struct context_reply reply = {
		.version = IRDMA_ABI_VER,
		.features = features[configured(SETTING_GENERATION)],
		.doorbell_key = file_offer(file, PAGE_BYTES, OFFER_REGISTERS),
		.max_sge = is_first_generation() ? 3 : limits->max_sge,
		.read_pieces = is_first_generation() ? 1 : limits->max_sge,
		.max_inline = is_first_generation() ? 48 : limits->max_inline,
		.receive_quanta = MAX_QUANTA,
		.send_quanta = MAX_QUANTA,
		.min_cqe = 1,
		.max_cqe = limits->cqe,
		.send_chunk = is_first_generation() ? 2 : 8,
		.revision = 3 - configured(SETTING_GENERATION),
		.mask = RAW_CAPACITIES | TELLS_SMALLEST_QUEUE,
		.smallest_queue = MIN_QUEUE_ENTRIES,
	};

	return REPLY(request, reply);
}

static int rereg(struct mr *mr, unsigned int flags, const struct mr_attr *attr)
{
	/* irdma_rereg_user_mr() */
	if (mr->holder.object.pins[0]->dmabuf)
		return -EOPNOTSUPP;
	return plain_rereg_mr(mr, flags, attr);
}

/* irdma_get_pbl() */
static bool is_registered(const struct uverbs_file *file, const struct uverbs_request *request)
{
	uint64_t address;

	request_read(request, FIELD_DRIVER_IN, &address, sizeof(address));
	for (size_t handle = 0; handle < file->capacity; handle++) {
		const struct uobject *object = file->handles[handle];

		if (object && object->type == OBJECT_MR &&
		    ((const struct mr *)object)->holder.iova == address)
			return true;
	}
	return false;
}

static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	if (!is_registered(cq->object.file, request))
		return -EPROTO;
	return REPLY(request, (struct irdma_create_cq_resp){ cq->number, cq->entries });
}

/* The 32-byte quanta in an entry, as a power of two: irdma_get_wqe_shift() */
static unsigned int entry_shift(uint32_t max_sge, uint32_t max_inline)
{
	if (is_first_generation())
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
	const struct ib_uverbs_qp_cap *wanted = &qp->capacity;
	unsigned int send =
		entry_shift(wanted->max_send_sge + !is_first_generation(), wanted->max_inline_data);
	unsigned int receive = is_first_generation() ? 2 : entry_shift(wanted->max_recv_sge, 0);

	if (is_first_generation() && qp->type != IB_UVERBS_QPT_RC)
		return -EOPNOTSUPP;
	if (!is_registered(qp->object.file, request))
		return -ENODATA;
	return REPLY(request,
		     (struct irdma_create_qp_resp){
			     .qp_id = qp->number,
			     .actual_sq_size =
				     queue_entries(wanted->max_send_wr, send, RESERVED_SEND_QUANTA),
			     .actual_rq_size = queue_entries(wanted->max_recv_wr, receive, 1),
			     .lsmm = is_first_generation(),
			     .qp_caps = is_first_generation() ? 0 : CAN_PUSH,
		     });
}

const struct provider provider_irdma = {
	.device_name = "irdma0",
	.driver_id = RDMA_DRIVER_IRDMA,
	/* The library knows its newest devices only by the driver's id, so these are an E810's. */
	.hardware = { { 0x8086, 0x1592, IRDMA_ABI_VER, LINK_ROCE },
		      {},
		      { .device = 0x37d0, .link = LINK_IWARP } },
	.limits = { (1 << 20) - 1, 4063, 13, 101, 1 << 17, QP_TYPE(RC) | QP_TYPE(UD) },
	.window_types = BIT(1) | BIT(2),
	.removable = true,
	.get_context = open_context,
	.alloc_pd = plain_alloc_pd,
	.reg_dmabuf_mr = plain_reg_dmabuf_mr,
	.rereg_mr = rereg,
	.create_cq = make_cq,
	.create_qp = make_qp,
};
