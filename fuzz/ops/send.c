/* Posting sends and leaving them in flight, and letting the device work on them. */
#include "fuzz/ops/post.h"

#define USUAL_BYTES 64
#define SHORTEST_FRAME 60
#define MTU_BYTES 1024
#define ETHERNET_HEADER_BYTES 14
#define IMMEDIATE 0x11223344

enum api {
	API_POST_SEND,
	API_WR,
	API_WR_ABORT,
};

static const struct opcode {
	enum work_type type;
	enum ibv_wc_opcode completion;
	uint64_t send_op;
	bool immediate;
} opcodes[] = {
	[IBV_WR_RDMA_WRITE] = { WORK_WRITE, IBV_WC_RDMA_WRITE, IBV_QP_EX_WITH_RDMA_WRITE },
	[IBV_WR_RDMA_WRITE_WITH_IMM] = { WORK_WRITE, IBV_WC_RDMA_WRITE,
					 IBV_QP_EX_WITH_RDMA_WRITE_WITH_IMM, true },
	[IBV_WR_SEND] = { WORK_SEND, IBV_WC_SEND, IBV_QP_EX_WITH_SEND },
	[IBV_WR_SEND_WITH_IMM] = { WORK_SEND, IBV_WC_SEND, IBV_QP_EX_WITH_SEND_WITH_IMM, true },
	[IBV_WR_RDMA_READ] = { WORK_READ, IBV_WC_RDMA_READ, IBV_QP_EX_WITH_RDMA_READ },
	[IBV_WR_ATOMIC_CMP_AND_SWP] = { WORK_COMPARE_AND_SWAP, IBV_WC_COMP_SWAP,
					IBV_QP_EX_WITH_ATOMIC_CMP_AND_SWP },
	[IBV_WR_ATOMIC_FETCH_AND_ADD] = { WORK_FETCH_AND_ADD, IBV_WC_FETCH_ADD,
					  IBV_QP_EX_WITH_ATOMIC_FETCH_AND_ADD },
};

/* One call's requests, which are all alike. */
struct sending {
	struct object *qp, *peer, *other_cq;
	const struct opcode *opcode;
	struct payload payload;
	struct ibv_send_wr wr;
	struct destination to;
};

/* The table of ibv_post_send(3). A driver's own datagram may do more, through ibv_wr_*(). */
static bool transport_has(const struct step *step, const struct object *qp,
			  const struct opcode *opcode)
{
	enum ibv_qp_type type = ((struct ibv_qp *)qp->pointer)->qp_type;

	if (type == IBV_QPT_RAW_PACKET)
		return opcode == &opcodes[IBV_WR_SEND];
	if (type == IBV_QPT_UD || (type == IBV_QPT_DRIVER && !number(step, "api")))
		return opcode->type == WORK_SEND;
	return type != IBV_QPT_UC || opcode->type == WORK_SEND || opcode->type == WORK_WRITE;
}

static bool choose_opcode(struct step *step, struct sending *sending)
{
	const struct qp_state *state = state_of(sending->qp);
	uint64_t opcode = number(step, "opcode");

	if (skip_if(step,
		    opcode >= ARRAY_SIZE(opcodes) ||
			    !transport_has(step, sending->qp, &opcodes[opcode]),
		    "this type of QP has no such opcode"))
		return false;
	sending->opcode = &opcodes[opcode];
	sending->wr.opcode = opcode;
	unsure_if(step, opcode != IBV_WR_SEND && !(current->provider->sure.opcodes & BIT(opcode)));
	return !skip_if(step, number(step, "api") && !state->extended,
			"the QP was made without send_ops") &&
	       !skip_if(step, !(state->send_ops & sending->opcode->send_op),
			"the QP's send_ops leave this one out") &&
	       !skip_if(step,
			number(step, "flags") & IBV_SEND_INLINE &&
				opcodes[opcode].type != WORK_SEND &&
				opcodes[opcode].type != WORK_WRITE,
			"only a send or a write has inline data");
}

