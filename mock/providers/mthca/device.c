/* mthca: the device, and making its queues. */
#include "mock/providers/mthca/mthca.h"

#define DOORBELL_RECORD_BYTES (256 << 10)
#define SEGMENT_BYTES 16
#define INLINE_HEADER_BYTES 4

static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;

	file_offer(file, PAGE_BYTES, OFFER_REGISTERS);
	return REPLY(request, (struct mthca_alloc_ucontext_resp){
				      device->driver->limits.qps,
				      is_mem_free(device) ? DOORBELL_RECORD_BYTES : 0 });
}

/* Each request for a ring starts with its key. */
static struct mthca_ring *ring_of_request(const struct uverbs_request *request)
{
	struct mthca_ring *ring = POOL_NEW(struct mthca_ring);

	request_read(request, FIELD_DRIVER_IN, &ring->lkey, sizeof(ring->lkey));
	return ring;
}

static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	cq->entries = power_of_two_above(cq->entries + 1) - 1;
	cq->driver_data = ring_of_request(request);
	return plain_create_cq(cq, request);
}

/* mthca_resize_cq(). Tavor keeps its index modulo the size, and does not know of earlier laps. */
static int resize_ring(struct cq *cq, uint32_t entries, struct uverbs_request *request)
{
	entries = power_of_two_above(entries + 1) - 1;
	if (entries == cq->entries)
		return 0;
	if (!is_mem_free(cq->object.device))
		cq->produced &= cq->entries;
	cq->entries = entries;
	cq->driver_data = ring_of_request(request);
	return 0;
}

static uint32_t queue_entries(const struct device *device, uint32_t wanted)
{
	return wanted && is_mem_free(device) ? power_of_two_above(wanted) : wanted;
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
	struct mthca_ring *ring = ring_of_request(request);

	qp->driver_data = ring;
	ring->send_wqe_bytes = wqe_bytes(send + address);
	ring->receive_wqe_bytes = wqe_bytes(capacity->max_recv_sge);
	send = ring->send_wqe_bytes / SEGMENT_BYTES - 1 - address;
	capacity->max_send_wr = queue_entries(device, capacity->max_send_wr);
	capacity->max_recv_wr = queue_entries(device, capacity->max_recv_wr);
	capacity->max_send_sge = MIN(send, most);
	capacity->max_recv_sge = MIN(ring->receive_wqe_bytes / SEGMENT_BYTES - 1, most);
	capacity->max_inline_data = send * SEGMENT_BYTES - INLINE_HEADER_BYTES;
	ring->send_offset = align_up((uint64_t)capacity->max_recv_wr * ring->receive_wqe_bytes,
				     ring->send_wqe_bytes);
	return 0;
}

/* mthca_alloc_srq(): one WQE stays free, to end the list. */
static int make_srq(struct srq *srq, struct uverbs_request *request)
{
	const struct device *device = srq->object.device;

	if (srq->type != IB_UVERBS_SRQT_BASIC)
		return -EOPNOTSUPP;
	if (srq->entries > device->driver->limits.max_wr ||
	    srq->max_sge > device->driver->limits.max_sge)
		return -EINVAL;
	srq->entries = queue_entries(device, srq->entries + 1) - 1;
	srq->driver_data = ring_of_request(request);
	return REPLY(request, (struct mthca_create_srq_resp){ srq->number });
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
	.resize_cq = resize_ring,
	.create_qp = make_qp,
	.create_srq = make_srq,
	.queues = &mthca_queues,
};
