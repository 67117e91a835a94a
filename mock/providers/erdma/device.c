/* erdma, as iWARP. */
#include <rdma/erdma-abi.h>

#include "mock/providers/erdma/erdma.h"

#define BLOCKS_PER_SEND 4

static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	struct erdma_uresp_alloc_ctx reply = { .dev_id = device->hardware.device };

	reply.sdb = file_offer(file, PAGE_BYTES, OFFER_REGISTERS);
	reply.rdb = file_offer(file, PAGE_BYTES, OFFER_REGISTERS);
	reply.cdb = file_offer(file, PAGE_BYTES, OFFER_REGISTERS);
	return REPLY(request, reply);
}

static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	cq->entries = power_of_two_above(cq->entries);
	return REPLY(request, (struct erdma_uresp_create_cq){ cq->number, cq->entries });
}

/* erdma_qp_validate_cap() and init_user_qp() */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	uint32_t send = power_of_two_above(qp->capacity.max_send_wr * BLOCKS_PER_SEND);
	uint32_t receive = power_of_two_above(qp->capacity.max_recv_wr);
	uint32_t offset = align_up(send * BLOCK_BYTES, PAGE_BYTES);
	struct erdma_qp *own = POOL_NEW(struct erdma_qp);
	struct erdma_ureq_create_qp ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (!qp->capacity.max_send_wr || !qp->capacity.max_recv_wr ||
	    qp->capacity.max_recv_sge > 1 || ucmd.qbuf_len < offset + receive * BLOCK_BYTES)
		return -EINVAL;
	own->blocks = send;
	qp->driver_data = own;
	return REPLY(request, (struct erdma_uresp_create_qp){ qp->number, send, receive, offset });
}

/* erdma_modify_qp_state_iwarp() answers a reset with success, and the device keeps the work. */
static int refuse_reset(const struct qp *qp, uint64_t mask, uint64_t *state)
{
	(void)mask;
	if (*state != QP_RESET || !(qp->sends.last || qp->receives.last))
		return 0;
	return unmodelled(-EINVAL, "resetting an erdma QP that has had work");
}

const struct driver driver_erdma = {
	.device_prefix = "erdma_",
	.hardware = { { 0x1ded, 0x107f, 1, LINK_IWARP } },
	.limits = { 1 << 20, 8192, 6, 96, 1 << 17, QP_TYPE(RC), .cq_flags = true },
	.removable = true,
	.num_comp_vectors = 4,
	.get_context = open_context,
	.create_cq = make_cq,
	.create_qp = make_qp,
	.modify_qp = refuse_reset,
	.queues = &erdma_queues,
};
