/* ionic: a CQ is a ring for each DMA engine, and a QP's queues may be copied to the device's
 * memory. */
#include "abi/recent.h"
#include "mock/providers/provider.h"

#define IN_DEVICE (1 << 0)
#define EXPRESS (1 << 2)
#define WRITE_COMBINING (1 << 3)

struct context_reply {
	uint32_t unused, page_shift;
	uint64_t doorbell;
	uint16_t version;
	uint8_t opcodes, admin_opcodes, queue_types[4];
	uint8_t max_stride, max_speculation, engines, express_sizes, express_queues;
	uint64_t clock;
};

struct ring {
	uint64_t address;
	uint32_t size, shape;
};

struct cq_wish {
	struct ring rings[2];
	uint8_t engines;
};

struct cq_reply {
	uint32_t numbers[2];
	uint8_t engines;
};

struct qp_wish {
	struct ring rings[2];
	uint8_t speculation[2], placement[2];
};

struct qp_reply {
	uint32_t number;
	uint8_t placement[2], engine;
	uint64_t offsets[2];
};

static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	bool newest = generation_is(GENERATION_NEWEST);
	struct context_reply reply = {
		.page_shift = 12,
		.doorbell = file_offer(file, PAGE_BYTES, OFFER_REGISTERS),
		.version = generation_is(GENERATION_OLDEST) ? 1 : 2,
		.opcodes = 16,
		.queue_types = { 3, 4, 5, 2 },
		.max_stride = 11,
		.max_speculation = 8,
		.engines = generation_is(GENERATION_OLDEST) ? 1 : 2,
		.express_sizes = newest ? 0xf : 0,
		.express_queues = newest ? 3 : 0,
	};

	if (newest)
		reply.clock = file_offer(file, PAGE_BYTES, OFFER_MEMORY);
	return REPLY(request, reply);
}

static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	struct cq_wish ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (!ucmd.engines)
		return -EINVAL;
	return REPLY(request,
		     (struct cq_reply){ { cq->number * 2, cq->number * 2 + 1 }, ucmd.engines });
}

/* ionic_create_qp() */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	struct qp_reply reply = { .number = qp->number,
				  .engine = generation_is(GENERATION_OLDEST) ? 0 : qp->number % 2 };
	struct qp_wish ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	for (size_t i = 0; i < ARRAY_SIZE(ucmd.rings); i++) {
		if (!(ucmd.placement[i] & IN_DEVICE) || !configured(SETTING_BLUEFLAME))
			continue;
		reply.placement[i] =
			ucmd.placement[i] | (ucmd.placement[i] & EXPRESS ? 0 : WRITE_COMBINING);
		reply.offsets[i] = uobject_offer(&qp->object, ucmd.rings[i].size, OFFER_REGISTERS);
	}
	return REPLY(request, reply);
}

const struct provider provider_ionic = {
	.device_name = "ionic_0",
	.driver_id = RECENT_DRIVER_IONIC,
	.hardware = { { 0x1dd8, 0x1002, 1, LINK_ROCE } },
	.limits = { 0xffff - 100, 0xffff, 126, 2016, 1 << 20, QP_TYPE(RC) | QP_TYPE(UD) },
	.window_types = BIT(1) | BIT(2),
	.removable = true,
	.get_context = open_context,
	.reg_dmabuf_mr = plain_reg_dmabuf_mr,
	.create_cq = make_cq,
	.create_qp = make_qp,
};
