/* vmw_pvrdma. */
#include <rdma/vmw_pvrdma-abi.h>

#include "mock/providers/driver.h"

static int open_context(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;

	file_offer(file, PAGE_BYTES, OFFER_REGISTERS);
	return REPLY(request, (struct pvrdma_alloc_ucontext_resp){ device->driver->limits.qps });
}

/* The older generations name a QP by its number. */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	const struct device *device = qp->object.device;

	/* pvrdma_create_qp() */
	qp->capacity.max_inline_data = 0;
	return REPLY(request,
		     (struct pvrdma_create_qp_resp){
			     qp->number, generation_is(device, GENERATION_NEWEST) ? qp->number - 1 :
										    qp->number });
}

const struct driver driver_vmw_pvrdma = {
	.device_prefix = "vmw_pvrdma",
	.hardware = { { 0x15ad, 0x0820, PVRDMA_UVERBS_ABI_VERSION, LINK_ROCE } },
	.limits = { 1 << 18, 1024, 16, UINT32_MAX, 4096, QP_TYPE(RC) | QP_TYPE(UD) },
	.get_context = open_context,
	.alloc_pd = plain_alloc_pd,
	.create_cq = plain_create_cq,
	.create_qp = make_qp,
};
