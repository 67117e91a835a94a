/* mthca: Mellanox's InfiniHost adapters. */
#include <rdma/mthca-abi.h>

#include "abi/settings.h"

static const struct queue_layout queues[] = {
	{ OBJECT_CQ,
	  { MEMORY_AT(mthca_create_cq, arm_db_page), MEMORY_AT(mthca_create_cq, set_db_page) } },
	{ OBJECT_QP,
	  { MEMORY_AT(mthca_create_qp, sq_db_page), MEMORY_AT(mthca_create_qp, rq_db_page) } },
	{ OBJECT_SRQ, { MEMORY_AT(mthca_create_srq, db_page) } },
	{},
};

const struct provider provider_mthca = {
	PROVIDER(mthca),
	.driver_id = RDMA_DRIVER_MTHCA,
	.parent_drivers = { "ib_mthca" },
	.capabilities = CAP(RC) | CAP(MULTICAST) | CAP(QUERIES_FIRMWARE) | CAP(AH) | CAP(SRQ) |
			CAP(RESIZE_CQ) | CAP(COMPLETIONS) | CAP(CLEANS_CQ),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	.sure = { 32767, 1024, 16, 256, QP_TYPE(RC) | QP_TYPE(UC) | QP_TYPE(UD),
		  .opcodes = RC_OPCODES },
	.unfailing_destroys = TYPE(QP) | TYPE(CQ) | TYPE(PD) | TYPE(MR) | TYPE(SRQ),
	.queues = queues,
};
