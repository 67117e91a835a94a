/* hns: HiSilicon's RoCE engines. */
#include <rdma/hns-abi.h>

#include "abi/settings.h"

static const struct queue_layout queues[] = {
	{ OBJECT_CQ,
	  { RING_AT(hns_roce_ib_create_cq, buf_addr), MEMORY_AT(hns_roce_ib_create_cq, db_addr) } },
	{ OBJECT_QP,
	  { MEMORY_AT(hns_roce_ib_create_qp, buf_addr), MEMORY_AT(hns_roce_ib_create_qp, db_addr),
	    MEMORY_AT(hns_roce_ib_create_qp, sdb_addr) } },
	{},
};

const struct provider provider_hns = {
	PROVIDER(hns),
	.library = "libhns.so",
	.driver_id = RDMA_DRIVER_HNS,
	.parent_drivers = { "hns3" },
	.capabilities = CAP(RC) | CAP(CQ_EX) | CAP(QP_EX) | CAP(REREG) | CAP(THREAD_DOMAINS) |
			CAP(PARENT_DOMAINS) | CAP(COUNTS_DOMAINS),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	.sure = MODEST_LIMITS(RC),
	.unfailing_destroys = TYPE(QP) | TYPE(CQ) | TYPE(PD) | TYPE(MR),
	.queues = queues,
};
