/* Address handles. With no network, every address leads back to the device's one port. */
#include <errno.h>

#include "mock/providers/driver.h"

/* rdma_check_ah_attr() */
int check_address(const struct device *device, uint16_t lid, const uint8_t *gid)
{
	if (port_needs_grh(device) && !gid)
		return -EINVAL;
	return !network && device_is_other(device, lid, gid) ?
		       unmodelled(-EINVAL, "traffic between two devices") :
		       0;
}

int create_ah(struct uverbs_file *file, struct uverbs_request *request)
{
	struct device *device = file->device;
	struct ah *ah = UOBJECT_NEW(file, OBJECT_AH, struct ah);
	struct pd *pd;
	int error = uobject_find(file, request, FIELD_PD, OBJECT_PD, &pd);

	if (error)
		return error;
	if (!provider_has(device->provider, CAP(AH)))
		return unmodelled(-EOPNOTSUPP, "an address handle on this provider");
	if (request_get(request, FIELD_PORT) != 1)
		return -EINVAL;
	request_read(request, FIELD_BODY, &ah->attr, sizeof(ah->attr));
	error = check_address(device, ah->attr.dlid, ah->attr.is_global ? ah->attr.grh.dgid : NULL);
	if (error)
		return error;
	/* The port has one GID. */
	if (ah->attr.is_global && ah->attr.grh.sgid_index)
		return -EINVAL;

	ah->number = uobject_next_number(device, OBJECT_AH);
	uobject_set_pd(&ah->object, pd);
	return uobject_commit(&ah->object, request,
			      device->driver->create_ah ? device->driver->create_ah(ah, request) :
							  0);
}
