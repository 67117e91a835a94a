/* hns: the newest generation is HIP09, and the others are HIP08. */
#include "mock/providers/provider.h"

#define DIRECT_WQE_BYTES (64 << 10)
#define EXTENDED_PIECES (1 << 0)
#define INLINE_RECEIVES (1 << 1)
#define INLINE_COMPLETIONS (1 << 2)
#define DOORBELL_RECORDS 3
#define DIRECT_WQE (1 << 5)

struct context_reply {
	uint32_t qps, cqe_size, srqs, unused, config, max_inline;
};

struct queue_reply {
	uint64_t first, second;
};

static bool is_hip09(void)
{
	return generation_is(GENERATION_NEWEST);
}

static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	static const uint32_t configs[] = { EXTENDED_PIECES | INLINE_COMPLETIONS,
					    EXTENDED_PIECES | INLINE_RECEIVES, EXTENDED_PIECES };
	const struct limits *limits = &machine.provider->limits;

	file_offer(file, PAGE_BYTES, OFFER_REGISTERS);
	return REPLY(request,
		     (struct context_reply){ limits->qps, is_hip09() ? 64 : 32, limits->qps, 0,
					     configs[configured(SETTING_GENERATION)],
					     limits->max_inline });
}

static void describe_device(struct ib_uverbs_ex_query_device_resp *reply,
			    struct uverbs_request *request)
{
	(void)request;
	reply->base.hw_ver = is_hip09() ? 0x130 : 0x100;
}

static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	return REPLY(request, (struct queue_reply){ cq->number, true });
}

/* hns_roce_create_qp_common(): the capabilities, and the key of the direct page. */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	struct queue_reply reply = { DOORBELL_RECORDS };

	/* set_rq_size() */
	if (!qp->capacity.max_recv_wr)
		qp->capacity.max_recv_sge = 0;
	if (is_hip09() && configured(SETTING_BLUEFLAME))
		reply = (struct queue_reply){ DOORBELL_RECORDS | DIRECT_WQE,
					      uobject_offer(&qp->object, DIRECT_WQE_BYTES,
							    OFFER_REGISTERS) };
	return REPLY(request, reply);
}

const struct provider provider_hns = {
	.device_name = "hns_0",
	.driver_id = RDMA_DRIVER_HNS,
	.hardware = { { 0x19e5, 0xa228, 1, LINK_ROCE },
		      { .device = 0xa222 },
		      { .device = 0xa222 } },
	.limits = { 1 << 22, 1 << 15, 64, 1024, 1 << 20, QP_TYPE(RC) | QP_TYPE(UD) },
	.removable = true,
	.get_context = open_context,
	.query_device = describe_device,
	.alloc_pd = plain_alloc_pd,
	.rereg_mr = plain_rereg_mr,
	.create_cq = make_cq,
	.create_qp = make_qp,
};