/* Finds the QP that the requests reach, and the CQ of the SRQ's receives that they may use up. */
static bool choose_peer(struct step *step, struct sending *sending)
{
	const struct qp_state *state = state_of(sending->qp);
	const struct object *srq = object(step, "srq");
	bool datagram = state->transport == IBV_QPT_UD;
	/* With no SRQ an XRC request names number 0, which the responder refuses. */
	bool xrc = state->transport == IBV_QPT_XRC_SEND && srq;

	sending->peer = (datagram ? object(step, "peer") : NULL) ?: state->peer ?: sending->qp;
	if (skip_if(step, datagram && !given(step, "ah"), "a datagram needs an address handle") ||
	    skip_if(step, xrc && !srq_state_of(srq)->xrcd, "XRC needs an SRQ of that type") ||
	    skip_if(step, !sending->peer->alive, "the peer has been destroyed") ||
	    !flight_admit_qp(step, sending->peer) ||
	    (xrc && !flight_admit_cq(step, srq_state_of(srq)->cq)))
		return false;
	if (xrc) {
		sending->other_cq = srq_state_of(srq)->cq;
		sending->wr.qp_type.xrc.remote_srqn = srq_state_of(srq)->number;
	} else if (state_of(sending->peer)->srq) {
		sending->other_cq = state_of(sending->peer)->recv_cq;
	}
	if (datagram) {
		sending->to = (struct destination){ pointer(step, "ah"),
						    state_of(sending->peer)->number };
		model_link(sending->qp, object(step, "ah"), USE_NEEDS);
	}
	BIND("xrc", "%s", xrc ? ",\n\t.qp_type.xrc = { srq_number($srq) }" : "");
	BIND("to", datagram ? "$ah, %s->qp_num" : "NULL, 0", c_variable(sending->peer));
	return true;
}

/* The remote side is the same part of the same MR. */
static void fill_request(const struct step *step, struct sending *sending)
{
	const struct payload *payload = &sending->payload;
	struct ibv_send_wr *wr = &sending->wr;

	wr->wr_id = flight_next_id();
	wr->sg_list = sending->payload.sges;
	wr->num_sge = payload->num_sge;
	wr->send_flags = number(step, "flags");
	wr->imm_data = sending->opcode->immediate ? IMMEDIATE : 0;
	BIND("immediate", "%s", wr->imm_data ? ", .imm_data = 0x11223344" : "");
	if (is_atomic(sending->opcode->type)) {
		wr->wr.atomic = (typeof(wr->wr.atomic)){ payload->address, 1, 2, payload->rkey };
		BIND("remote", ",\n\t.wr.atomic = { $address, 1, 2, $mr->rkey }");
	} else if (sending->opcode->type != WORK_SEND) {
		wr->wr.rdma = (typeof(wr->wr.rdma)){ payload->address, payload->rkey };
		BIND("remote", ",\n\t.wr.rdma = { $address, $mr->rkey }");
	} else {
		BIND("remote", "%s", "");
	}
}

static void add_to_flight(const struct sending *sending, int count)
{
	const struct ibv_send_wr *wr = &sending->wr;
	struct posted_work work = {
		.type = sending->opcode->type,
		.signalled =
			wr->send_flags & IBV_SEND_SIGNALED || state_of(sending->qp)->signals_all,
		.solicited = wr->send_flags & IBV_SEND_SOLICITED,
		.is_inline = wr->send_flags & IBV_SEND_INLINE,
		.has_immediate = sending->opcode->immediate,
		.immediate = wr->imm_data,
		.remote = { .address = sending->payload.address, .key = sending->payload.rkey },
		.remote_qpn = state_of(sending->peer)->number,
		.remote_srqn = wr->qp_type.xrc.remote_srqn,
		.compare = 1,
		.operand = sending->opcode->type == WORK_FETCH_AND_ADD ? 1 : 2,
	};

	describe_payload(&work, &sending->payload);
	flight_add(sending->qp, &work, sending->opcode->completion, count, sending->other_cq);
}

