/* ocrdma: its queues are the kernel's memory, and on Skyhawk a PD may have a page for pushing work.
 */
#include <rdma/ocrdma-abi.h>

#include "mock/providers/driver.h"

#define AH_TABLE_BYTES 8192
#define CQE_BYTES 16
#define SEND_BYTES 256
#define RECEIVE_BYTES 128

static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;

	return REPLY(request, (struct ocrdma_alloc_ucontext_resp){
				      .wqe_size = SEND_BYTES,
				      .max_inline_data = device->driver->limits.max_inline,
				      .dpp_wqe_size = SEND_BYTES,
				      .ah_tbl_page = file_offer(file, AH_TABLE_BYTES, OFFER_MEMORY),
				      .ah_tbl_len = AH_TABLE_BYTES,
				      .rqe_size = RECEIVE_BYTES,
			      });
}

static void describe_pd(struct pd *pd, struct uverbs_request *request)
{
	const struct device *device = pd->object.device;
	struct ocrdma_alloc_pd_uresp reply = { pd->number,
					       generation_is(device, GENERATION_NEWEST) &&
						       device_setting(device, SETTING_BLUEFLAME) };

	if (reply.dpp_enabled)
		reply.dpp_page_addr_lo = uobject_offer(&pd->object, PAGE_BYTES, OFFER_REGISTERS);
	REPLY(request, reply);
}

/* ocrdma_mbx_create_cq(): every CQ has the largest size. */
static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	const struct device *device = cq->object.device;
	uint32_t slots = device->driver->limits.cqe + 1;
	struct ocrdma_create_cq_uresp reply = {
		.cq_id = cq->number,
		.page_size = slots * CQE_BYTES,
		.num_pages = 1,
		.max_hw_cqe = slots,
		.db_page_size = PAGE_BYTES,
		.phase_change = generation_is(device, GENERATION_NEWEST),
	};

	reply.page_addr[0] = uobject_offer(&cq->object, reply.page_size, OFFER_MEMORY);
	reply.db_page_addr = uobject_offer(&cq->object, PAGE_BYTES, OFFER_REGISTERS);
	return REPLY(request, reply);
}

/* ocrdma_check_qp_params() and ocrdma_copy_qp_uresp() */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	const struct uobject *pd = &qp->object.pd->object;
	struct ocrdma_create_qp_uresp reply = {
		.qp_id = qp->number,
		.sq_dbid = qp->number,
		.rq_dbid = qp->number,
		.num_sq_pages = 1,
		.num_rq_pages = 1,
		.db_page_size = PAGE_BYTES,
		.dpp_credit = pd->entries[0] && qp->capacity.max_inline_data,
		.num_wqe_allocated = power_of_two_above(qp->capacity.max_send_wr + 1),
		.num_rqe_allocated = power_of_two_above(qp->capacity.max_recv_wr + 1),
		.db_sq_offset = 0x1c0,
		.db_rq_offset = 0x100,
		.db_shift = 24,
	};

	reply.sq_page_size = align_up(reply.num_wqe_allocated * SEND_BYTES, PAGE_BYTES);
	reply.rq_page_size = align_up(reply.num_rqe_allocated * RECEIVE_BYTES, PAGE_BYTES);
	reply.sq_page_addr[0] = uobject_offer(&qp->object, reply.sq_page_size, OFFER_MEMORY);
	reply.rq_page_addr[0] = uobject_offer(&qp->object, reply.rq_page_size, OFFER_MEMORY);
	reply.db_page_addr = uobject_offer(&qp->object, PAGE_BYTES, OFFER_REGISTERS);
	return REPLY(request, reply);
}

const struct driver driver_ocrdma = {
	.device_prefix = "ocrdma",
	.hardware = { { 0x10df, 0x0720, OCRDMA_ABI_VERSION, LINK_ROCE },
		      { .device = 0xe220 },
		      { .device = 0xe220 } },
	.limits = { 1023, 2047, 4, 224, 2048, QP_TYPE(RC) | QP_TYPE(UC) | QP_TYPE(UD) },
	.num_comp_vectors = 4,
	.get_context = open_context,
	.alloc_pd = describe_pd,
	.create_cq = make_cq,
	.create_qp = make_qp,
};
