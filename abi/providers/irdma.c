/* irdma: Intel's Ethernet adapters. The library registers the memory of a queue as an MR. */
#include "abi/settings.h"

const struct provider provider_irdma = {
	PROVIDER(irdma),
	.driver_id = RDMA_DRIVER_IRDMA,
	.parent_drivers = { "ice", "i40e", "idpf" },
	.capabilities = CAP(RC) | CAP(MULTICAST) | CAP(CQ_EX) | CAP(DMABUF) | CAP(REREG) |
			CAP(WINDOWS) | CAP(TYPE_1_BINDS) | CAP(OLDER_IS_IWARP) | CAP(AH) |
			CAP(SRQ) | CAP(RESIZE_CQ) | CAP(COMPLETIONS),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	.sure = { 1023, 256, 3, 48, QP_TYPE(RC), .opcodes = OPCODE(RDMA_WRITE) },
	.unfailing_destroys = TYPE(QP) | TYPE(CQ) | TYPE(PD) | TYPE(SRQ) | TYPE(AH),
};
