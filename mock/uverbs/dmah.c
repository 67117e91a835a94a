/* DMA handles. */
#include "mock/providers/provider.h"

#define MAX_HINT 3

int alloc_dmah(struct uverbs_file *file, struct uverbs_request *request)
{
	if (request_get(request, FIELD_CPU) >= MACHINE_CPUS ||
	    request_get(request, FIELD_HINT) > MAX_HINT)
		return -EINVAL;
	if (request_has(request, FIELD_CPU) &&
	    request_get(request, FIELD_CPU) >= configured(SETTING_CPUS))
		return -EPERM;
	return uobject_commit(UOBJECT_NEW(file, OBJECT_DMAH, struct uobject), request,
			      machine.provider->alloc_dmah(request));
}
