/* hfi1verbs: Omni-Path adapters. */
#include "abi/settings.h"

const struct provider provider_hfi1verbs = {
	PROVIDER(hfi1verbs),
	.driver_id = RDMA_DRIVER_HFI1,
	.parent_drivers = { "hfi1" },
	.capabilities = CAP(RC) | CAP(MULTICAST),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	.sure = MODEST_LIMITS(RC),
	.unfailing_destroys = TYPE(QP) | TYPE(CQ) | TYPE(PD),
};
