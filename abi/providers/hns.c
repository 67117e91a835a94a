/* hns: HiSilicon's RoCE engines. */
#include <rdma/hns-abi.h>

#include "abi/settings.h"

#define SGE_BYTES 16
#define SGES_IN_WQE 2
#define RECORD_BYTES 4

static uint64_t ring_bytes(uint64_t entries, uint64_t stride)
{
	return entries ? align_up(power_of_two_above(entries) * stride, PAGE_BYTES) : 0;
}

static void pin_record(struct event *event, uint64_t address)
{
	event_pin(event, address, address ? RECORD_BYTES : 0);
}

/* set_wqe_buf_attr(), less the room for inline data that only the context tells of. */
static void pin_qp(const struct uverbs_request *request, struct event *event)
{
	uint32_t in_wqe = request_get(request, FIELD_TYPE) == IB_UVERBS_QPT_UD ? 0 : SGES_IN_WQE;
	struct hns_roce_ib_create_qp ucmd;
	struct ib_uverbs_qp_cap cap;
	uint64_t sends;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	request_read(request, FIELD_CAPACITY, &cap, sizeof(cap));
	sends = BIT(ucmd.log_sq_bb_count % 32);
	event_pin(event, ucmd.buf_addr,
		  ring_bytes(sends, BIT(ucmd.log_sq_stride % 32)) +
			  ring_bytes(sends * (MAX(cap.max_send_sge, in_wqe) - in_wqe), SGE_BYTES) +
			  ring_bytes(cap.max_recv_wr,
				     power_of_two_above(cap.max_recv_sge) * SGE_BYTES));
	pin_record(event, ucmd.db_addr);
	pin_record(event, ucmd.sdb_addr);
}

static void queue_pins(const struct uverbs_request *request, struct event *event)
{
	uint64_t entries = request_get(request, FIELD_ENTRIES);
	struct hns_roce_ib_create_srq srq;
	struct hns_roce_ib_create_cq cq;

	if (event->object == OBJECT_QP) {
		pin_qp(request, event);
	} else if (event->object == OBJECT_CQ) {
		request_read(request, FIELD_DRIVER_IN, &cq, sizeof(cq));
		event_pin(event, cq.buf_addr, ring_bytes(entries, cq.cqe_size));
		pin_record(event, cq.db_addr);
	} else if (event->object == OBJECT_SRQ) {
		request_read(request, FIELD_DRIVER_IN, &srq, sizeof(srq));
		event_pin(event, srq.buf_addr,
			  ring_bytes(entries,
				     power_of_two_above(request_get(request, FIELD_MAX_SGE)) *
					     SGE_BYTES));
		event_pin(event, srq.que_addr, ring_bytes(entries, sizeof(uint32_t)));
		pin_record(event, srq.db_addr);
	}
}

const struct provider provider_hns = {
	PROVIDER(hns),
	.library = "libhns.so",
	.driver_id = RDMA_DRIVER_HNS,
	.parent_drivers = { "hns3" },
	.capabilities = CAP(RC) | CAP(CQ_EX) | CAP(QP_EX) | CAP(REREG) | CAP(THREAD_DOMAINS) |
			CAP(PARENT_DOMAINS) | CAP(COUNTS_DOMAINS) | CAP(AH) | CAP(SRQ) |
			CAP(SRQ_EX) | CAP(XRC) | CAP(MODIFY_CQ) | CAP(CLEANS_CQ) | CAP(COMPLETIONS),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	.sure = { 32767, 1024, 16, 32, QP_TYPE(RC), false, RC_OPCODES },
	.unfailing_destroys =
		TYPE(QP) | TYPE(CQ) | TYPE(PD) | TYPE(MR) | TYPE(SRQ) | TYPE(AH) | TYPE(XRCD),
	.queue_pins = queue_pins,
};