static void expect_sends(struct step *step, const struct sending *sending)
{
	const struct qp_state *state = state_of(sending->qp);
	unsigned int flags = sending->wr.send_flags;

	expect_room(step, &state->sends, &sending->payload);
	unsure_if(step, !state->ready || device_has(CAP(POSTS_IN_KERNEL)));
	unsure_if(step, state->transport == IBV_QPT_RAW_PACKET &&
				sending->payload.length < SHORTEST_FRAME);
	if (flags & IBV_SEND_INLINE && sending->payload.length > state->max_inline)
		step->facts |= FACT(TOO_MUCH_INLINE);
	unsure_if(step, step->facts & FACT(TOO_MUCH_INLINE) ||
				(flags & IBV_SEND_INLINE && !state->max_inline));
	/* Some devices have no fence, or complete everything. */
	unsure_if(step,
		  !device_has(CAP(STRICT)) && ((flags & ~IBV_SEND_INLINE) != IBV_SEND_SIGNALED ||
					       !sending->payload.num_sge));
	if (number(step, "api"))
		step->facts |= FACT(WR_CALLS);
	if (state->transport == IBV_QPT_XRC_SEND)
		step->facts |= FACT(XRC);
	if (!state->ready)
		step->facts |= FACT(NOT_READY);
	if (!(flags & IBV_SEND_SIGNALED) && !state->signals_all)
		step->facts |= FACT(UNSIGNALLED);
}

#define WR_IN_C                                                                    \
	"&(struct ibv_send_wr){ " PAYLOAD_IN_C ",\n\t.opcode = $opcode{IBV_WR_}, " \
	".send_flags = $flags{IBV_SEND_}$immediate$remote$xrc },\n\t$count, (struct destination){ $to }"

static int post(struct step *step, struct sending *sending, int *accepted)
{
	bool aborted = number(step, "api") >= API_WR_ABORT;
	struct ibv_qp *qp = sending->qp->pointer;
	int error;

	if (number(step, "api") == API_POST_SEND)
		return CALL(step,
			    post_sends(qp, &sending->wr, count_of(step), sending->to, accepted));
	SAY_CALL("post_batch($qp, " WR_IN_C ", %s)", aborted ? "true" : "false");
	error = CALL(step, post_batch(qp, &sending->wr, count_of(step), sending->to, aborted));
	*accepted = error || aborted ? 0 : count_of(step);
	return error;
}

static void post_to_send_queue(struct step *step)
{
	struct sending sending = { .qp = object(step, "qp") };
	struct qp_state *state = state_of(sending.qp);
	int accepted, error;

	if (skip_if(step, !state->send_cq, "the QP has no send queue") ||
	    skip_if(step, state->transport == IBV_QPT_RAW_PACKET && seam.backend->host->cautious,
		    ON_THE_NETWORK) ||
	    !flight_admit_qp(step, sending.qp) || !choose_opcode(step, &sending) ||
	    !choose_peer(step, &sending) ||
	    !flight_has_room(step, state->send_cq, sending.other_cq, count_of(step)) ||
	    !payload_of(step, sending.qp,
			is_atomic(sending.opcode->type) ? sizeof(uint64_t) : USUAL_BYTES,
			&sending.payload) ||
	    skip_if(step, sending.to.ah && sending.payload.length > MTU_BYTES,
		    "a datagram is one packet") ||
	    skip_if(step,
		    state->transport == IBV_QPT_RAW_PACKET &&
			    sending.payload.length <
				    ETHERNET_HEADER_BYTES *
					    (uint32_t)MAX(sending.payload.num_sge, 1),
		    "a raw packet's first SGE holds its Ethernet header") ||
	    skip_if(step,
		    is_atomic(sending.opcode->type) &&
			    (sending.payload.length != sizeof(uint64_t) ||
			     sending.payload.num_sge != 1),
		    "an atomic has one SGE of 8 bytes") ||
	    skip_if(step,
		    is_atomic(sending.opcode->type) && sending.payload.address % sizeof(uint64_t),
		    "an atomic's address is a multiple of 8"))
		return;
	fill_request(step, &sending);
	expect_sends(step, &sending);
	if (step_skip_known(step))
		return;

	unsure_if(step, flight_set_pace(sending.qp, (struct pace){ PACE_PAUSED }));
	error = post(step, &sending, &accepted);
	allow_for_failure(step, sending.qp);
	add_to_flight(&sending, posted(step, error, accepted, state->ready));
	state->pace = number(step, "pace") == PACE_PAUSED ? PACE_HELD : number(step, "pace");
	flight_set_pace(sending.qp, (struct pace){ state->pace });
}

