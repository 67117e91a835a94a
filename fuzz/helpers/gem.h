/* Each GPU driver's own ioctls for making a buffer, and for the offset at which to map it. */
#ifndef FUZZ_HELPERS_GEM_H
#define FUZZ_HELPERS_GEM_H

#include <stdbool.h>
#include <stdint.h>

#include <amdgpu_drm.h>
#include <i915_drm.h>
#include <radeon_drm.h>
#include <xf86drm.h>

static inline int create_on_amdgpu(int gpu, size_t size, bool in_vram, uint32_t *handle)
{
	union drm_amdgpu_gem_create create = {
		.in = { size, 0, in_vram ? AMDGPU_GEM_DOMAIN_VRAM : AMDGPU_GEM_DOMAIN_GTT, 0 }
	};
	int result = drmIoctl(gpu, DRM_IOCTL_AMDGPU_GEM_CREATE, &create);

	*handle = create.out.handle;
	return result;
}

static inline int create_on_radeon(int gpu, size_t size, bool in_vram, uint32_t *handle)
{
	struct drm_radeon_gem_create create = { .size = size,
						.initial_domain = in_vram ? RADEON_GEM_DOMAIN_VRAM :
									    RADEON_GEM_DOMAIN_GTT };
	int result = drmIoctl(gpu, DRM_IOCTL_RADEON_GEM_CREATE, &create);

	*handle = create.handle;
	return result;
}

static inline int create_on_i915(int gpu, size_t size, bool in_vram, uint32_t *handle)
{
	struct drm_i915_gem_create create = { .size = size };
	int result = drmIoctl(gpu, DRM_IOCTL_I915_GEM_CREATE, &create);

	(void)in_vram;
	*handle = create.handle;
	return result;
}

static inline int offset_on_amdgpu(int gpu, uint32_t handle, uint64_t *offset)
{
	union drm_amdgpu_gem_mmap map = { .in.handle = handle };
	int result = drmIoctl(gpu, DRM_IOCTL_AMDGPU_GEM_MMAP, &map);

	*offset = map.out.addr_ptr;
	return result;
}

static inline int offset_on_radeon(int gpu, uint32_t handle, uint64_t *offset)
{
	struct drm_radeon_gem_mmap map = { .handle = handle };
	int result = drmIoctl(gpu, DRM_IOCTL_RADEON_GEM_MMAP, &map);

	*offset = map.addr_ptr;
	return result;
}

static inline int offset_on_i915(int gpu, uint32_t handle, uint64_t *offset)
{
	struct drm_i915_gem_mmap_gtt map = { .handle = handle };
	int result = drmIoctl(gpu, DRM_IOCTL_I915_GEM_MMAP_GTT, &map);

	*offset = map.offset;
	return result;
}

#endif
