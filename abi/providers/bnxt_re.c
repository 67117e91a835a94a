/* bnxt_re: Broadcom's NetXtreme adapters. */
#include <rdma/bnxt_re-abi.h>

#include "abi/settings.h"

/* Its methods are newer than the oldest headers that we build with, so they go by number. */
#define OWN(n) (0x1000 + (n))

static const struct uverbs_command methods[] = {
	{
		.name = "BNXT_RE_ALLOC_PAGE",
		.verb = VERB_ALLOC_UAR,
		.type = OBJECT_UAR,
		.since = RELEASE(6, 5),
		.object = OWN(0),
		.number = OWN(0),
		.slots = SLOTS(REQUIRED(OWN(0), NEW_HANDLE, NEW_ID, 0),
			       REQUIRED(OWN(1), TYPE, SCALAR, 8),
			       REQUIRED(OWN(2), OUT_NUMBER, OUTPUT, 4),
			       REQUIRED(OWN(3), OUT_OFFSET, OUTPUT, 8),
			       REQUIRED(OWN(4), OUT_LENGTH, OUTPUT, 4)),
	},
	{
		.name = "BNXT_RE_GET_TOGGLE_MEM",
		.verb = VERB_SHARE_PAGE,
		.type = OBJECT_PAGE,
		.since = RELEASE(6, 8),
		.object = OWN(2),
		.number = OWN(0),
		.slots = SLOTS(
			REQUIRED(OWN(0), NEW_HANDLE, NEW_ID, 0), REQUIRED(OWN(1), TYPE, SCALAR, 8),
			REQUIRED(OWN(2), INDEX, SCALAR, 4), REQUIRED(OWN(3), OUT_OFFSET, OUTPUT, 8),
			REQUIRED(OWN(4), OUT_NUMBER, OUTPUT, 4),
			REQUIRED(OWN(5), OUT_LENGTH, OUTPUT, 4)),
	},
	{
		.name = "BNXT_RE_RELEASE_TOGGLE_MEM",
		.verb = VERB_DESTROY,
		.type = OBJECT_PAGE,
		.since = RELEASE(6, 8),
		.cannot_fail = true,
		.object = OWN(2),
		.number = OWN(1),
		.slots = SLOTS(REQUIRED(OWN(0), HANDLE, ID, 0)),
	},
	{},
};

static const struct queue_layout queues[] = {
	{ OBJECT_CQ, { RING_AT(bnxt_re_cq_req, cq_va) } },
	{ OBJECT_QP, { MEMORY_AT(bnxt_re_qp_req, qpsva), MEMORY_AT(bnxt_re_qp_req, qprva) } },
	{},
};

const struct provider provider_bnxt_re = {
	PROVIDER(bnxt_re),
	.driver_id = RDMA_DRIVER_BNXT_RE,
	.parent_drivers = { "bnxt_en" },
	.capabilities = CAP(RC) | CAP(QP_EX) | CAP(DMABUF),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	.sure = MODEST_LIMITS(RC),
	.methods = methods,
	.queues = queues,
};
