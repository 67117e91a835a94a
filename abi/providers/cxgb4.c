/* cxgb4: Chelsio's iWARP adapters. */
#include "abi/settings.h"

const struct provider provider_cxgb4 = {
	PROVIDER(cxgb4),
	.driver_id = RDMA_DRIVER_CXGB4,
	.parent_drivers = { "cxgb4" },
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	.sure = MODEST_LIMITS(RC),
	.unfailing_destroys = TYPE(QP) | TYPE(CQ) | TYPE(PD) | TYPE(MR),
};
