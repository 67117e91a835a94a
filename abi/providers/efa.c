/* efa: Amazon's Elastic Fabric Adapter. It has no RC. */
#include "abi/settings.h"

const struct provider provider_efa = {
	PROVIDER(efa),
	.library = "libefa.so",
	.driver_id = RDMA_DRIVER_EFA,
	.parent_drivers = { "efa" },
	.capabilities = CAP(CQ_EX) | CAP(QP_EX) | CAP(DMABUF) | CAP(THREAD_DOMAINS) |
			CAP(PARENT_DOMAINS) | CAP(COUNTS_DOMAINS),
	.settings = SETTING(GENERATION) | SETTING(DOORBELL_OFFSET),
	.oldest_kernel = RELEASE(6, 12),
	.sure = MODEST_LIMITS(UD),
	.unfailing_destroys = TYPE(CQ) | TYPE(PD),
};
