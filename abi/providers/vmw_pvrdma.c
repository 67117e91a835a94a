/* vmw_pvrdma: VMware's paravirtual device. */
#include <rdma/vmw_pvrdma-abi.h>

#include "abi/settings.h"

static const struct queue_layout queues[] = {
	{ OBJECT_CQ, { SIZED_AT(pvrdma_create_cq, buf_addr, buf_size) } },
	{ OBJECT_QP,
	  { SIZED_AT(pvrdma_create_qp, rbuf_addr, rbuf_size),
	    SIZED_AT(pvrdma_create_qp, sbuf_addr, sbuf_size) } },
	{ OBJECT_SRQ, { SIZED_AT(pvrdma_create_srq, buf_addr, buf_size) } },
	{},
};

const struct provider provider_vmw_pvrdma = {
	PROVIDER(vmw_pvrdma),
	.driver_id = RDMA_DRIVER_VMW_PVRDMA,
	.parent_drivers = { "vmw_pvrdma" },
	.capabilities = CAP(RC) | CAP(AH) | CAP(SRQ) | CAP(COMPLETIONS) | CAP(CLEANS_CQ),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	.sure = { 1023, 256, 4, 0, QP_TYPE(RC) | QP_TYPE(UD), .opcodes = RC_OPCODES },
	.unfailing_destroys = TYPE(QP) | TYPE(CQ) | TYPE(PD) | TYPE(MR) | TYPE(SRQ),
	.queues = queues,
};
