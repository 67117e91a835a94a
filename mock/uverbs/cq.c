/* Completion queues. */
#include "mock/providers/driver.h"

static int check_limits(const struct cq *cq, const struct uverbs_request *request)
{
	const struct device *device = cq->object.device;

	if (request_has(request, FIELD_FD) && !device->driver->limits.cq_in_dmabuf)
		return unmodelled(-EOPNOTSUPP, "a CQ in a dma-buf, on this provider");
	if (!device->driver->create_cq)
		return unmodelled(-EOPNOTSUPP, "a CQ on this provider");
	if (!device->driver->limits.cqe)
		return 0;
	if (cq->flags && !device->driver->limits.cq_flags)
		return -EOPNOTSUPP;
	return cq->entries && cq->entries <= device->driver->limits.cqe ? 0 : -EINVAL;
}

int create_cq(struct uverbs_file *file, struct uverbs_request *request)
{
	struct device *device = file->device;
	struct cq *cq = UOBJECT_NEW(file, OBJECT_CQ, struct cq);
	int error;

	cq->entries = request_get(request, FIELD_ENTRIES);
	cq->flags = request_get(request, FIELD_FLAGS);
	/* 6.12 still leaves an empty CQ to the driver. */
	if ((!cq->entries && kernel_since(6, 13)) ||
	    request_get(request, FIELD_VECTOR) >= (device->driver->num_comp_vectors ?: 1))
		return -EINVAL;
	if (cq->flags &
	    ~(IB_UVERBS_CQ_FLAGS_TIMESTAMP_COMPLETION | IB_UVERBS_CQ_FLAGS_IGNORE_OVERRUN))
		return -EINVAL;
	if (events_subscribe(&cq->object, request))
		return -EBADF;
	/* The write() commands send -1 for none. */
	if (request_has(request, FIELD_CHANNEL) && (int)request_get(request, FIELD_CHANNEL) >= 0 &&
	    channel_join(cq, (int)request_get(request, FIELD_CHANNEL)))
		return -EBADF;
	cq->number = queue_next_number(device, OBJECT_CQ);
	error = check_limits(cq, request) ?: device->driver->create_cq(cq, request);
	error = uobject_commit(&cq->object, request,
			       error ?: uobject_pin_queues(&cq->object, request));
	if (!error)
		request_put(request, FIELD_OUT_LENGTH, cq->entries);
	return error;
}

int resize_cq(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct driver *driver = file->device->driver;
	uint32_t entries = request_get(request, FIELD_ENTRIES);
	struct cq *cq;
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_CQ, &cq);

	if (error)
		return error;
	if (!driver->resize_cq)
		return unmodelled(-EOPNOTSUPP, "resizing a CQ on this provider");
	if (!entries || (driver->limits.cqe && entries > driver->limits.cqe))
		return -EINVAL;
	error = driver->resize_cq(cq, entries, request);
	if (!error)
		request_put(request, FIELD_OUT_LENGTH, cq->entries);
	return error;
}

/* ib_uverbs_ex_modify_cq(). Moderation only delays events, and time has no model. */
int modify_cq(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t mask = request_get(request, FIELD_MASK);
	struct cq *cq;

	if (mask != 1)
		return mask ? -EOPNOTSUPP : -EINVAL;
	return uobject_find(file, request, FIELD_HANDLE, OBJECT_CQ, &cq);
}
