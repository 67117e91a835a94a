/* Work queues, and the indirection tables that spread packets over them. No packet ever comes. */
#include <string.h>

#include "mock/providers/driver.h"

/* As enum ibv_wq_state, and enum ibv_wq_attr_mask. */
enum {
	WQ_RESET,
	WQ_READY,
	WQ_ERR,
};
#define WQ_STATE BIT(0)
#define WQ_MASKS (BIT(3) - 1)

int create_wq(struct uverbs_file *file, struct uverbs_request *request)
{
	struct device *device = file->device;
	struct pd *pd;
	struct cq *cq;
	struct wq *wq;
	int error = uobject_find(file, request, FIELD_PD, OBJECT_PD, &pd);

	error = error ?: uobject_find(file, request, FIELD_RECV_CQ, OBJECT_CQ, &cq);
	if (error || request_get(request, FIELD_TYPE) != IB_UVERBS_WQT_RQ)
		return error ?: -EINVAL;
	if (!device->driver->create_wq)
		return unmodelled(-EOPNOTSUPP, "a WQ on this provider");

	wq = UOBJECT_NEW(file, OBJECT_WQ, struct wq);
	wq->number = uobject_next_number(device, OBJECT_WQ);
	wq->entries = request_get(request, FIELD_ENTRIES);
	wq->max_sge = request_get(request, FIELD_MAX_SGE);
	wq->flags = request_get(request, FIELD_FLAGS);
	wq->cq = uobject_hold(&wq->object, cq);
	uobject_set_pd(&wq->object, pd);
	error = events_subscribe(&wq->object, request) ?: device->driver->create_wq(wq, request);
	error = uobject_commit(&wq->object, request,
			       error ?: uobject_pin_queues(&wq->object, request));
	if (error)
		return error;
	request_put(request, FIELD_OUT_LENGTH, wq->entries);
	request_put(request, FIELD_OUT_MAX_SGE, wq->max_sge);
	request_put(request, FIELD_OUT_NUMBER, wq->number);
	request_put(request, FIELD_OUT_REPLY_LENGTH, request->reply_size);
	return 0;
}

/* ib_uverbs_ex_modify_wq(). A device takes a WQ out of the error state only by a reset. */
int modify_wq(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t mask = request_get(request, FIELD_FLAGS), state;
	struct wq *wq;
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_WQ, &wq);

	if (error)
		return error;
	state = mask & WQ_STATE ? request_get(request, FIELD_STATE) : wq->state;
	if (!mask || mask & ~WQ_MASKS || state > WQ_ERR ||
	    (wq->state == WQ_ERR && state == WQ_READY))
		return -EINVAL;
	wq->state = state;
	return 0;
}

/* ib_uverbs_ex_create_rwq_ind_table() */
int create_rwq_table(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t log_size = request_get(request, FIELD_ENTRIES);
	const char *handles = to_pointer(request_get(request, FIELD_BODY));
	struct uobject *table = UOBJECT_NEW(file, OBJECT_RWQ_TABLE, struct uobject);
	int error = 0;

	if (log_size > IB_USER_VERBS_MAX_LOG_IND_TBL_SIZE)
		return -EINVAL;
	if (request_size(request, FIELD_BODY) < sizeof(uint32_t) << log_size)
		return -ENOSPC;
	for (size_t i = 0; i < BIT(log_size) && !error; i++) {
		struct uobject *wq;
		uint32_t handle;

		memcpy(&handle, handles + i * sizeof(handle), sizeof(handle));
		wq = uobject_at(file, handle);
		if (wq && wq->type == OBJECT_WQ)
			uobject_hold(table, wq);
		else
			error = -EINVAL;
	}
	error = uobject_commit(table, request, error);
	if (error)
		return error;
	request_put(request, FIELD_OUT_NUMBER, uobject_next_number(file->device, OBJECT_RWQ_TABLE));
	request_put(request, FIELD_OUT_REPLY_LENGTH, request->reply_size);
	return 0;
}
