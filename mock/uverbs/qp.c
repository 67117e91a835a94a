/* Queue pairs. */
#include "mock/providers/driver.h"

#define FIRST_QP_NUMBER 16
#define CREATE_FLAGS                                                                       \
	(IB_UVERBS_QP_CREATE_BLOCK_MULTICAST_LOOPBACK | IB_UVERBS_QP_CREATE_SCATTER_FCS |  \
	 IB_UVERBS_QP_CREATE_CVLAN_STRIPPING | IB_UVERBS_QP_CREATE_PCI_WRITE_END_PADDING | \
	 IB_UVERBS_QP_CREATE_SQ_SIG_ALL)

int qp_of_request(const struct uverbs_file *file, const struct uverbs_request *request,
		  struct qp **qp)
{
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_QP, qp);

	if (!error)
		*qp = (*qp)->shared;
	return error;
}

/* __ib_destroy_shared_qp(): the last handle takes the QP with it. */
static void release(struct uobject *object)
{
	struct qp *qp = ((struct qp *)object)->shared;

	if (--qp->handles)
		return;
	nic_last_moment(qp);
	list_remove(&qp->node);
}

static int check_type(unsigned int type)
{
	switch (type) {
	case IB_UVERBS_QPT_RC:
	case IB_UVERBS_QPT_UC:
	case IB_UVERBS_QPT_UD:
	case IB_UVERBS_QPT_DRIVER:
	case IB_UVERBS_QPT_XRC_INI:
	case IB_UVERBS_QPT_XRC_TGT:
		return 0;
	case IB_UVERBS_QPT_RAW_PACKET:
		return configured(SETTING_PRIVILEGED) ? 0 : -EPERM;
	default:
		return -EINVAL;
	}
}

/* 0 if all are taken. */
static uint32_t next_number(struct device *device)
{
	uint32_t span = (device->driver->limits.qps ?: 1 << 24) - FIRST_QP_NUMBER;

	if (device_setting(device, SETTING_REUSE_NUMBERS))
		device->numbers[OBJECT_QP] = 0;
	for (uint32_t tries = 0; tries < span; tries++) {
		uint32_t number = FIRST_QP_NUMBER + (device_setting(device, SETTING_FIRST_QP) +
						     uobject_next_number(device, OBJECT_QP)) %
							    span;

		if (!qp_find(device, number))
			return number;
	}
	return 0;
}

static int check_limits(const struct qp *qp)
{
	const struct device *device = qp->object.device;
	const struct limits *limits = &device->driver->limits;
	const struct ib_uverbs_qp_cap *capacity = &qp->capacity;

	if (!qp->number)
		return -ENOMEM;
	if (!limits->cqe)
		return 0;
	if (!(qp->type == IB_UVERBS_QPT_DRIVER ? limits->driver_qps :
						 limits->qp_types & BIT(qp->type)) ||
	    qp->flags & ~IB_UVERBS_QP_CREATE_SQ_SIG_ALL)
		return -EOPNOTSUPP;
	if (limits->own_capacities)
		return 0;
	if (MAX(capacity->max_send_wr, capacity->max_recv_wr) > limits->max_wr ||
	    MAX(capacity->max_send_sge, capacity->max_recv_sge) > limits->max_sge ||
	    capacity->max_inline_data > limits->max_inline)
		return -EINVAL;
	return 0;
}

/* Finds an object that the QP is to hold, if it @needs one or the request names one. */
static int hold(struct qp *qp, const struct uverbs_request *request, enum field field,
		enum object_type type, bool needs, void *result)
{
	int error = 0;

	if (needs || request_has(request, field))
		error = uobject_find(qp->object.file, request, field, type, result);
	if (!error)
		uobject_hold(&qp->object, *(void **)result);
	return error;
}

/* UVERBS_METHOD_QP_CREATE: each type has its own needs. */
static int hold_parts(struct qp *qp, const struct uverbs_request *request)
{
	bool spreads = request_has(request, FIELD_RWQ_TABLE);
	struct pd *pd;
	int error;

	if (qp->type == IB_UVERBS_QPT_XRC_TGT)
		return hold(qp, request, FIELD_XRCD, OBJECT_XRCD, true, &qp->xrcd);
	error = uobject_find(qp->object.file, request, FIELD_PD, OBJECT_PD, &pd);
	if (error)
		return error;
	uobject_set_pd(&qp->object, pd);
	error = hold(qp, request, FIELD_RWQ_TABLE, OBJECT_RWQ_TABLE, false, &qp->rwq_table);
	error = error ?: hold(qp, request, FIELD_SEND_CQ, OBJECT_CQ, !spreads, &qp->send_cq);
	error = error ?:
			hold(qp, request, FIELD_RECV_CQ, OBJECT_CQ,
			     !spreads && qp->type != IB_UVERBS_QPT_XRC_INI, &qp->recv_cq);
	error = error ?: hold(qp, request, FIELD_SRQ, OBJECT_SRQ, false, &qp->srq);
	return error ?: qp->srq && qp->srq->xrcd ? -EINVAL : 0;
}

static int commit(struct qp *qp, struct qp *shared, struct uverbs_request *request, int error)
{
	error = uobject_commit(&qp->object, request, error);
	if (error)
		return error;
	qp->shared = shared;
	shared->handles++;
	qp->object.release = release;
	request_put(request, FIELD_OUT_NUMBER, shared->number);
	return 0;
}

int create_qp(struct uverbs_file *file, struct uverbs_request *request)
{
	struct qp *qp = UOBJECT_NEW(file, OBJECT_QP, struct qp);
	struct device *device = file->device;
	int error;

	qp->type = qp->transport = request_get(request, FIELD_TYPE);
	qp->flags = request_get(request, FIELD_FLAGS);
	request_read(request, FIELD_CAPACITY, &qp->capacity, sizeof(qp->capacity));
	error = check_type(qp->type) ?: hold_parts(qp, request);
	if (!error && qp->flags & ~CREATE_FLAGS)
		error = -EINVAL;
	error = error ?: events_subscribe(&qp->object, request);
	if (error)
		return commit(qp, qp, request, error);

	if (request_get(request, FIELD_SIGNAL_ALL))
		qp->flags |= IB_UVERBS_QP_CREATE_SQ_SIG_ALL;
	qp->number = next_number(device);
	error = check_limits(qp);
	if (!error && device->driver->create_qp)
		error = device->driver->create_qp(qp, request);
	error = commit(qp, qp, request, error ?: uobject_pin_queues(&qp->object, request));
	if (error)
		return error;
	list_add(&device->qps, &qp->node);
	request_write(request, FIELD_OUT_BODY, &qp->capacity, sizeof(qp->capacity));
	return 0;
}

/* ib_open_qp() */
int open_qp(struct uverbs_file *file, struct uverbs_request *request)
{
	struct qp *shared = qp_find(file->device, request_get(request, FIELD_PEER));
	struct qp *qp = UOBJECT_NEW(file, OBJECT_QP, struct qp);
	int error = hold(qp, request, FIELD_XRCD, OBJECT_XRCD, true, &qp->xrcd);

	if (!error && (request_get(request, FIELD_TYPE) != IB_UVERBS_QPT_XRC_TGT || !shared ||
		       shared->xrcd != qp->xrcd))
		error = -EINVAL;
	return commit(qp, shared ?: qp, request, error ?: events_subscribe(&qp->object, request));
}
