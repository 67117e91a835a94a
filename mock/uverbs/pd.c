/* Protection domains. */
#include "mock/providers/driver.h"

int alloc_pd(struct uverbs_file *file, struct uverbs_request *request)
{
	struct device *device = file->device;
	struct pd *pd = UOBJECT_NEW(file, OBJECT_PD, struct pd);

	pd->number = uobject_next_number(device, OBJECT_PD);
	if (device->driver->alloc_pd)
		device->driver->alloc_pd(pd, request);
	return uobject_commit(&pd->object, request, 0);
}
