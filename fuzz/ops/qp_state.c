/* Moving a QP from state to state. */
#include "fuzz/ops/connection.h"

#define OF_PATH (IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN)
#define OF_PORT (IBV_QP_PKEY_INDEX | IBV_QP_PORT)

/* What each step up needs, by ibv_modify_qp(3). No other step needs more than the state. */
static const int needed[][IBV_QPS_RTS + 1] = {
	[IBV_QPT_RC] = { 0, OF_PORT | IBV_QP_ACCESS_FLAGS,
			 OF_PATH | IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER,
			 IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY |
				 IBV_QP_MAX_QP_RD_ATOMIC },
	[IBV_QPT_UC] = { 0, OF_PORT | IBV_QP_ACCESS_FLAGS, OF_PATH, IBV_QP_SQ_PSN },
	[IBV_QPT_UD] = { 0, OF_PORT | IBV_QP_QKEY, 0, IBV_QP_SQ_PSN },
};

int own_address(struct ibv_context *context, struct ibv_ah_attr *address)
{
	struct ibv_port_attr port;
	int error = ibv_query_port(context, seam.port, &port);

	if (error)
		return error;
	*address = (struct ibv_ah_attr){ .dlid = port.lid, .port_num = seam.port };
	if (port.link_layer != IBV_LINK_LAYER_ETHERNET && !(port.flags & IBV_QPF_GRH_REQUIRED))
		return 0;
	address->is_global = 1;
	address->grh.sgid_index = seam.gid_index;
	address->grh.hop_limit = 1;
	return ibv_query_gid(context, seam.port, seam.gid_index, &address->grh.dgid) ?
		       errno ?: EINVAL :
		       0;
}

/* A send that finds no receive fails at once, and a lost packet within a second. */
int qp_move(struct ibv_qp *qp, enum ibv_qp_state state, const struct ibv_qp *peer,
	    const struct ibv_ah_attr *address)
{
	struct ibv_qp_attr attributes = {
		.qp_state = state,
		.path_mtu = IBV_MTU_1024,
		.dest_qp_num = peer->qp_num,
		.qp_access_flags = IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE,
		.ah_attr = *address,
		.max_rd_atomic = 1,
		.max_dest_rd_atomic = 1,
		.min_rnr_timer = 1,
		.port_num = seam.port,
		.timeout = 16,
		.retry_cnt = 3,
	};
	bool goes_up = state == qp->state + 1 && state <= IBV_QPS_RTS;

	return ibv_modify_qp(qp, &attributes,
			     IBV_QP_STATE | (goes_up ? needed[qp->qp_type][state] : 0));
}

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
	    skip_if(step, !seam.port || CALL_UNFAULTED(own_address(qp->context, &address)),
		    "the device has no active port"))
		return;
	/* Which other steps a device takes is its own affair. */
	unsure_if(step,
		  !provider_is_in(WHOLLY_MODELLED) ||
			  (state != IBV_QPS_RESET && (state != before + 1 || state > IBV_QPS_RTS)));
	intend(VERB_MODIFY_QP);
	intend_handle(FIELD_HANDLE, target);
	intend_field(FIELD_STATE, state);
	returned(step, CALL(step, qp_move(qp, state, qp, &address)));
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
   .source = "move_qp($qp, $state{IBV_QPS_}, $qp->qp_num)", .run = modify_qp);
