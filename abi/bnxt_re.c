/* What bnxt_re adds to the uverbs ABI. It is newer than the oldest headers that we build with. */
#include <rdma/ib_user_ioctl_verbs.h>

#include "abi/tables.h"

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

const struct uverbs_driver uverbs_bnxt_re = { .id = RDMA_DRIVER_BNXT_RE, .methods = methods };
