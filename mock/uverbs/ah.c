/* Address handles. Every address leads back to the device's one port. */
#include <errno.h>

#include "mock/providers/driver.h"

/* rdma_check_ah_attr() */
int check_address(const struct device *device, uint16_t lid, const uint8_t *gid)
{
	if (port_needs_grh(device) && !gid)
		return -EINVAL;
	return device_is_other(device, lid, gid) ?
		       unmodelled(-EINVAL, "traffic between two devices") :
		       0;
}

int create_ah(struct uverbs_file *file, struct uverbs_request *request)
{
	struct device *device = file->device;
	struct ib_uverbs_ah_attr attr;
	struct uobject *ah;
	struct pd *pd;
	int error = uobject_find(file, request, FIELD_PD, OBJECT_PD, &pd);

	if (error)
		return error;
	if (!device->driver->queues)
		return unmodelled(-EOPNOTSUPP, "an address handle on this provider");
	if (request_get(request, FIELD_PORT) != 1)
		return -EINVAL;
	request_read(request, FIELD_BODY, &attr, sizeof(attr));
	error = check_address(device, attr.dlid, attr.is_global ? attr.grh.dgid : NULL);
	if (error)
		return error;

	ah = UOBJECT_NEW(file, OBJECT_AH, struct uobject);
	uobject_set_pd(ah, pd);
	error = uobject_commit(ah, request, 0);
	if (!error && device->hardware.link == LINK_ROCE)
		request_put(request, FIELD_DRIVER_OUT, uobject_next_number(device, OBJECT_AH));
	return error;
}
