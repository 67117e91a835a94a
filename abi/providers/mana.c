/* mana: Microsoft's Azure Network Adapter. */
#include "abi/settings.h"

#define CQE_BYTES 64

static const struct queue_layout queues[] = {
	{ OBJECT_QP,
	  { SIZED_AT(mana_ib_create_rc_qp, queue_buf[0], queue_size[0]),
	    SIZED_AT(mana_ib_create_rc_qp, queue_buf[1], queue_size[1]),
	    SIZED_AT(mana_ib_create_rc_qp, queue_buf[2], queue_size[2]),
	    SIZED_AT(mana_ib_create_rc_qp, queue_buf[3], queue_size[3]) },
	  IB_UVERBS_QPT_RC },
	{},
};

/* A CQ, a WQ and a raw QP start their requests alike. A QP with a table has no ring. */
static void queue_pins(const struct uverbs_request *request, struct event *event)
{
	struct mana_ib_create_qp ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (event->object == OBJECT_CQ)
		event_pin(event, ucmd.sq_buf_addr, request_get(request, FIELD_ENTRIES) * CQE_BYTES);
	else if (event->object == OBJECT_WQ ||
		 (request_get(request, FIELD_TYPE) == IB_UVERBS_QPT_RAW_PACKET &&
		  !request_has(request, FIELD_RWQ_TABLE)))
		event_pin(event, ucmd.sq_buf_addr, ucmd.sq_buf_size);
}

const struct provider provider_mana = {
	PROVIDER(mana),
	.library = "libmana.so",
	.driver_id = RDMA_DRIVER_MANA,
	.parent_drivers = { "mana" },
	.capabilities = CAP(RC) | CAP(DMABUF) | CAP(WINDOWS) | CAP(DM) | CAP(PARENT_DOMAINS) |
			CAP(NEEDS_NETLINK) | CAP(WQ) | CAP(COMPLETIONS) | CAP(CLEANS_CQ),
	.settings = SETTING(GENERATION) | SETTING(DEVICE_MEMORY),
	.oldest_kernel = RELEASE(7, 2),
	.sure = { 1023, 256, 4, 0, QP_TYPE(RC),
		  .opcodes = OPCODE(SEND_WITH_IMM) | OPCODE(RDMA_WRITE) |
			     OPCODE(RDMA_WRITE_WITH_IMM) | OPCODE(RDMA_READ) },
	.unfailing_destroys = TYPE(QP) | TYPE(CQ) | TYPE(WQ) | TYPE(RWQ_TABLE),
	.queues = queues,
	.queue_pins = queue_pins,
};
