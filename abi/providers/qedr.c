/* qedr: Marvell's FastLinQ adapters. */
#include <rdma/qedr-abi.h>

#include "abi/settings.h"

static const struct queue_layout queues[] = {
	{ OBJECT_CQ, { SIZED_AT(qedr_create_cq_ureq, addr, len) } },
	{ OBJECT_QP,
	  { SIZED_AT(qedr_create_qp_ureq, sq_addr, sq_len),
	    SIZED_AT(qedr_create_qp_ureq, rq_addr, rq_len) } },
	{ OBJECT_SRQ,
	  { SIZED_AT(qedr_create_srq_ureq, srq_addr, srq_len),
	    RING_AT(qedr_create_srq_ureq, prod_pair_addr) } },
	{},
};

const struct provider provider_qedr = {
	PROVIDER(qedr),
	.driver_id = RDMA_DRIVER_QEDR,
	.parent_drivers = { "qede" },
	.capabilities = CAP(RC) | CAP(QP_EX) | CAP(OLDER_IS_IWARP) | CAP(SRQ) | CAP(SRQ_EX) |
			CAP(XRC) | CAP(NO_OPEN_QP) | CAP(COMPLETIONS),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	/* It has atomics only if the PCIe bus does. */
	.sure = { 32767, 1024, 4, 256, QP_TYPE(RC),
		  .opcodes = RC_OPCODES &
			     ~(OPCODE(ATOMIC_CMP_AND_SWP) | OPCODE(ATOMIC_FETCH_AND_ADD)) },
	.unfailing_destroys = TYPE(QP) | TYPE(CQ) | TYPE(PD) | TYPE(SRQ) | TYPE(XRCD),
	.queues = queues,
};
