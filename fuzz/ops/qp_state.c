/* Moving a QP from state to state, and asking after it. */
#include "fuzz/ops/flight.h"

static void note_reset(const struct object *qp)
{
	if (!device_has(CAP(IGNORES_RESET)))
		flight_forget(qp);
}

static void modify_qp(struct step *step)
{
	struct object *target = object(step, "qp");
	struct ibv_qp *qp = target->pointer;
	enum ibv_qp_state before = qp->state;
	uint64_t state = number_or(step, "state", (before + 1) % IBV_QPS_SQE);
	bool is_plain = qp->qp_type >= IBV_QPT_RC && qp->qp_type <= IBV_QPT_UD;
	struct ibv_ah_attr address;

	if (skip_if(step, state_of(target)->was_connected,
		    "it has been connected, and may hold work that would be flushed") ||
	    skip_if(step,
		    !is_plain && !(state_of(target)->was_ready && (!state || state == IBV_QPS_ERR)),
		    "the QP is not RC, UC or UD") ||
	    skip_if(step, state == IBV_QPS_SQD && device_does_work(),
		    "draining a send queue has no model") ||
	    !find_own_address(step, qp->context, &address))
		return;
	/* Which other steps a device takes is its own affair. */
	unsure_if(step, !device_has(CAP(STRICT)) || (state != IBV_QPS_RESET &&
						     (state != before + 1 || state > IBV_QPS_RTS)));
	unsure_if(step, state != IBV_QPS_RESET && flight_is_used());
	if (state == IBV_QPS_RESET)
		step->facts |= flight_facts(target);
	intend(VERB_MODIFY_QP);
	intend_handle(FIELD_HANDLE, target);
	intend_field(FIELD_STATE, state);
	returned(step, CALL(step, move_qp(qp, state, qp, &address)));
	/* A library may notice on the way that the QP has failed. */
	verify(qp->state == (step->status == STATUS_OK ? state : before) ||
		       (step->status != STATUS_OK && qp->state == IBV_QPS_ERR &&
			target->facts & FACT(USED)),
	       "qp->state");
	if (step->status != STATUS_OK)
		return;
	if (state == IBV_QPS_RESET)
		note_reset(target);
	if (state == IBV_QPS_ERR)
		target->facts |= FACT(USED);
	if (state == IBV_QPS_RTR)
		state_of(target)->peer = target;
	if (state == IBV_QPS_RTS || state == IBV_QPS_SQD)
		state_of(target)->ready = state == IBV_QPS_RTS;
}

static const struct constant states[] = {
	{ "RESET", IBV_QPS_RESET }, { "INIT", IBV_QPS_INIT },
	{ "RTR", IBV_QPS_RTR },	    { "RTS", IBV_QPS_RTS },
	{ "SQD", IBV_QPS_SQD },	    { "SQE", IBV_QPS_SQE },
	{ "ERR", IBV_QPS_ERR },	    {},
};

OP(ibv_modify_qp, .number = 125,
   .summary = "move a QP that has never been connected, with the attributes that the step needs",
   .areas = AREA_BUFFER | AREA_MW | AREA_QUEUE, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("qp", QP, 0),
		  { .name = "state",
		    .type = ARGUMENT_CHOICE,
		    .bits = 3,
		    .constants = states,
		    .implied = "the next, and RESET after SQD" } },
   .source = OWN_ADDRESS_IN_C("$qp->context") ">move_qp($qp, $state{IBV_QPS_}, $qp, &$.address)",
   .run = modify_qp);

static const char *transport_in_c(enum ibv_qp_type transport)
{
	return transport == IBV_QPT_UD ? "IBV_QPT_UD" :
	       transport == IBV_QPT_RC ? "IBV_QPT_RC" :
					 c_number(transport);
}

static int restart(struct step *step, struct object *qp, struct object *peer,
		   const struct ibv_ah_attr *address)
{
	enum ibv_qp_state last = is_iwarp(qp) ? IBV_QPS_INIT : IBV_QPS_RTS;
	struct qp_state *state = state_of(qp);
	int error = CALL(step, reset_qp(qp->pointer));

	/* If it was the library that refused, the device may have emptied the queues all the same.
	 */
	if (error && !current->failures && qp->facts & FACT(USED))
		flight_go_blind();
	if (error)
		return error;
	note_reset(qp);
	state->peer = peer;
	error = CALL(step, start_qp(qp->pointer, state->transport, last, peer->pointer, address,
				    (int)number(step, "rnr_retry")));
	if (error)
		return error;
	if (is_iwarp(qp))
		seam.backend->work->connect(name_of(qp), state_of(peer)->number);
	state->ready = state->was_ready = true;
	qp->facts |= FACT(USED);
	return 0;
}

