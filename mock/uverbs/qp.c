/* Queue pairs. */
#include "mock/providers/provider.h"

#define FIRST_QP_NUMBER 16
#define CREATE_FLAGS                                                                       \
	(IB_UVERBS_QP_CREATE_BLOCK_MULTICAST_LOOPBACK | IB_UVERBS_QP_CREATE_SCATTER_FCS |  \
	 IB_UVERBS_QP_CREATE_CVLAN_STRIPPING | IB_UVERBS_QP_CREATE_PCI_WRITE_END_PADDING | \
	 IB_UVERBS_QP_CREATE_SQ_SIG_ALL)

/* The bits of enum ibv_qp_attr_mask that the model looks at, and those that RC needs at each step.
 */
#define MASK_STATE BIT(0)
#define MASK_ACCESS BIT(3)
#define MASK_PORT BIT(5)
#define MASK_PEER BIT(20)
#define NEEDED_FOR_INIT 0x39
#define NEEDED_TO_RECEIVE 0x129181
#define NEEDED_TO_SEND 0x12e01

struct qp *all_qps;

struct qp *qp_find(uint32_t number)
{
	struct qp *qp = all_qps;

	while (qp && qp->number != number)
		qp = qp->next;
	return qp;
}

static void release(struct uobject *object)
{
	struct qp **link = &all_qps;

	while (&(*link)->object != object)
		link = &(*link)->next;
	*link = (*link)->next;
}

static int check_type(unsigned int type)
{
	switch (type) {
	case IB_UVERBS_QPT_RC:
	case IB_UVERBS_QPT_UC:
	case IB_UVERBS_QPT_UD:
	case IB_UVERBS_QPT_RAW_PACKET:
		return 0;
	case IB_UVERBS_QPT_XRC_INI:
	case IB_UVERBS_QPT_XRC_TGT:
	case IB_UVERBS_QPT_DRIVER:
		return unmodelled(-EOPNOTSUPP, "a QP of type %u", type);
	default:
		return -EINVAL;
	}
}

int create_qp(struct uverbs_file *file, struct uverbs_request *request)
{
	struct cq *send_cq, *recv_cq;
	struct pd *pd;
	struct qp *qp;
	int error = check_type(request_get(request, FIELD_TYPE));

	error = error ?: uobject_find(file, request, FIELD_PD, OBJECT_PD, &pd);
	error = error ?: uobject_find(file, request, FIELD_SEND_CQ, OBJECT_CQ, &send_cq);
	error = error ?: uobject_find(file, request, FIELD_RECV_CQ, OBJECT_CQ, &recv_cq);
	if (error)
		return error;
	if (request_get(request, FIELD_FLAGS) & ~CREATE_FLAGS)
		return -EINVAL;
	if (request_has(request, FIELD_EVENT_FD) &&
	    !file_lookup((int)request_get(request, FIELD_EVENT_FD)))
		return -EBADF;

	qp = UOBJECT_NEW(file, OBJECT_QP, struct qp);
	qp->type = request_get(request, FIELD_TYPE);
	qp->flags = request_get(request, FIELD_FLAGS);
	if (request_get(request, FIELD_SIGNAL_ALL))
		qp->flags |= IB_UVERBS_QP_CREATE_SQ_SIG_ALL;
	qp->number =
		FIRST_QP_NUMBER + configured(SETTING_FIRST_QP) + uobject_next_number(OBJECT_QP);
	request_read(request, FIELD_CAPACITY, &qp->capacity, sizeof(qp->capacity));
	uobject_use(&qp->object, USES_PD, pd);
	uobject_use(&qp->object, USES_SECOND, send_cq);
	uobject_use(&qp->object, USES_THIRD, recv_cq);
	error = uobject_commit(&qp->object, request, machine.provider->create_qp(qp, request));
	if (error)
		return error;
	qp->next = all_qps;
	all_qps = qp;
	qp->object.release = release;
	request_put(request, FIELD_OUT_NUMBER, qp->number);
	request_write(request, FIELD_OUT_BODY, &qp->capacity, sizeof(qp->capacity));
	return 0;
}

/* ib_modify_qp_is_ok(), for the steps that set up a connection */
static int check_transition(const struct qp *qp, uint64_t state, uint64_t mask)
{
	static const uint64_t needed[] = { [QP_INIT] = NEEDED_FOR_INIT,
					   [QP_READY_TO_RECEIVE] = NEEDED_TO_RECEIVE,
					   [QP_READY_TO_SEND] = NEEDED_TO_SEND };

	if (state > QP_ERROR || (state == QP_ERROR && qp->state == QP_RESET))
		return -EINVAL;
	if (state == QP_RESET || state == QP_ERROR)
		return mask == MASK_STATE ? 0 : -EINVAL;
	if (qp->type != IB_UVERBS_QPT_RC || state == qp->state || state > QP_READY_TO_SEND)
		return unmodelled(-EINVAL, "moving a QP of type %u from state %u to %u", qp->type,
				  qp->state, (unsigned int)state);
	return state == qp->state + 1 && !(needed[state] & ~mask) ? 0 : -EINVAL;
}

int modify_qp(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t mask = request_get(request, FIELD_FLAGS), state;
	struct qp *qp;
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_QP, &qp);

	if (error)
		return error;
	if (mask & MASK_PORT && request_get(request, FIELD_PORT) != 1)
		return -EINVAL;
	state = mask & MASK_STATE ? request_get(request, FIELD_STATE) : qp->state;
	error = check_transition(qp, state, mask);
	if (error)
		return error;
	if (mask & MASK_ACCESS)
		qp->access = request_get(request, FIELD_ACCESS);
	if (mask & MASK_PEER)
		qp->peer = request_get(request, FIELD_PEER);
	qp->state = state;
	if (state == QP_RESET)
		machine.provider->queues->reset(qp);
	else if (state == QP_ERROR)
		nic_run(qp);
	return 0;
}
