/* mlx5: ConnectX-4 and later. */
#include <rdma/ib_user_ioctl_cmds.h>
#include <rdma/mlx5-abi.h>
#include <rdma/mlx5_user_ioctl_cmds.h>

#include "abi/settings.h"

#define DOORBELL_RECORD_BYTES 8
#define SEND_BLOCK_BYTES 64
#define VARIABLES (2 * SETTING(CQ_MIN_BLOCK) - SETTING(CQE_SIZE)) /* those two, and all between */

#define DOORBELL(id) \
	ADDED(RELEASE(7, 2), id, DOORBELL_BUFFER, INPUT, sizeof(struct ib_uverbs_buffer_desc))

extern const struct uverbs_command mlx5_methods[];

static const struct uverbs_extension extensions[] = {
	{ UVERBS_OBJECT_DEVICE, UVERBS_METHOD_QUERY_CONTEXT,
	  SLOTS(REQUIRED(MLX5_IB_ATTR_QUERY_CONTEXT_RESP_UCTX, DRIVER_OUT, OUTPUT,
			 sizeof(struct mlx5_ib_alloc_ucontext_resp))) },
	{ UVERBS_OBJECT_DM, UVERBS_METHOD_DM_ALLOC,
	  SLOTS(REQUIRED(MLX5_IB_ATTR_ALLOC_DM_RESP_START_OFFSET, OUT_OFFSET, OUTPUT, 8),
		OPTIONAL(MLX5_IB_ATTR_ALLOC_DM_RESP_PAGE_INDEX, OUT_NUMBER, OUTPUT, 2),
		ADDED(RELEASE(5, 2), MLX5_IB_ATTR_ALLOC_DM_REQ_TYPE, TYPE, SCALAR, 8)) },
	{ UVERBS_OBJECT_MR, UVERBS_METHOD_REG_DMABUF_MR,
	  SLOTS(ADDED(RELEASE(6, 12), MLX5_IB_ATTR_REG_DMABUF_MR_ACCESS_FLAGS, DRIVER_FLAGS, SCALAR,
		      0)) },
	{ UVERBS_OBJECT_CQ, UVERBS_METHOD_CQ_CREATE,
	  SLOTS(ADDED(RELEASE(6, 11), MLX5_IB_ATTR_CREATE_CQ_UAR_INDEX, UAR, SCALAR, 4),
		DOORBELL(MLX5_IB_ATTR_CREATE_CQ_DBR_BUF_UMEM)) },
	{ UVERBS_OBJECT_QP, UVERBS_METHOD_QP_CREATE,
	  SLOTS(DOORBELL(MLX5_IB_ATTR_CREATE_QP_DBR_BUF_UMEM)) },
	{},
};

/* A buffer attribute takes the place of the address in the driver's data. */
static void pin_unless(const struct uverbs_request *request, enum field attribute,
		       struct event *event, uint64_t start, uint64_t length)
{
	if (start && !request_has(request, attribute))
		event_pin(event, start, length);
}

static void cq_pins(const struct uverbs_request *request, struct event *event)
{
	uint64_t entries = power_of_two_above(request_get(request, FIELD_ENTRIES) + 1);
	struct mlx5_ib_create_cq cq;

	request_read(request, FIELD_DRIVER_IN, &cq, sizeof(cq));
	pin_unless(request, FIELD_QUEUE_BUFFER, event, cq.buf_addr, entries * cq.cqe_size);
	pin_unless(request, FIELD_DOORBELL_BUFFER, event, cq.db_addr, DOORBELL_RECORD_BYTES);
}

static void qp_pins(const struct uverbs_request *request, struct event *event)
{
	struct mlx5_ib_create_qp qp;
	uint64_t receive, send;

	request_read(request, FIELD_DRIVER_IN, &qp, sizeof(qp));
	receive = (uint64_t)qp.rq_wqe_count << (qp.rq_wqe_shift & 31);
	send = (uint64_t)qp.sq_wqe_count * SEND_BLOCK_BYTES;
	if (request_get(request, FIELD_TYPE) == IB_UVERBS_QPT_RAW_PACKET) {
		pin_unless(request, FIELD_RECEIVE_BUFFER, event, qp.buf_addr, receive);
		pin_unless(request, FIELD_SEND_BUFFER, event, qp.sq_buf_addr, send);
	} else {
		pin_unless(request, FIELD_QUEUE_BUFFER, event, qp.buf_addr, receive + send);
	}
	pin_unless(request, FIELD_DOORBELL_BUFFER, event, qp.db_addr, DOORBELL_RECORD_BYTES);
}

