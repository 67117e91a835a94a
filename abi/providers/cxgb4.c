/* cxgb4: Chelsio's iWARP adapters. */
#include "abi/settings.h"

const struct provider provider_cxgb4 = {
	PROVIDER(cxgb4),
	.driver_id = RDMA_DRIVER_CXGB4,
	.parent_drivers = { "cxgb4" },
	.capabilities = CAP(SRQ) | CAP(NO_SRQ_QUERY) | CAP(COMPLETIONS) | CAP(DESTROY_FLUSHES),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	.sure = { 1023, 256, 1, 0, QP_TYPE(RC), .opcodes = OPCODE(RDMA_WRITE) },
	.unfailing_destroys = TYPE(QP) | TYPE(CQ) | TYPE(PD) | TYPE(MR) | TYPE(SRQ),
};
