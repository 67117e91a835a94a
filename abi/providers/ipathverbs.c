/* ipathverbs: QLogic's TrueScale adapters. */
#include "abi/settings.h"

const struct provider provider_ipathverbs = {
	PROVIDER(ipathverbs),
	.driver_id = RDMA_DRIVER_QIB,
	.parent_drivers = { "ib_qib" },
	.capabilities = CAP(RC) | CAP(MULTICAST) | CAP(AH) | CAP(SRQ) | CAP(SRQ_RESIZE) |
			CAP(RESIZE_CQ) | CAP(POSTS_IN_KERNEL) | CAP(COMPLETIONS),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	.sure = { 1023, 256, 16, 0, QP_TYPE(RC) | QP_TYPE(UC) | QP_TYPE(UD),
		  .opcodes = RC_OPCODES },
	.unfailing_destroys = TYPE(QP) | TYPE(CQ) | TYPE(PD) | TYPE(SRQ) | TYPE(AH),
};