static const struct constant opcode_names[] = {
	{ "SEND", IBV_WR_SEND },
	{ "SEND_WITH_IMM", IBV_WR_SEND_WITH_IMM },
	{ "RDMA_WRITE", IBV_WR_RDMA_WRITE },
	{ "RDMA_WRITE_WITH_IMM", IBV_WR_RDMA_WRITE_WITH_IMM },
	{ "RDMA_READ", IBV_WR_RDMA_READ },
	{ "ATOMIC_CMP_AND_SWP", IBV_WR_ATOMIC_CMP_AND_SWP },
	{ "ATOMIC_FETCH_AND_ADD", IBV_WR_ATOMIC_FETCH_AND_ADD },
	{},
};

static const struct constant send_flags[] = {
	{ "FENCE", IBV_SEND_FENCE },
	{ "SIGNALED", IBV_SEND_SIGNALED },
	{ "SOLICITED", IBV_SEND_SOLICITED },
	{ "INLINE", IBV_SEND_INLINE },
	{},
};

NAMED_OP(post_sends, "post_send", .number = 133,
	 .summary = "post a list of sends, reads, writes or atomics, and leave them in flight",
	 .areas = AREA_QUEUE, .needs = CAP(COMPLETIONS), .convention = RETURNS_ERRNO,
	 .arguments = { OBJECT("qp", QP, 0),
			PAYLOAD_ARGUMENTS("64, or as much as fits; 8 for an atomic"),
			CHOICE("opcode", 3, opcode_names, IBV_WR_SEND),
			FLAGS("flags", 4, send_flags, IBV_SEND_SIGNALED),
			CHOICE("api", 2,
			       CONSTANTS({ "POST_SEND", API_POST_SEND }, { "WR", API_WR },
					 { "WR_ABORT", API_WR_ABORT }),
			       API_POST_SEND),
			CHOICE("pace", 2,
			       CONSTANTS({ "NOW", PACE_FREE }, { "HELD", PACE_HELD },
					 { "LAST_MOMENT", PACE_LAST_MOMENT }),
			       PACE_FREE),
			OBJECT("ah", AH, USE_OPTIONAL | USE_REWIRES),
			OBJECT("peer", QP, USE_OPTIONAL), OBJECT("srq", SRQ, USE_OPTIONAL) },
	 .source = "post_sends($qp, " WR_IN_C ", &(int){ 0 })", .run = post_to_send_queue);

static const struct constant failures[] = {
	{ "SUCCESS", WC_SUCCESS },
	{ "LOC_LEN_ERR", WC_LOC_LEN_ERR },
	{ "LOC_QP_OP_ERR", WC_LOC_QP_OP_ERR },
	{ "LOC_PROT_ERR", WC_LOC_PROT_ERR },
	{ "REM_INV_REQ_ERR", WC_REM_INV_REQ_ERR },
	{ "REM_ACCESS_ERR", WC_REM_ACCESS_ERR },
	{ "REM_OP_ERR", WC_REM_OP_ERR },
	{ "RETRY_EXC_ERR", WC_RETRY_EXC_ERR },
	{ "RNR_RETRY_EXC_ERR", WC_RNR_RETRY_EXC_ERR },
	{},
};

static bool is_failure(uint64_t status)
{
	const struct constant *row = failures;

	while (row->name && row->value != status)
		row++;
	return row->name;
}

static void progress(struct step *step)
{
	const struct object *qp = object(step, "qp");
	struct pace pace = { given(step, "sends") ? PACE_HELD : PACE_FREE,
			     number_or(step, "sends", 0), number(step, "status") };

	if (skip_if(step, !is_failure(pace.status), "no send fails with that status") ||
	    skip_if(step, pace.status && !seam.backend->work,
		    "a real device cannot be made to fail") ||
	    !flight_admit_qp(step, qp))
		return;
	if (pace.status)
		SAY_CALL(
			"/* The next send of $qp must now fail with $status{IBV_WC_}; nothing here stands in for that. */");
	state_of(qp)->pace = pace.mode;
	flight_set_pace(qp, pace);
	returned(step, 0);
}

OP(progress, .number = 134,
   .summary = "let the device do sends that were held, and perhaps fail the first",
   .areas = AREA_QUEUE, .needs = CAP(COMPLETIONS),
   .arguments = { OBJECT("qp", QP, 0), IMPLIED("sends", 8, "all, and those that follow"),
		  CHOICE("status", 4, failures, WC_SUCCESS) },
   .source = "/* Only now does the device get to the sends of $qp. */", .run = progress);
