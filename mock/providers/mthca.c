/*
 * mthca. The library registers the memory of a queue as an MR. The newest generation, Arbel, has
 * doorbell records and queues of a power of two; the others, Tavor, have neither.
 */
#include <rdma/mthca-abi.h>

#include "mock/providers/driver.h"

#define DOORBELL_RECORD_BYTES (256 << 10)
#define SEGMENT_BYTES 16
#define INLINE_HEADER_BYTES 4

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

static uint32_t wqe_bytes(uint32_t segments)
{
	return power_of_two_above(MAX((segments + 1) * SEGMENT_BYTES, 64));
}

/* mthca_set_qp_size() and mthca_adjust_qp_caps(): it grants whatever fits in its WQEs. */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	const struct device *device = qp->object.device;
	struct ib_uverbs_qp_cap *capacity = &qp->capacity;
	uint32_t most = device->driver->limits.max_sge,
		 address = qp->type == IB_UVERBS_QPT_UD ? 3 : 1;
	uint32_t send =
		MAX(capacity->max_send_sge,
		    align_up(capacity->max_inline_data + INLINE_HEADER_BYTES, SEGMENT_BYTES) /
			    SEGMENT_BYTES);

	(void)request;
	send = wqe_bytes(send + address) / SEGMENT_BYTES - 1 - address;
	capacity->max_send_wr = queue_entries(device, capacity->max_send_wr);
	capacity->max_recv_wr = queue_entries(device, capacity->max_recv_wr);
	capacity->max_send_sge = MIN(send, most);
	capacity->max_recv_sge = MIN(wqe_bytes(capacity->max_recv_sge) / SEGMENT_BYTES - 1, most);
	capacity->max_inline_data = send * SEGMENT_BYTES - INLINE_HEADER_BYTES;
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
