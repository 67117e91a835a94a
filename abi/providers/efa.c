/* efa: Amazon's Elastic Fabric Adapter. It has no RC. */
#include <rdma/efa-abi.h>
#include <rdma/ib_user_ioctl_cmds.h>

#include "abi/settings.h"

static const struct uverbs_command methods[] = {
	{
		.name = "EFA_MR_QUERY",
		.verb = VERB_QUERY_MR,
		.since = RELEASE(6, 8),
		.object = UVERBS_OBJECT_MR,
		.number = EFA_IB_METHOD_MR_QUERY,
		/* Which of the three ids are valid, and then those. */
		.slots = SLOTS(
			REQUIRED(EFA_IB_ATTR_QUERY_MR_HANDLE, HANDLE, ID, 0),
			REQUIRED(EFA_IB_ATTR_QUERY_MR_RESP_IC_ID_VALIDITY, OUT_FLAGS, OUTPUT, 2),
			REQUIRED(EFA_IB_ATTR_QUERY_MR_RESP_RECV_IC_ID, OUT_NUMBER, OUTPUT, 2),
			REQUIRED(EFA_IB_ATTR_QUERY_MR_RESP_RDMA_READ_IC_ID, OUT_LKEY, OUTPUT, 2),
			REQUIRED(EFA_IB_ATTR_QUERY_MR_RESP_RDMA_RECV_IC_ID, OUT_RKEY, OUTPUT, 2)),
	},
	{},
};

const struct provider provider_efa = {
	PROVIDER(efa),
	.library = "libefa.so",
	.driver_id = RDMA_DRIVER_EFA,
	.parent_drivers = { "efa" },
	.capabilities = CAP(CQ_EX) | CAP(QP_EX) | CAP(DMABUF) | CAP(THREAD_DOMAINS) |
			CAP(PARENT_DOMAINS) | CAP(COUNTS_DOMAINS) | CAP(AH) | CAP(COMPLETIONS) |
			CAP(CLEANS_CQ) | CAP(STALE_FAILS_POLL) | CAP(LOCKLESS_POLL),
	.settings = SETTING(GENERATION) | SETTING(DOORBELL_OFFSET),
	.oldest_kernel = RELEASE(6, 12),
	.sure = { 1023, 256, 2, 32, QP_TYPE(UD), .opcodes = OPCODE(SEND_WITH_IMM) },
	.unfailing_destroys = TYPE(CQ) | TYPE(PD) | TYPE(AH),
	.methods = methods,
};
