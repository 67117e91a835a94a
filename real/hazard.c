#include "real/hazard.h"

#include <libdrm/amdgpu_drm.h>
#include <rdma/ib_user_ioctl_verbs.h>

#define DEVICE_DOMAINS (AMDGPU_GEM_DOMAIN_GTT | AMDGPU_GEM_DOMAIN_VRAM)

static bool range_is_hazard(const struct uverbs_request *request)
{
	static const enum field starts[] = { FIELD_ADDRESS, FIELD_OFFSET, FIELD_IOVA };
	uint64_t length = request_get(request, FIELD_LENGTH);
	bool wraps = false;

	/* An implicit MR */
	if (request_get(request, FIELD_ACCESS) & IB_UVERBS_ACCESS_ON_DEMAND &&
	    length == UINT64_MAX && !request_get(request, FIELD_ADDRESS) &&
	    !request_get(request, FIELD_IOVA))
		return false;
	/* A driver rounds the end up to a page. */
	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		wraps |= !range_fits(request_get(request, starts[i]), length, -PAGE_BYTES);
	return wraps || !length;
}

bool request_is_hazard(const struct uverbs_request *request)
{
	switch (request->command && !request->error ? request->command->verb : VERB_COUNT) {
	case VERB_REREG_MR:
		return request_get(request, FIELD_FLAGS) & REREG_TRANSLATION &&
		       range_is_hazard(request);
	case VERB_REG_MR:
	case VERB_REG_UMEM:
	case VERB_ALLOC_DM:
		return range_is_hazard(request);
	default:
		return false;
	}
}

/* A buffer that lies in neither kind of memory that a device reaches, or in more than those. */
bool ioctl_is_hazard(unsigned long number, const void *argument)
{
	const struct drm_amdgpu_gem_create_in *args = argument;

	return number == DRM_IOCTL_AMDGPU_GEM_CREATE &&
	       (!args->domains || args->domains & ~DEVICE_DOMAINS);
}
