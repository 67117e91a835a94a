/* Moving a QP from state to state. */
#include "fuzz/ops/connection.h"

static void modify_qp(struct step *step)
{
	const struct object *target = object(step, "qp");
	struct ibv_qp *qp = target->pointer;
	enum ibv_qp_state before = qp->state;
	uint64_t state = number_or(step, "state", (before + 1) % IBV_QPS_SQE);
	struct ibv_ah_attr address;

	if (skip_if(step, state_of(target)->was_connected,
		    "it has been connected, and may hold work that would be flushed") ||
	    skip_if(step, qp->qp_type < IBV_QPT_RC || qp->qp_type > IBV_QPT_UD,
		    "the QP is not RC, UC or UD") ||
	    skip_if(step, state == IBV_QPS_SQD && device_does_work(),
		    "draining a send queue has no model") ||
	    skip_if(step,
		    !seam.backend->host->port ||
			    CALL_UNFAULTED(own_address(qp->context, chosen_port(), &address)),
		    "the device has no active port"))
		return;
	/* Which other steps a device takes is its own affair. */
	unsure_if(step, !device_has(CAP(STRICT)) || (state != IBV_QPS_RESET &&
						     (state != before + 1 || state > IBV_QPS_RTS)));
	intend(VERB_MODIFY_QP);
	intend_handle(FIELD_HANDLE, target);
	intend_field(FIELD_STATE, state);
	returned(step, CALL(step, move_qp(qp, state, qp, &address)));
	verify(qp->state == (step->status == STATUS_OK ? state : before), "qp->state");
}

static const struct constant states[] = {
	{ "RESET", IBV_QPS_RESET }, { "INIT", IBV_QPS_INIT },
	{ "RTR", IBV_QPS_RTR },	    { "RTS", IBV_QPS_RTS },
	{ "SQD", IBV_QPS_SQD },	    { "SQE", IBV_QPS_SQE },
	{ "ERR", IBV_QPS_ERR },	    {},
};

OP(ibv_modify_qp, .number = 125,
   .summary = "move a QP that has never been connected, with the attributes that the step needs",
   .areas = AREA_BUFFER | AREA_MW, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("qp", QP, 0),
		  { .name = "state",
		    .type = ARGUMENT_CHOICE,
		    .bits = 3,
		    .constants = states,
		    .implied = "the next, and RESET after SQD" } },
   .source = "struct ibv_ah_attr $.address;\n"
	     "NEED(!own_address($qp->context, PORT, &$.address));\n"
	     ">move_qp($qp, $state{IBV_QPS_}, $qp, &$.address)",
   .run = modify_qp);
