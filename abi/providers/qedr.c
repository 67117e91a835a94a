/* qedr: Marvell's FastLinQ adapters. */
#include <rdma/qedr-abi.h>

#include "abi/settings.h"

static const struct queue_layout queues[] = {
	{ OBJECT_CQ, { SIZED_AT(qedr_create_cq_ureq, addr, len) } },
	{ OBJECT_QP,
	  { SIZED_AT(qedr_create_qp_ureq, sq_addr, sq_len),
	    SIZED_AT(qedr_create_qp_ureq, rq_addr, rq_len) } },
	{},
};

const struct provider provider_qedr = {
	PROVIDER(qedr),
	.driver_id = RDMA_DRIVER_QEDR,
	.parent_drivers = { "qede" },
	.capabilities = CAP(RC) | CAP(QP_EX) | CAP(OLDER_IS_IWARP),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	.sure = MODEST_LIMITS(RC),
	.unfailing_destroys = TYPE(QP) | TYPE(CQ) | TYPE(PD),
	.queues = queues,
};
