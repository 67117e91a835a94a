/* siw: iWARP in software. */
#include "abi/settings.h"

const struct provider provider_siw = {
	PROVIDER(siw),
	.driver_id = RDMA_DRIVER_SIW,
	.node_desc = "Software iWARP stack",
	.capabilities = CAP(NEEDS_NETLINK),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	.sure = MODEST_LIMITS(RC),
	.unfailing_destroys = TYPE(QP) | TYPE(CQ) | TYPE(PD) | TYPE(MR),
};
