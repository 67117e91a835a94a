/* i915: an integrated GPU with a mappable aperture. */
#include <libdrm/i915_drm.h>

#include "mock/drm/drm.h"

/* i915_gem_create_ioctl() */
static int create(struct drm_file *file, void *argument)
{
	struct drm_i915_gem_create *create = argument;
	uint64_t size = align_up(create->size, PAGE_BYTES);
	int error = size ? gem_create(file, size, &create->handle) : -EINVAL;

	if (!error)
		create->size = size;
	return error;
}

static int map_offset(struct drm_file *file, void *argument)
{
	struct drm_i915_gem_mmap_gtt *map = argument;

	return gem_map_offset(file, map->handle, &map->offset);
}

static const struct drm_ioctl ioctls[] = {
	{ DRM_IOCTL_I915_GEM_CREATE, create },
	{ DRM_IOCTL_I915_GEM_MMAP_GTT, map_offset },
	{},
};

const struct drm_driver drm_i915 = {
	.id = GPU_I915,
	.major = 1,
	.minor = 6,
	.description = "Intel Graphics",
	.vendor = 0x8086,
	.device = 0x9a49,
	.pitch_alignment = 64,
	.ioctls = ioctls,
};