static void say_restart(const char *name, const struct object *qp, const struct object *peer)
{
	BIND(name, "reset_qp(%s) ?:\n\tstart_qp(%s, %s, %s, %s, &$.address, $rnr_retry)",
	     c_variable(qp), c_variable(qp), transport_in_c(state_of(qp)->transport),
	     is_iwarp(qp) ? "IBV_QPS_INIT" : "IBV_QPS_RTS", c_variable(peer));
}

static void bring_up_qps(struct step *step)
{
	struct object *qp = object(step, "qp"), *peer = object(step, "peer") ?: qp;
	struct ibv_ah_attr address;

	if (skip_if(step, is_iwarp(qp) && !seam.backend->work,
		    "only the connection manager can connect an iWARP QP") ||
	    !flight_admit_qp(step, qp) || !flight_admit_qp(step, peer) ||
	    !find_own_address(step, qp->context->pointer, &address))
		return;
	if (is_iwarp(qp))
		SAY("/* librdmacm must connect an iWARP QP after this; nothing here stands in for it. */");
	step->facts |= flight_facts(qp) | flight_facts(peer);
	say_restart("first", qp, peer);
	say_restart("second", peer, qp);
	BIND("calls", "%s", peer == qp ? "$first" : "$first ?:\n\t$second");
	/* Work that is in flight may break a QP on its way up, and not every device can reset one.
	 */
	unsure_if(step,
		  flight_is_used() || (!device_has(CAP(STRICT)) &&
				       (state_of(qp)->transport != IBV_QPT_RC ||
					state_of(peer)->transport != IBV_QPT_RC || is_iwarp(qp))));
	returned(step, restart(step, qp, peer, &address) ?:
			       peer == qp		 ? 0 :
							   restart(step, peer, qp, &address));
}

NAMED_OP(bring_up_qps, "bring_up", .number = 141,
	 .summary = "reset a QP of any type, and its peer, and make them ready for work in flight",
	 .areas = AREA_QUEUE, .needs = CAP(COMPLETIONS), .convention = RETURNS_ERRNO,
	 .arguments = { OBJECT("qp", QP, 0), OBJECT("peer", QP, USE_OPTIONAL),
			NUMBER("rnr_retry", 3, 7) },
	 .source = OWN_ADDRESS_IN_C("$qp->context") ">$calls", .run = bring_up_qps);

static void query_qp(struct step *step)
{
	const struct object *target = object(step, "qp");
	const struct qp_state *state = state_of(target);
	struct ibv_qp *qp = target->pointer;
	struct ibv_qp_init_attr init;
	struct ibv_qp_attr attr;

	DIRTY(init);
	DIRTY(attr);
	unsure_if(step, !state->transport || !state->send_cq ||
				number(step, "mask") & ~(IBV_QP_STATE | IBV_QP_CAP));
	if (!returned(step,
		      CALL(step, ibv_query_qp(qp, &attr, (int)number(step, "mask"), &init))) ||
	    step->unsure)
		return;
	verify(init.qp_context == COOKIE && init.send_cq == qp->send_cq && init.srq == qp->srq,
	       "init_attr");
	verify(!(number(step, "mask") & IBV_QP_STATE) || attr.qp_state <= IBV_QPS_ERR,
	       "attr->qp_state");
}

OP(ibv_query_qp, .number = 142, .summary = "ask for a QP's attributes", .areas = AREA_QUEUE,
   .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("qp", QP, 0),
		  FLAGS("mask", 32,
			CONSTANTS({ "STATE", IBV_QP_STATE }, { "CAP", IBV_QP_CAP },
				  { "AV", IBV_QP_AV }, { "RATE_LIMIT", IBV_QP_RATE_LIMIT }),
			IBV_QP_STATE | IBV_QP_CAP) },
   .source =
	   "ibv_query_qp($qp, &(struct ibv_qp_attr){ 0 }, $mask{IBV_QP_}, &(struct ibv_qp_init_attr){ 0 })",
   .run = query_qp);
