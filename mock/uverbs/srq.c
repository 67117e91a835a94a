/* Shared receive queues. */
#include <errno.h>

#include "mock/providers/driver.h"

int create_srq(struct uverbs_file *file, struct uverbs_request *request)
{
	struct device *device = file->device;
	struct srq *srq;
	struct pd *pd;
	int error = uobject_find(file, request, FIELD_PD, OBJECT_PD, &pd);

	if (error)
		return error;
	if (!device->driver->create_srq)
		return unmodelled(-EOPNOTSUPP, "an SRQ on this provider");
	if (request_get(request, FIELD_TYPE) != IB_UVERBS_SRQT_BASIC)
		return unmodelled(-EOPNOTSUPP, "an SRQ for XRC or tag matching");
	srq = UOBJECT_NEW(file, OBJECT_SRQ, struct srq);
	srq->number = uobject_next_number(device, OBJECT_SRQ);
	srq->entries = request_get(request, FIELD_ENTRIES);
	srq->max_sge = request_get(request, FIELD_MAX_SGE);
	uobject_set_pd(&srq->object, pd);
	error = uobject_commit(&srq->object, request, device->driver->create_srq(srq, request));
	if (error)
		return error;
	request_put(request, FIELD_OUT_LENGTH, srq->entries);
	request_put(request, FIELD_OUT_MAX_SGE, srq->max_sge);
	return 0;
}
