/* Memory windows. */
#include "mock/providers/driver.h"

void mw_unbind(struct mw *mw)
{
	if (mw->counted)
		mw->counted->windows--;
	mw->counted = NULL;
	mw->qp_number = 0;
	mw->holder.length = 0;
}

static void release(struct uobject *object)
{
	mw_unbind((struct mw *)object);
	key_release((struct key_holder *)object);
}

int alloc_mw(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	unsigned int type = request_get(request, FIELD_TYPE);
	struct pd *pd;
	struct mw *mw;
	int error = uobject_find(file, request, FIELD_PD, OBJECT_PD, &pd);

	if (error)
		return error;
	if (type > 2 || !(device->driver->window_types & BIT(type)))
		return -EINVAL;
	mw = UOBJECT_NEW(file, OBJECT_MW, struct mw);
	mw->type = type;
	mw->holder.object.release = release;
	uobject_set_pd(&mw->holder.object, pd);
	error = uobject_commit(&mw->holder.object, request, 0);
	if (error)
		return error;
	key_assign(&mw->holder, 0);
	request_put(request, FIELD_OUT_RKEY, mw->holder.key);
	return 0;
}
