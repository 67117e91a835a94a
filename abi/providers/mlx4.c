/* mlx4: ConnectX up to ConnectX-3. */
#include <rdma/mlx4-abi.h>

#include "abi/settings.h"

#define SEGMENT_BYTES 16
#define LEAST_CQE_BYTES 32 /* only the context's reply says whether they are twice that */
#define DUMMY_SQ_BYTES 64
#define RECORD_BYTES 4

/* set_rq_size() */
static uint64_t rq_bytes(uint64_t entries, uint64_t max_sge, uint32_t inline_bytes)
{
	uint64_t entry = MAX(power_of_two_above(max_sge) * SEGMENT_BYTES, inline_bytes);

	return power_of_two_above(entries) << (63 - __builtin_clzll(entry));
}

/* create_qp_common(). The core gives the driver no data for an XRC target. */
static void qp_pins(const struct uverbs_request *request, struct event *event)
{
	uint64_t type = request_get(request, FIELD_TYPE), bytes;
	bool has_rq = type != IB_UVERBS_QPT_XRC_INI && !request_has(request, FIELD_SRQ);
	struct ib_uverbs_qp_cap capacity;
	struct mlx4_ib_create_qp ucmd;

	if (type == IB_UVERBS_QPT_XRC_TGT || request_has(request, FIELD_RWQ_TABLE))
		return;
	request_read(request, FIELD_CAPACITY, &capacity, sizeof(capacity));
	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	bytes = BIT(ucmd.log_sq_bb_count + ucmd.log_sq_stride);
	if (has_rq)
		bytes += rq_bytes(capacity.max_recv_wr, capacity.max_recv_sge, ucmd.inl_recv_sz);
	event_pin(event, ucmd.buf_addr, bytes);
	event_pin(event, ucmd.db_addr, has_rq ? RECORD_BYTES : 0);
}

/* Each queue has its ring, and then its doorbell record. The other requests start with both. */
static void queue_pins(const struct uverbs_request *request, struct event *event)
{
	uint64_t entries = request_get(request, FIELD_ENTRIES),
		 max_sge = request_get(request, FIELD_MAX_SGE), bytes;
	struct mlx4_ib_create_cq ucmd;

	if (event->object == OBJECT_QP) {
		qp_pins(request, event);
		return;
	}
	if (event->object == OBJECT_WQ)
		bytes = rq_bytes(entries, max_sge, 0) + DUMMY_SQ_BYTES;
	else if (event->object == OBJECT_SRQ)
		bytes = power_of_two_above(entries + 1) *
			power_of_two_above((MAX(max_sge, 1) + 1) * SEGMENT_BYTES);
	else
		bytes = power_of_two_above(entries + 1) * LEAST_CQE_BYTES;
	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	event_pin(event, ucmd.buf_addr, bytes);
	if (request->command->verb != VERB_RESIZE_CQ)
		event_pin(event, ucmd.db_addr, RECORD_BYTES);
}

const struct provider provider_mlx4 = {
	PROVIDER(mlx4),
	.library = "libmlx4.so",
	.driver_id = RDMA_DRIVER_MLX4,
	.parent_drivers = { "mlx4_core" },
	.capabilities = CAP(RC) | CAP(MULTICAST) | CAP(QUERIES_FIRMWARE) | CAP(CQ_EX) | CAP(QP_EX) |
			CAP(REREG) | CAP(WINDOWS) | CAP(TYPE_1_BINDS) | CAP(AH) | CAP(SRQ) |
			CAP(SRQ_EX) | CAP(XRC) | CAP(RESIZE_CQ) | CAP(MODIFY_CQ) | CAP(WQ) |
			CAP(FLOWS) | CAP(COMPLETIONS) | CAP(CLEANS_CQ) | CAP(LOCKLESS_POLL),
	.settings = SETTING(GENERATION) | SETTING(DOORBELL_OFFSET),
	.oldest_kernel = RELEASE(6, 12),
	.sure = { 32767, 1024, 16, 256, QP_TYPE(RC) | QP_TYPE(UC) | QP_TYPE(UD),
		  .opcodes = RC_OPCODES },
	.unfailing_destroys = TYPE(CQ) | TYPE(PD) | TYPE(MW) | TYPE(SRQ) | TYPE(XRCD) | TYPE(WQ) |
			      TYPE(RWQ_TABLE),
	.queue_pins = queue_pins,
};
