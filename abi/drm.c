#include "abi/drm.h"

#include <fcntl.h>
#include <string.h>

#include <libdrm/amdgpu_drm.h>
#include <libdrm/drm.h>
#include <libdrm/i915_drm.h>
#include <libdrm/radeon_drm.h>
#include <linux/dma-buf.h>
#include <linux/dma-heap.h>
#include <linux/udmabuf.h>

#define QUERY(number, driver, allocates)                 \
	{                                                \
#number, number, GPU_##driver, allocates \
	}
#define MAKES(number, driver, type, member)                                                      \
	{                                                                                        \
#number, number, GPU_##driver, true, EFFECT_MAKES_HANDLE, offsetof(type, member) \
	}
#define EXPORTS(number, type)                                                                \
	{                                                                                    \
#number, number, GPU_NONE, true, EFFECT_MAKES_DESCRIPTOR, offsetof(type, fd) \
	}
#define DESTROYS(number)                                                    \
	{                                                                   \
#number, number, GPU_NONE, false, EFFECT_DESTROYS_HANDLE, 0 \
	}

static const struct buffer_ioctl ioctls[] = {
	QUERY(DRM_IOCTL_VERSION, NONE, false),
	QUERY(DRM_IOCTL_GET_CAP, NONE, false),
	QUERY(DRM_IOCTL_GET_CLIENT, NONE, false),
	QUERY(DRM_IOCTL_GEM_FLINK, NONE, true),
	QUERY(DRM_IOCTL_MODE_MAP_DUMB, NONE, true),
	MAKES(DRM_IOCTL_GEM_OPEN, NONE, struct drm_gem_open, handle),
	MAKES(DRM_IOCTL_PRIME_FD_TO_HANDLE, NONE, struct drm_prime_handle, handle),
	MAKES(DRM_IOCTL_MODE_CREATE_DUMB, NONE, struct drm_mode_create_dumb, handle),
	EXPORTS(DRM_IOCTL_PRIME_HANDLE_TO_FD, struct drm_prime_handle),
	DESTROYS(DRM_IOCTL_GEM_CLOSE),
	DESTROYS(DRM_IOCTL_MODE_DESTROY_DUMB),

	QUERY(DRM_IOCTL_AMDGPU_INFO, AMDGPU, true),
	QUERY(DRM_IOCTL_AMDGPU_GEM_MMAP, AMDGPU, false),
	MAKES(DRM_IOCTL_AMDGPU_GEM_CREATE, AMDGPU, struct drm_amdgpu_gem_create_out, handle),
	MAKES(DRM_IOCTL_AMDGPU_GEM_USERPTR, AMDGPU, struct drm_amdgpu_gem_userptr, handle),
	QUERY(DRM_IOCTL_I915_GEM_MMAP_GTT, I915, true),
	MAKES(DRM_IOCTL_I915_GEM_CREATE, I915, struct drm_i915_gem_create, handle),
	QUERY(DRM_IOCTL_RADEON_GEM_MMAP, RADEON, false),
	QUERY(DRM_IOCTL_RADEON_GEM_WAIT_IDLE, RADEON, false),
	MAKES(DRM_IOCTL_RADEON_GEM_CREATE, RADEON, struct drm_radeon_gem_create, handle),

	QUERY(DMA_BUF_IOCTL_SYNC, NONE, false),
	EXPORTS(DMA_HEAP_IOCTL_ALLOC, struct dma_heap_allocation_data),
	{ "UDMABUF_CREATE", UDMABUF_CREATE, GPU_NONE, true, EFFECT_RETURNS_DESCRIPTOR },
};

static const char *const driver_names[] = {
	[GPU_AMDGPU] = "amdgpu",
	[GPU_I915] = "i915",
	[GPU_RADEON] = "radeon",
	[GPU_VGEM] = "vgem",
};

const struct buffer_ioctl *buffer_ioctl_find(enum gpu_driver driver, unsigned long number)
{
	for (const struct buffer_ioctl *row = ioctls; row < ioctls + ARRAY_SIZE(ioctls); row++)
		if (row->number == (uint32_t)number && (!row->driver || row->driver == driver))
			return row;
	return NULL;
}

uint32_t buffer_ioctl_value(const struct buffer_ioctl *ioctl, const void *argument)
{
	uint32_t value;

	memcpy(&value, (const char *)argument + ioctl->place, sizeof(value));
	return value;
}

bool buffer_ioctl_closes_on_exec(const struct buffer_ioctl *ioctl, const void *argument)
{
	if (ioctl->number == UDMABUF_CREATE)
		return ((const struct udmabuf_create *)argument)->flags & UDMABUF_FLAGS_CLOEXEC;
	if (ioctl->number == DMA_HEAP_IOCTL_ALLOC)
		return ((const struct dma_heap_allocation_data *)argument)->fd_flags & O_CLOEXEC;
	return ((const struct drm_prime_handle *)argument)->flags & DRM_CLOEXEC;
}

void buffer_ioctl_event(const struct buffer_ioctl *ioctl, const void *argument, int result,
			struct event *event)
{
	*event = (struct event){ .object = OBJECT_GEM, .new_fd = -1 };
	if (ioctl->effect == EFFECT_RETURNS_DESCRIPTOR) {
		event->new_fd = result;
	} else if (ioctl->effect == EFFECT_MAKES_DESCRIPTOR) {
		event->new_fd = (int)buffer_ioctl_value(ioctl, argument);
	} else if (ioctl->effect) {
		event->type = ioctl->effect == EFFECT_MAKES_HANDLE ? EVENT_MADE : EVENT_DESTROYED;
		event->handle = buffer_ioctl_value(ioctl, argument);
	}
}

const char *gpu_driver_name(enum gpu_driver driver)
{
	return driver_names[driver];
}

enum gpu_driver gpu_driver_named(const char *name)
{
	enum gpu_driver driver = GPU_AMDGPU;

	while (driver < GPU_OTHER && strcmp(driver_names[driver], name) != 0)
		driver++;
	return driver;
}
