/* erdma: Alibaba's Elastic RDMA, as iWARP. */
#include <rdma/erdma-abi.h>

#include "abi/settings.h"

static const struct queue_layout queues[] = {
	{ OBJECT_CQ,
	  { MEMORY_AT(erdma_ureq_create_cq, db_record_va),
	    SIZED_AT(erdma_ureq_create_cq, qbuf_va, qbuf_len) } },
	{ OBJECT_QP,
	  { MEMORY_AT(erdma_ureq_create_qp, db_record_va),
	    SIZED_AT(erdma_ureq_create_qp, qbuf_va, qbuf_len) } },
	{},
};

const struct provider provider_erdma = {
	PROVIDER(erdma),
	.driver_id = RDMA_DRIVER_ERDMA,
	.parent_drivers = { "erdma" },
	.capabilities = CAP(COMPLETIONS),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	.sure = { 1023, 256, 1, 96, QP_TYPE(RC), .opcodes = RC_OPCODES },
	.unfailing_destroys = TYPE(QP) | TYPE(CQ) | TYPE(PD) | TYPE(MR),
	.queues = queues,
};
