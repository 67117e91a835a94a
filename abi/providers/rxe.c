/* rxe: Soft-RoCE. */
#include "abi/settings.h"

const struct provider provider_rxe = {
	PROVIDER(rxe),
	.driver_id = RDMA_DRIVER_RXE,
	.node_desc = "rxe",
	.capabilities = CAP(RC) | CAP(MULTICAST) | CAP(CQ_EX) | CAP(QP_EX) | CAP(WINDOWS) |
			CAP(TYPE_1_BINDS) | CAP(WR_BINDS) | CAP(STRICT) | CAP(READS_RESERVED) |
			CAP(OWN_WC_WITH_INV) | CAP(DATA_PATH) | CAP(COMPLETIONS) | CAP(AH) |
			CAP(SRQ) | CAP(SRQ_EX) | CAP(SRQ_RESIZE) | CAP(RESIZE_CQ) | CAP(PYVERBS),
	.settings = SETTING(ODP),
	.oldest_kernel = RELEASE(4, 14),
	.sure = WIDE_LIMITS,
};
