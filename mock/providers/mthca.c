/*
 * mthca. The library registers the memory of a queue as an MR. The newest generation, Arbel, has
 * doorbell records and queues of a power of two; the others, Tavor, have neither.
 */
#include <rdma/mthca-abi.h>

#include "mock/providers/driver.h"

#define DOORBELL_RECORD_BYTES (256 << 10)

static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;

	file_offer(file, PAGE_BYTES, OFFER_REGISTERS);
	return REPLY(request,
		     (struct mthca_alloc_ucontext_resp){ device->driver->limits.qps,
							 generation_is(device, GENERATION_NEWEST) ?
								 DOORBELL_RECORD_BYTES :
								 0 });
}

static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	cq->entries = power_of_two_above(cq->entries + 1) - 1;
	return plain_create_cq(cq, request);
}

static uint32_t queue_entries(const struct device *device, uint32_t wanted)
{
	return wanted && generation_is(device, GENERATION_NEWEST) ? power_of_two_above(wanted) :
								    wanted;
}

/* mthca_set_qp_size() */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	const struct device *device = qp->object.device;

	(void)request;
	qp->capacity.max_send_wr = queue_entries(device, qp->capacity.max_send_wr);
	qp->capacity.max_recv_wr = queue_entries(device, qp->capacity.max_recv_wr);
	return 0;
}

const struct driver driver_mthca = {
	.device_prefix = "mthca",
	.hardware = { { 0x15b3, 0x6282, MTHCA_UVERBS_ABI_VERSION, LINK_INFINIBAND },
		      { .device = 0x6278 },
		      { .device = 0x5a44 } },
	.limits = { (1 << 17) - 1, 1 << 14, 27, 460, 1 << 16,
		    QP_TYPE(RC) | QP_TYPE(UC) | QP_TYPE(UD) },
	.get_context = open_context,
	.alloc_pd = plain_alloc_pd,
	.create_cq = make_cq,
	.create_qp = make_qp,
};
