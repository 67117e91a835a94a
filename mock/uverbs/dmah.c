/* DMA handles. */
#include "mock/providers/provider.h"

#define CPU_COUNT 64
#define MAX_HINT 3

int alloc_dmah(struct uverbs_file *file, struct uverbs_request *request)
{
	if (request_get(request, FIELD_CPU) >= CPU_COUNT ||
	    request_get(request, FIELD_HINT) > MAX_HINT)
		return -EINVAL;
	return uobject_commit(UOBJECT_NEW(file, OBJECT_DMAH, struct uobject), request,
			      machine.provider->alloc_dmah(request));
}
