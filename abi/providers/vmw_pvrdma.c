/* vmw_pvrdma: VMware's paravirtual device. */
#include <rdma/vmw_pvrdma-abi.h>

#include "abi/settings.h"

static const struct queue_layout queues[] = {
	{ OBJECT_CQ, { SIZED_AT(pvrdma_create_cq, buf_addr, buf_size) } },
	{ OBJECT_QP,
	  { SIZED_AT(pvrdma_create_qp, rbuf_addr, rbuf_size),
	    SIZED_AT(pvrdma_create_qp, sbuf_addr, sbuf_size) } },
	{},
};

const struct provider provider_vmw_pvrdma = {
	PROVIDER(vmw_pvrdma),
	.driver_id = RDMA_DRIVER_VMW_PVRDMA,
	.parent_drivers = { "vmw_pvrdma" },
	.capabilities = CAP(RC),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	.sure = MODEST_LIMITS(RC),
	.unfailing_destroys = TYPE(QP) | TYPE(CQ) | TYPE(PD) | TYPE(MR),
	.queues = queues,
};
