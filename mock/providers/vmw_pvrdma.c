/*
 * vmw_pvrdma. Its WQEs and CQEs are part of the kernel's ABI. A queue's first page holds the
 * indices of two rings, which count up to twice a ring's size. A QP's are both with its sends.
 */
#include <rdma/vmw_pvrdma-abi.h>

#include "mock/providers/driver.h"

/* Where in that page they are. A CQ and an SRQ use only the receive ring's. */
enum {
	SEND_HEAD = 4,
	RECEIVE_TAIL = 8,
	RECEIVE_HEAD = 12,
};

static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;

	file_offer(file, PAGE_BYTES, OFFER_REGISTERS);
	return REPLY(request, (struct pvrdma_alloc_ucontext_resp){ device->driver->limits.qps });
}

/* The older generations name a QP by its number. */
static uint32_t handle_of(const struct qp *qp)
{
	return qp->number - generation_is(qp->object.device, GENERATION_NEWEST);
}

/* pvrdma_create_qp() */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	qp->capacity.max_inline_data = 0;
	return REPLY(request, (struct pvrdma_create_qp_resp){ qp->number, handle_of(qp) });
}

/* pvrdma_create_srq() */
static int make_srq(struct srq *srq, struct uverbs_request *request)
{
	const struct limits *limits = &srq->object.device->driver->limits;

	if (srq->type != IB_UVERBS_SRQT_BASIC)
		return -EOPNOTSUPP;
	if (srq->entries > limits->max_wr || srq->max_sge > limits->max_sge)
		return -EINVAL;
	return REPLY(request, (struct pvrdma_create_srq_resp){ srq->number });
}

static uint32_t read_index(const struct pin *indices, unsigned int which)
{
	uint32_t index;

	pin_read(indices, which, &index, sizeof(index));
	return index;
}

/* Returns the slot that it stood at. */
static uint64_t advance(const struct pin *indices, unsigned int which, uint32_t entries)
{
	uint32_t index = read_index(indices, which), next = (index + 1) % (2 * entries);

	pin_write(indices, which, &next, sizeof(next));
	return index % entries;
}

static uint64_t wqe_bytes(size_t header, uint32_t max_sge)
{
	return power_of_two_above(header + max_sge * sizeof(struct pvrdma_sge));
}

/* The device frees a WQE's slot as it reads it, and keeps the wr_id that it starts with. */
static void locate(struct qp *qp, struct work *work)
{
	const struct ib_uverbs_qp_cap *capacity = &qp->capacity;
	const struct pin *ring = qp->object.pins[qp->srq ? 0 : 1];
	const struct srq *srq = qp->srq;
	uint64_t offset;

	if (work->type != WORK_RECEIVE) {
		offset = PAGE_BYTES + advance(ring, SEND_HEAD, capacity->max_send_wr) *
					      wqe_bytes(sizeof(struct pvrdma_sq_wqe_hdr),
							capacity->max_send_sge);
	} else if (srq) {
		ring = srq->object.pins[0];
		offset = PAGE_BYTES +
			 advance(ring, RECEIVE_HEAD, srq->entries) *
				 wqe_bytes(sizeof(struct pvrdma_rq_wqe_hdr), srq->max_sge);
	} else {
		offset = advance(ring, RECEIVE_HEAD, capacity->max_recv_wr) *
			 wqe_bytes(sizeof(struct pvrdma_rq_wqe_hdr), capacity->max_recv_sge);
		ring = qp->object.pins[0];
	}
	pin_read(ring, offset, &work->id, sizeof(work->id));
}

static bool complete(struct qp *qp, struct cq *cq, struct work *work)
{
	static const uint8_t opcodes[] = {
		[WORK_SEND] = PVRDMA_WC_SEND,
		[WORK_WRITE] = PVRDMA_WC_RDMA_WRITE,
		[WORK_READ] = PVRDMA_WC_RDMA_READ,
		[WORK_COMPARE_AND_SWAP] = PVRDMA_WC_COMP_SWAP,
		[WORK_FETCH_AND_ADD] = PVRDMA_WC_FETCH_ADD,
		[WORK_RECEIVE] = PVRDMA_WC_RECV,
	};
	const struct pin *ring = cq->object.pins[0];
	struct pvrdma_cqe cqe = {
		.wr_id = work->id,
		.qp = handle_of(qp),
		.opcode = work->is_write_imm ? PVRDMA_WC_RECV_RDMA_WITH_IMM : opcodes[work->type],
		.status = work->status,
		.byte_len = work->bytes,
		.imm_data = work->immediate,
		.src_qp = work->remote_qpn,
		.wc_flags = (work->has_immediate ? PVRDMA_WC_WITH_IMM : 0) |
			    (qp->type == IB_UVERBS_QPT_UD ? PVRDMA_WC_GRH : 0),
	};

	if ((read_index(ring, RECEIVE_TAIL) ^ read_index(ring, RECEIVE_HEAD)) == cq->entries)
		return unmodelled(false, "a CQ overrun");
	pin_write(ring, PAGE_BYTES + advance(ring, RECEIVE_TAIL, cq->entries) * sizeof(cqe), &cqe,
		  sizeof(cqe));
	return true;
}

static const struct queue_operations queues = { .locate = locate, .complete = complete };

const struct driver driver_vmw_pvrdma = {
	.device_prefix = "vmw_pvrdma",
	.hardware = { { 0x15ad, 0x0820, PVRDMA_UVERBS_ABI_VERSION, LINK_ROCE } },
	.limits = { 1 << 18, 1024, 16, UINT32_MAX, 4096, QP_TYPE(RC) | QP_TYPE(UD) },
	.mac_based_gid = true,
	.get_context = open_context,
	.alloc_pd = plain_alloc_pd,
	.create_cq = plain_create_cq,
	.create_qp = make_qp,
	.create_srq = make_srq,
	.queues = &queues,
};
