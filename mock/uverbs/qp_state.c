/* The state and the attributes of a queue pair. */
#include <errno.h>

#include "mock/providers/driver.h"

/* What each step up needs. */
#define CONNECTED (MASK_PKEY | MASK_PORT | MASK_ACCESS)
#define RESPONDER (MASKS_OF_PEER | MASK_MAX_DEST_RD_ATOMIC | MASK_RNR_TIMER)
#define REQUESTER \
	(MASK_SQ_PSN | MASK_TIMEOUT | MASK_RETRIES | MASK_RNR_RETRIES | MASK_MAX_RD_ATOMIC)
static const uint32_t needed[][QP_RTS + 1] = {
	[IB_UVERBS_QPT_RC] = { 0, CONNECTED, RESPONDER, REQUESTER },
	[IB_UVERBS_QPT_UC] = { 0, CONNECTED, MASKS_OF_PEER, MASK_SQ_PSN },
	[IB_UVERBS_QPT_RAW_PACKET] = { 0, MASK_PORT },
	[IB_UVERBS_QPT_XRC_INI] = { 0, CONNECTED, MASKS_OF_PEER, REQUESTER },
	[IB_UVERBS_QPT_XRC_TGT] = { 0, CONNECTED, RESPONDER, MASK_SQ_PSN | MASK_TIMEOUT },
	[IB_UVERBS_QPT_UD] = { 0, MASK_PKEY | MASK_PORT | MASK_QKEY, 0, MASK_SQ_PSN },
};

/* ib_modify_qp_is_ok(), less its refusal of attributes that a step does not take. */
static int check_transition(const struct qp *qp, uint64_t state, uint64_t mask)
{
	const struct device *device = qp->object.device;

	/* Only the connection manager can make an iWARP QP ready to send. */
	if (device->hardware.link == LINK_IWARP)
		return state > QP_ERR || state == QP_RTS || state == QP_SQD || state == QP_SQE ?
			       -EINVAL :
			       0;
	if (state > QP_ERR || state == QP_SQE || (state == QP_ERR && qp->state == QP_RESET))
		return -EINVAL;
	if (state == QP_RESET || state == QP_ERR)
		return mask == MASK_STATE ? 0 : -EINVAL;
	if (qp->transport >= ARRAY_SIZE(needed) ||
	    (state == QP_SQD && provider_has(device->provider, CAP(DATA_PATH))))
		return unmodelled(-EINVAL, "moving a QP of type %u from state %u to %u", qp->type,
				  qp->state, (unsigned int)state);
	if (state == QP_SQD || qp->state == QP_SQD)
		return MIN(state, qp->state) >= QP_RTS && qp->state != QP_ERR ? 0 : -EINVAL;
	if (state == qp->state)
		return state == QP_RTR ? -EINVAL : 0;
	return state == qp->state + 1 && !(needed[qp->transport][state] & ~mask) ? 0 : -EINVAL;
}

static void keep_attributes(struct qp *qp, const struct uverbs_request *request)
{
	struct ib_uverbs_modify_qp cmd;

	request_read(request, FIELD_BODY, &cmd, sizeof(cmd));
#define KEEP(bit, member) \
	(qp->attributes.member = cmd.attr_mask & (bit) ? cmd.member : qp->attributes.member)
	KEEP(MASK_PKEY, pkey_index);
	KEEP(MASK_PORT, port_num);
	KEEP(MASK_QKEY, qkey);
	KEEP(MASK_AV, dest);
	KEEP(MASK_MTU, path_mtu);
	KEEP(MASK_TIMEOUT, timeout);
	KEEP(MASK_RETRIES, retry_cnt);
	KEEP(MASK_RNR_RETRIES, rnr_retry);
	KEEP(MASK_RQ_PSN, rq_psn);
	KEEP(MASK_MAX_RD_ATOMIC, max_rd_atomic);
	KEEP(MASK_RNR_TIMER, min_rnr_timer);
	KEEP(MASK_SQ_PSN, sq_psn);
	KEEP(MASK_MAX_DEST_RD_ATOMIC, max_dest_rd_atomic);
#undef KEEP
}

int check_ports(const struct qp *qp, const struct uverbs_request *request)
{
	struct ib_uverbs_modify_qp cmd;

	request_read(request, FIELD_BODY, &cmd, sizeof(cmd));
	if (cmd.attr_mask & MASK_PORT && cmd.port_num != 1)
		return -EINVAL;
	if (!(cmd.attr_mask & MASK_AV))
		return 0;
	/* modify_qp(): the step to RTR must name the port that the step to INIT gave. */
	if (cmd.dest.port_num != 1 || (cmd.attr_mask & MASK_STATE && cmd.qp_state == QP_RTR &&
				       cmd.dest.port_num != qp->attributes.port_num))
		return -EINVAL;
	return check_address(qp->object.device, cmd.dest.dlid,
			     cmd.dest.is_global ? cmd.dest.dgid : NULL);
}

int modify_qp(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	uint64_t mask = request_get(request, FIELD_FLAGS), state;
	struct qp *qp;
	int error = qp_of_request(file, request, &qp) ?: check_ports(qp, request);

	if (error)
		return error;

	state = mask & MASK_STATE ? request_get(request, FIELD_STATE) : qp->state;
	if (device->driver->modify_qp)
		error = device->driver->modify_qp(qp, mask, &state);
	error = error ?: qp->own_states ? 0 : check_transition(qp, state, mask);
	if (error)
		return error;

	if (mask & MASK_ACCESS)
		qp->access = request_get(request, FIELD_ACCESS);
	if (mask & MASK_DEST_QPN)
		qp->peer = request_get(request, FIELD_PEER);
	keep_attributes(qp, request);
	if (state == QP_RESET)
		nic_reset(qp);
	if (state == QP_ERR)
		nic_break(qp);
	qp->state = state;
	if (device->driver->modified_qp)
		device->driver->modified_qp(qp, request);
	if (state == QP_ERR)
		nic_run(qp);
	return 0;
}

int query_qp(struct uverbs_file *file, struct uverbs_request *request)
{
	struct ib_uverbs_query_qp_resp reply;
	struct qp *qp;
	int error = qp_of_request(file, request, &qp);

	if (error)
		return error;
	reply = qp->attributes;
	reply.qp_state = reply.cur_qp_state = qp->state;
	reply.qp_access_flags = qp->access;
	reply.dest_qp_num = qp->peer;
	reply.max_send_wr = qp->capacity.max_send_wr;
	reply.max_recv_wr = qp->capacity.max_recv_wr;
	reply.max_send_sge = qp->capacity.max_send_sge;
	reply.max_recv_sge = qp->capacity.max_recv_sge;
	reply.max_inline_data = qp->capacity.max_inline_data;
	reply.sq_sig_all = !!(qp->flags & IB_UVERBS_QP_CREATE_SQ_SIG_ALL);
	request_write(request, FIELD_OUT_BODY, &reply, sizeof(reply));
	return 0;
}
