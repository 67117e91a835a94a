/* siw: iWARP in software. */
#include "abi/settings.h"

const struct provider provider_siw = {
	PROVIDER(siw),
	.driver_id = RDMA_DRIVER_SIW,
	.node_desc = "Software iWARP stack",
	.capabilities = CAP(SRQ) | CAP(NO_SRQ_QUERY) | CAP(NEEDS_NETLINK) | CAP(IGNORES_RESET) |
			CAP(COMPLETIONS),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	.sure = { 1023, 256, 6, 80, QP_TYPE(RC),
		  .opcodes = OPCODE(RDMA_WRITE) | OPCODE(RDMA_READ) },
	.unfailing_destroys = TYPE(QP) | TYPE(CQ) | TYPE(PD) | TYPE(MR) | TYPE(SRQ),
};