static void resize_pins(const struct uverbs_request *request, struct event *event)
{
	struct mlx5_ib_resize_cq cq;

	request_read(request, FIELD_DRIVER_IN, &cq, sizeof(cq));
	event_pin(event, cq.buf_addr,
		  power_of_two_above(request_get(request, FIELD_ENTRIES) + 1) * cq.cqe_size);
}

static void srq_pins(const struct uverbs_request *request, struct event *event)
{
	struct mlx5_ib_create_srq srq;

	request_read(request, FIELD_DRIVER_IN, &srq, sizeof(srq));
	event_pin(event, srq.buf_addr,
		  power_of_two_above(request_get(request, FIELD_ENTRIES) + 1) *
			  mlx5_srq_entry_size(request_get(request, FIELD_MAX_SGE)));
	event_pin(event, srq.db_addr, DOORBELL_RECORD_BYTES);
}

static void wq_pins(const struct uverbs_request *request, struct event *event)
{
	struct mlx5_ib_create_wq wq;

	request_read(request, FIELD_DRIVER_IN, &wq, sizeof(wq));
	event_pin(event, wq.buf_addr, (uint64_t)wq.rq_wqe_count << (wq.rq_wqe_shift & 31));
	event_pin(event, wq.db_addr, DOORBELL_RECORD_BYTES);
}

static void queue_pins(const struct uverbs_request *request, struct event *event)
{
	if (request->command->verb == VERB_RESIZE_CQ)
		resize_pins(request, event);
	else if (event->object == OBJECT_CQ)
		cq_pins(request, event);
	else if (event->object == OBJECT_SRQ)
		srq_pins(request, event);
	else if (event->object == OBJECT_WQ)
		wq_pins(request, event);
	else if (!request_has(request, FIELD_RWQ_TABLE))
		qp_pins(request, event);
}

const struct provider provider_mlx5 = {
	PROVIDER(mlx5),
	.library = "libmlx5.so",
	.driver_id = RDMA_DRIVER_MLX5,
	.parent_drivers = { "mlx5_core" },
	.left_out = { "dr_*", "*vfio*" },
	.capabilities = CAP(RC) | CAP(MULTICAST) | CAP(QUERIES_FIRMWARE) | CAP(CQ_EX) | CAP(QP_EX) |
			CAP(DMABUF) | CAP(REREG) | CAP(IMPLICIT_ODP) | CAP(ADVISE) | CAP(NULL_MR) |
			CAP(DMAH) | CAP(WINDOWS) | CAP(TYPE_1_BINDS) | CAP(WR_BINDS) | CAP(DM) |
			CAP(MAPPED_DM) | CAP(THREAD_DOMAINS) | CAP(PARENT_DOMAINS) |
			CAP(DOMAIN_ALLOCATORS) | CAP(IMPORT) | CAP(COUNTS_DOMAINS) | CAP(STRICT) |
			CAP(READS_RESERVED) | CAP(DATA_PATH) | CAP(COMPLETIONS) | CAP(CLEANS_CQ) |
			CAP(LOCKLESS_POLL) | CAP(AH) | CAP(SRQ) | CAP(SRQ_EX) | CAP(XRC) |
			CAP(RESIZE_CQ) | CAP(MODIFY_CQ) | CAP(WQ) | CAP(FLOWS) | CAP(COUNTERS) |
			CAP(UNPLUG) | CAP(PYVERBS),
	.settings = SETTING(ODP) | SETTING(DEVX) | SETTING(DEVICE_MEMORY) | SETTING(DM_OFFSET) |
		    SETTING(DMAH) | SETTING(NULL_MR) | SETTING(DATA_DIRECT) | SETTING(CQE_VERSION) |
		    SETTING(CACHE_LINE) | SETTING(FIRST_UAR) | SETTING(GRH_REQUIRED) |
		    SETTING(CPUS) | SETTING(ETHERNET) | VARIABLES,
	.oldest_kernel = RELEASE(4, 14),
	.sure = WIDE_LIMITS,
	.unfailing_destroys = TYPE(QP), /* mlx5_ib_destroy_qp() */
	.methods = mlx5_methods,
	.extensions = extensions,
	.queue_pins = queue_pins,
};
