/* ionic: AMD's Pensando adapters. */
#include "abi/settings.h"

static const struct queue_layout queues[] = {
	{ OBJECT_CQ,
	  { SIZED_AT(ionic_cq_req, cq[0].addr, cq[0].size),
	    SIZED_AT(ionic_cq_req, cq[1].addr, cq[1].size) } },
	{ OBJECT_QP,
	  { SIZED_AT(ionic_qp_req, sq.addr, sq.size), SIZED_AT(ionic_qp_req, rq.addr, rq.size) } },
	{},
};

const struct provider provider_ionic = {
	PROVIDER(ionic),
	.library = "libionic.so",
	.driver_id = RDMA_DRIVER_IONIC,
	.parent_drivers = { "ionic" },
	.capabilities = CAP(RC) | CAP(CQ_EX) | CAP(QP_EX) | CAP(DMABUF) | CAP(WINDOWS) |
			CAP(TYPE_1_BINDS) | CAP(WR_BINDS) | CAP(THREAD_DOMAINS) |
			CAP(PARENT_DOMAINS) | CAP(NEEDS_NETLINK) | CAP(AH) | CAP(CLEANS_CQ) |
			CAP(COMPLETIONS),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(7, 2),
	.sure = { 32767, 1024, 8, 256, QP_TYPE(RC) | QP_TYPE(UD), false, RC_OPCODES },
	.unfailing_destroys = TYPE(PD),
	.queues = queues,
};
