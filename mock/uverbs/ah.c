/* Address handles. Every address leads back to the one port. */
#include <errno.h>

#include "mock/providers/provider.h"

int create_ah(struct uverbs_file *file, struct uverbs_request *request)
{
	struct uobject *ah;
	struct pd *pd;
	int error = uobject_find(file, request, FIELD_PD, OBJECT_PD, &pd);

	if (error)
		return error;
	if (!machine.provider->queues)
		return unmodelled(-EOPNOTSUPP, "an address handle on this provider");
	/* rdma_check_ah_attr() */
	if (request_get(request, FIELD_PORT) != 1 ||
	    (port_needs_grh() && !request_get(request, FIELD_FLAGS)))
		return -EINVAL;
	ah = UOBJECT_NEW(file, OBJECT_AH, struct uobject);
	uobject_use(ah, USES_PD, pd);
	error = uobject_commit(ah, request, 0);
	if (!error && provider_hardware().link == LINK_ROCE)
		request_put(request, FIELD_DRIVER_OUT, uobject_next_number(OBJECT_AH));
	return error;
}
