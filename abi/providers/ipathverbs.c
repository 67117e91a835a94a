/* ipathverbs: QLogic's TrueScale adapters. */
#include "abi/settings.h"

const struct provider provider_ipathverbs = {
	PROVIDER(ipathverbs),
	.driver_id = RDMA_DRIVER_QIB,
	.parent_drivers = { "ib_qib" },
	.capabilities = CAP(RC) | CAP(MULTICAST),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	.sure = MODEST_LIMITS(RC),
	.unfailing_destroys = TYPE(QP) | TYPE(CQ) | TYPE(PD),
};
