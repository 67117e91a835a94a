/* ocrdma: Emulex's OneConnect adapters. */
#include "abi/settings.h"

const struct provider provider_ocrdma = {
	PROVIDER(ocrdma),
	.driver_id = RDMA_DRIVER_OCRDMA,
	.parent_drivers = { "be2net" },
	.capabilities = CAP(RC),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	.sure = MODEST_LIMITS(RC),
	.unfailing_destroys = TYPE(QP) | TYPE(CQ) | TYPE(PD) | TYPE(MR),
};
