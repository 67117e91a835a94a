/* DMA handles. */
#include "mock/providers/driver.h"

#define MAX_HINT 3

int alloc_dmah(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;

	if (request_get(request, FIELD_CPU) >= MACHINE_CPUS ||
	    request_get(request, FIELD_HINT) > MAX_HINT)
		return -EINVAL;
	if (request_has(request, FIELD_CPU) &&
	    request_get(request, FIELD_CPU) >= configured(SETTING_CPUS))
		return -EPERM;
	return uobject_commit(UOBJECT_NEW(file, OBJECT_DMAH, struct uobject), request,
			      device->driver->alloc_dmah(request));
}
