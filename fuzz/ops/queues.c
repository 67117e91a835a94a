/* Using a QP's queues on a fake device that does no work, which shows that their memory is whole.
 */
#include "fuzz/ops/connection.h"

/* Returns whether @cq has room for so many more completions. */
static bool reserve(const struct object *cq, uint64_t count)
{
	struct cq_state *state = cq_state_of(cq);

	if (state->reserved + count > (uint64_t)((struct ibv_cq *)cq->pointer)->cqe)
		return false;
	state->reserved += (int)count;
	return true;
}

static void fill_queues(struct step *step)
{
	const struct qp_state *state = state_of(object(step, "qp"));
	const struct ibv_qp_cap *capacity = &state->capacity;
	struct ibv_qp *qp = pointer(step, "qp");
	bool send = qp->state == IBV_QPS_RTS && qp->qp_type == IBV_QPT_RC;
	uint64_t turns = MAX(number(step, "repeat"), 1);
	int error = 0;

	if (skip_if(step, device_does_work(), "this device would do the work") ||
	    skip_if(step, qp->state < IBV_QPS_INIT || qp->state > IBV_QPS_RTS,
		    "the QP takes no work in this state") ||
	    skip_if(step,
		    !capacity->max_recv_wr || !capacity->max_recv_sge || !capacity->max_send_wr ||
			    !capacity->max_send_sge,
		    "a queue has no room at all") ||
	    skip_if(step,
		    state->srq || cq_state_of(state->send_cq)->tracked ||
			    cq_state_of(state->recv_cq)->tracked,
		    "the QP has an SRQ, or a CQ with work in flight") ||
	    skip_if(step,
		    device_has(CAP(DESTROY_FLUSHES)) &&
			    !(reserve(state->recv_cq, turns) &&
			      reserve(state->send_cq, send ? turns : 0)),
		    "the CQ has no room for the completions"))
		return;
	cq_state_of(state->send_cq)->foreign = cq_state_of(state->recv_cq)->foreign = true;
	if (send)
		step->facts |= FACT(SENDING);
	/* Nothing ever leaves the queues. */
	unsure_if(step, true);
	BIND("repeat", "%s", c_number(turns));
	BIND("send", "%s", send ? "true" : "false");
	for (uint64_t turn = 0; turn < turns && !error; turn++)
		error = CALL(step, post_both(qp, pointer(step, "mr"), send));
	returned(step, error);
}

OP(fill_queues, .number = 126,
   .summary = "post a receive, and a send if the QP can, that the fake device never does",
   .areas = AREA_BUFFER, .lacks = CAP(DATA_PATH), .convention = RETURNS_STATUS,
   .arguments = { OBJECT("qp", QP, 0), OBJECT("mr", MR, 0), NUMBER("repeat", 6, 1) },
   .source = "REPEAT($repeat, post_both($qp, $mr, $send))", .run = fill_queues);
