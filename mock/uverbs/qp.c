/* Queue pairs. */
#include "mock/providers/driver.h"

#define FIRST_QP_NUMBER 16
#define CREATE_FLAGS                                                                       \
	(IB_UVERBS_QP_CREATE_BLOCK_MULTICAST_LOOPBACK | IB_UVERBS_QP_CREATE_SCATTER_FCS |  \
	 IB_UVERBS_QP_CREATE_CVLAN_STRIPPING | IB_UVERBS_QP_CREATE_PCI_WRITE_END_PADDING | \
	 IB_UVERBS_QP_CREATE_SQ_SIG_ALL)

struct qp *qp_find(const struct device *device, uint32_t number)
{
	for_each_listed(qp, struct qp, &device->qps)
		if (qp->number == number)
			return qp;
	return NULL;
}

static void release(struct uobject *object)
{
	list_remove(&((struct qp *)object)->node);
}

static int check_type(unsigned int type)
{
	switch (type) {
	case IB_UVERBS_QPT_RC:
	case IB_UVERBS_QPT_UC:
	case IB_UVERBS_QPT_UD:
		return 0;
	case IB_UVERBS_QPT_RAW_PACKET:
		return configured(SETTING_PRIVILEGED) ? 0 : -EPERM;
	case IB_UVERBS_QPT_DRIVER:
	case IB_UVERBS_QPT_XRC_INI:
	case IB_UVERBS_QPT_XRC_TGT:
		return unmodelled(-EOPNOTSUPP, "a QP of type %u", type);
	default:
		return -EINVAL;
	}
}

/* 0 if all are taken. */
static uint32_t next_number(struct device *device)
{
	uint32_t span = (device->driver->limits.qps ?: 1 << 24) - FIRST_QP_NUMBER;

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
	if (!(limits->qp_types & BIT(qp->type)) || qp->flags & ~IB_UVERBS_QP_CREATE_SQ_SIG_ALL)
		return -EOPNOTSUPP;
	if (limits->own_capacities)
		return 0;
	if (MAX(capacity->max_send_wr, capacity->max_recv_wr) > limits->max_wr ||
	    MAX(capacity->max_send_sge, capacity->max_recv_sge) > limits->max_sge ||
	    capacity->max_inline_data > limits->max_inline)
		return -EINVAL;
	return 0;
}

int create_qp(struct uverbs_file *file, struct uverbs_request *request)
{
	struct device *device = file->device;
	struct cq *send_cq, *recv_cq;
	struct srq *srq = NULL;
	struct pd *pd;
	struct qp *qp;
	int error = check_type(request_get(request, FIELD_TYPE));

	error = error ?: uobject_find(file, request, FIELD_PD, OBJECT_PD, &pd);
	error = error ?: uobject_find(file, request, FIELD_SEND_CQ, OBJECT_CQ, &send_cq);
	error = error ?: uobject_find(file, request, FIELD_RECV_CQ, OBJECT_CQ, &recv_cq);
	if (!error && request_has(request, FIELD_SRQ))
		error = uobject_find(file, request, FIELD_SRQ, OBJECT_SRQ, &srq);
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
	qp->number = next_number(device);
	request_read(request, FIELD_CAPACITY, &qp->capacity, sizeof(qp->capacity));
	uobject_set_pd(&qp->object, pd);
	qp->send_cq = uobject_hold(&qp->object, send_cq);
	qp->recv_cq = uobject_hold(&qp->object, recv_cq);
	qp->srq = uobject_hold(&qp->object, srq);
	error = check_limits(qp);
	if (!error && device->driver->create_qp)
		error = device->driver->create_qp(qp, request);
	error = uobject_commit(&qp->object, request,
			       error ?: uobject_pin_queues(&qp->object, request));
	if (error)
		return error;
	list_add(&device->qps, &qp->node);
	qp->object.release = release;
	request_put(request, FIELD_OUT_NUMBER, qp->number);
	request_write(request, FIELD_OUT_BODY, &qp->capacity, sizeof(qp->capacity));
	return 0;
}
