/* ocrdma: Emulex's OneConnect adapters. */
#include "abi/settings.h"

const struct provider provider_ocrdma = {
	PROVIDER(ocrdma),
	.driver_id = RDMA_DRIVER_OCRDMA,
	.parent_drivers = { "be2net" },
	.capabilities = CAP(RC) | CAP(AH) | CAP(SRQ) | CAP(RESIZE_CQ) | CAP(CLEANS_CQ) |
			CAP(COMPLETIONS) | CAP(ERROR_HOLDS_CQ),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	.sure = { 1023, 256, 4, 0, QP_TYPE(RC) | QP_TYPE(UD),
		  .opcodes = OPCODE(SEND_WITH_IMM) | OPCODE(RDMA_WRITE) |
			     OPCODE(RDMA_WRITE_WITH_IMM) | OPCODE(RDMA_READ) },
	.unfailing_destroys = TYPE(QP) | TYPE(CQ) | TYPE(PD) | TYPE(MR) | TYPE(SRQ) | TYPE(AH),
};
