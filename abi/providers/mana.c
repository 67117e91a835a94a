/* mana: Microsoft's Azure Network Adapter. */
#include "abi/settings.h"

static const struct queue_layout queues[] = {
	{ OBJECT_CQ, { RING_AT(mana_ib_create_cq, buf_addr) } },
	{ OBJECT_QP,
	  { SIZED_AT(mana_ib_create_qp, sq_buf_addr, sq_buf_size) },
	  IB_UVERBS_QPT_RAW_PACKET },
	{ OBJECT_QP,
	  { SIZED_AT(mana_ib_create_rc_qp, queue_buf[0], queue_size[0]),
	    SIZED_AT(mana_ib_create_rc_qp, queue_buf[1], queue_size[1]),
	    SIZED_AT(mana_ib_create_rc_qp, queue_buf[2], queue_size[2]),
	    SIZED_AT(mana_ib_create_rc_qp, queue_buf[3], queue_size[3]) } },
	{},
};

const struct provider provider_mana = {
	PROVIDER(mana),
	.library = "libmana.so",
	.driver_id = RDMA_DRIVER_MANA,
	.parent_drivers = { "mana" },
	.capabilities = CAP(RC) | CAP(DMABUF) | CAP(WINDOWS) | CAP(DM) | CAP(PARENT_DOMAINS) |
			CAP(NEEDS_NETLINK),
	.settings = SETTING(GENERATION) | SETTING(DEVICE_MEMORY),
	.oldest_kernel = RELEASE(7, 2),
	.sure = MODEST_LIMITS(RC),
	.unfailing_destroys = TYPE(QP) | TYPE(CQ),
	.queues = queues,
};
