/* Protection domains. */
#include "mock/providers/provider.h"

int alloc_pd(struct uverbs_file *file, struct uverbs_request *request)
{
	struct pd *pd = UOBJECT_NEW(file, OBJECT_PD, struct pd);

	pd->number = uobject_next_number(OBJECT_PD);
	if (machine.provider->alloc_pd)
		machine.provider->alloc_pd(pd, request);
	return uobject_commit(&pd->object, request, 0);
}
