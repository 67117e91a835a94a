/* radeon */
#include <libdrm/radeon_drm.h>

#include "mock/drm/drm.h"

/* radeon_gem_create_ioctl() */
#define GTT_BYTES (2ULL << 30)

static int create(struct drm_file *file, void *argument)
{
	struct drm_radeon_gem_create *create = argument;

	create->size = align_up(create->size, PAGE_BYTES);
	/* radeon_gem_object_create(): an object must be able to move through the GTT. */
	if (create->size > GTT_BYTES)
		return -ENOMEM;
	return create->size ? gem_create(file, create->size, &create->handle) : -EINVAL;
}

static int map_offset(struct drm_file *file, void *argument)
{
	struct drm_radeon_gem_mmap *map = argument;

	return gem_map_offset(file, map->handle, &map->addr_ptr);
}

/* Nothing is ever submitted, so every object is idle. */
static int wait_idle(struct drm_file *file, void *argument)
{
	return gem_lookup(file, ((struct drm_radeon_gem_wait_idle *)argument)->handle) ? 0 :
											 -ENOENT;
}

static const struct drm_ioctl ioctls[] = {
	{ DRM_IOCTL_RADEON_GEM_CREATE, create },
	{ DRM_IOCTL_RADEON_GEM_MMAP, map_offset },
	{ DRM_IOCTL_RADEON_GEM_WAIT_IDLE, wait_idle },
	{},
};

const struct drm_driver drm_radeon = {
	.id = GPU_RADEON,
	.major = 2,
	.minor = 50,
	.description = "ATI Radeon",
	.vendor = 0x1002,
	.device = 0x6779,
	.pitch_alignment = 256,
	.ioctls = ioctls,
};
