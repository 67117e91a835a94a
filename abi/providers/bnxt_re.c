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

#define SLOT_BYTES 16
#define HEADER_SLOTS 2
#define STATIC_WQE_BYTES 128
#define RESERVED_SENDS 128
#define CQE_BYTES 32

/* bnxt_re_init_user_qp(), less the table of PSNs, whose size only the context tells. */
static void pin_qp(const struct uverbs_request *request, struct event *event)
{
	/* struct bnxt_re_qp_req, which ends at the handle in the headers of older hosts. */
	struct {
		uint64_t qpsva, qprva, qp_handle, comp_mask;
		uint32_t sq_slots;
	} ucmd;
	struct ib_uverbs_qp_cap cap;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	request_read(request, FIELD_CAPACITY, &cap, sizeof(cap));
	/* Only a QP whose WQEs vary in size counts its slots. */
	event_pin(event, ucmd.qpsva,
		  ucmd.sq_slots ? (uint64_t)ucmd.sq_slots * SLOT_BYTES :
				  (cap.max_send_wr + 1ULL + RESERVED_SENDS) * STATIC_WQE_BYTES);
	if (ucmd.qprva)
		event_pin(event, ucmd.qprva,
			  (cap.max_recv_wr + 1ULL) *
				  (ucmd.sq_slots ? (cap.max_recv_sge + HEADER_SLOTS) * SLOT_BYTES :
						   STATIC_WQE_BYTES));
}

/* The request for a CQ, a resize or an SRQ starts with its ring, which has a spare entry. */
static void queue_pins(const struct uverbs_request *request, struct event *event)
{
	uint64_t ring;

	if (event->object == OBJECT_QP) {
		pin_qp(request, event);
		return;
	}
	request_read(request, FIELD_DRIVER_IN, &ring, sizeof(ring));
	event_pin(event, ring,
		  (request_get(request, FIELD_ENTRIES) + 1) *
			  (event->object == OBJECT_CQ ? CQE_BYTES : STATIC_WQE_BYTES));
}

const struct provider provider_bnxt_re = {
	PROVIDER(bnxt_re),
	.driver_id = RDMA_DRIVER_BNXT_RE,
	.parent_drivers = { "bnxt_en" },
	.capabilities = CAP(RC) | CAP(QP_EX) | CAP(DMABUF) | CAP(AH) | CAP(SRQ) | CAP(RESIZE_CQ) |
			CAP(FLOWS) | CAP(CLEANS_CQ) | CAP(COMPLETIONS),
	.settings = SETTING(GENERATION),
	.oldest_kernel = RELEASE(6, 12),
	/* Atomics depend on the PCIe root port. */
	.sure = { 32767, 1024, 6, 96, QP_TYPE(RC) | QP_TYPE(UD), false,
		  RC_OPCODES & ~(OPCODE(ATOMIC_CMP_AND_SWP) | OPCODE(ATOMIC_FETCH_AND_ADD)) },
	.unfailing_destroys = TYPE(PD) | TYPE(QP) | TYPE(SRQ),
	.methods = methods,
	.queue_pins = queue_pins,
};
