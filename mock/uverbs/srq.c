/* Shared receive queues, and the XRC domains that some of them are in. */
#include "mock/providers/driver.h"

int create_srq(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t type = request_get(request, FIELD_TYPE);
	struct device *device = file->device;
	struct uobject *xrcd = NULL;
	struct cq *cq = NULL;
	struct srq *srq;
	struct pd *pd;
	int error = type > IB_UVERBS_SRQT_TM ? -EINVAL : 0;

	if (!error && type == IB_UVERBS_SRQT_XRC)
		error = uobject_find(file, request, FIELD_XRCD, OBJECT_XRCD, &xrcd);
	if (!error && type != IB_UVERBS_SRQT_BASIC)
		error = uobject_find(file, request, FIELD_RECV_CQ, OBJECT_CQ, &cq);
	error = error ?: uobject_find(file, request, FIELD_PD, OBJECT_PD, &pd);
	if (error)
		return error;
	if (!device->driver->create_srq)
		return unmodelled(-EOPNOTSUPP, "an SRQ on this provider");

	srq = UOBJECT_NEW(file, OBJECT_SRQ, struct srq);
	srq->number = queue_next_number(device, OBJECT_SRQ);
	srq->type = type;
	srq->entries = request_get(request, FIELD_ENTRIES);
	srq->max_sge = request_get(request, FIELD_MAX_SGE);
	srq->xrcd = uobject_hold(&srq->object, xrcd);
	srq->cq = uobject_hold(&srq->object, cq);
	uobject_set_pd(&srq->object, pd);
	error = events_subscribe(&srq->object, request) ?: device->driver->create_srq(srq, request);
	error = uobject_commit(&srq->object, request,
			       error ?: uobject_pin_queues(&srq->object, request));
	if (error)
		return error;
	request_put(request, FIELD_OUT_LENGTH, srq->entries);
	request_put(request, FIELD_OUT_MAX_SGE, srq->max_sge);
	request_put(request, FIELD_OUT_NUMBER, type == IB_UVERBS_SRQT_XRC ? srq->number : 0);
	return 0;
}

int modify_srq(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct driver *driver = file->device->driver;
	uint64_t mask = request_get(request, FIELD_FLAGS), entries;
	struct srq *srq;
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_SRQ, &srq);

	if (error)
		return error;
	entries = mask & SRQ_MAX_WR ? request_get(request, FIELD_ENTRIES) : srq->entries;
	if ((mask & SRQ_MAX_WR && !driver->resize_srq) ||
	    (mask & SRQ_LIMIT && request_get(request, FIELD_LIMIT) > entries))
		return -EINVAL;
	error = mask & SRQ_MAX_WR ? driver->resize_srq(srq, entries, request) : 0;
	if (!error && mask & SRQ_LIMIT)
		srq->limit = request_get(request, FIELD_LIMIT);
	return error;
}

int query_srq(struct uverbs_file *file, struct uverbs_request *request)
{
	struct srq *srq;
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_SRQ, &srq);

	if (!error)
		request_write(request, FIELD_OUT_BODY,
			      &(struct ib_uverbs_query_srq_resp){ srq->entries, srq->max_sge,
								  srq->limit },
			      sizeof(struct ib_uverbs_query_srq_resp));
	return error;
}

int open_xrcd(struct uverbs_file *file, struct uverbs_request *request)
{
	if ((int)request_get(request, FIELD_FD) != -1)
		return unmodelled(-EBADF, "an XRC domain that is shared through a file");
	return uobject_commit(UOBJECT_NEW(file, OBJECT_XRCD, struct uobject), request, 0);
}
