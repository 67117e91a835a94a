/* amdgpu: a discrete GPU of the Navi family. */

#include <libdrm/amdgpu_drm.h>

#include "mock/drm/drm.h"

#define MEMORY_DOMAINS (AMDGPU_GEM_DOMAIN_CPU | AMDGPU_GEM_DOMAIN_GTT | AMDGPU_GEM_DOMAIN_VRAM)
#define CREATE_FLAGS                                                               \
	(AMDGPU_GEM_CREATE_CPU_ACCESS_REQUIRED | AMDGPU_GEM_CREATE_NO_CPU_ACCESS | \
	 AMDGPU_GEM_CREATE_CPU_GTT_USWC | AMDGPU_GEM_CREATE_VRAM_CLEARED |         \
	 AMDGPU_GEM_CREATE_VM_ALWAYS_VALID | AMDGPU_GEM_CREATE_EXPLICIT_SYNC |     \
	 BIT(12) /* DISCARDABLE */)
#define USERPTR_FLAGS                                                                              \
	(AMDGPU_GEM_USERPTR_READONLY | AMDGPU_GEM_USERPTR_ANONONLY | AMDGPU_GEM_USERPTR_VALIDATE | \
	 AMDGPU_GEM_USERPTR_REGISTER)

/* amdgpu_gem_create_ioctl() */
static int create(struct drm_file *file, void *argument)
{
	union drm_amdgpu_gem_create *create = argument;
	const struct drm_amdgpu_gem_create_in args = create->in;
	uint32_t handle;
	int error;

	if (args.domain_flags & ~CREATE_FLAGS || args.domains & ~AMDGPU_GEM_DOMAIN_MASK ||
	    !args.bo_size)
		return -EINVAL;
	if (args.domains & ~MEMORY_DOMAINS)
		return unmodelled(-EINVAL, "amdgpu's on-chip domains");
	error = gem_create(file, args.bo_size, &handle);
	if (error)
		return error;
	gem_lookup(file, handle)->cannot_map = args.domain_flags & AMDGPU_GEM_CREATE_NO_CPU_ACCESS;
	gem_lookup(file, handle)->cannot_export =
		args.domain_flags & AMDGPU_GEM_CREATE_VM_ALWAYS_VALID;
	/* amdgpu_dma_buf_pin() and amdgpu_dma_buf_map() */
	gem_lookup(file, handle)->cannot_pin = !(args.domains & ~AMDGPU_GEM_DOMAIN_CPU);
	memset(create, 0, sizeof(*create));
	create->out.handle = handle;
	return 0;
}

/* amdgpu_gem_userptr_ioctl(). The object follows the page table, and pins nothing. */
static int wrap_user_memory(struct drm_file *file, void *argument)
{
	struct drm_amdgpu_gem_userptr *args = argument;
	bool writing = !(args->flags & AMDGPU_GEM_USERPTR_READONLY);
	struct gem *gem;

	if ((args->addr | args->size) % PAGE_BYTES || !args->size || args->flags & ~USERPTR_FLAGS)
		return -EINVAL;
	if (writing && !(args->flags & AMDGPU_GEM_USERPTR_REGISTER))
		return -EACCES;
	if (args->flags & AMDGPU_GEM_USERPTR_VALIDATE &&
	    !caller->memory->pageable(caller, args->addr, args->size, writing))
		return -EFAULT;
	gem_create(file, 0, &args->handle);
	gem = gem_lookup(file, args->handle);
	gem->user_bytes = args->size;
	gem->cannot_map = gem->cannot_export = true;
	return 0;
}

static int map_offset(struct drm_file *file, void *argument)
{
	union drm_amdgpu_gem_mmap *map = argument;

	return gem_map_offset(file, map->in.handle, &map->out.addr_ptr);
}

/* amdgpu_info_ioctl(), for what libdrm asks when it opens a device */
static int give_information(struct drm_file *file, void *argument)
{
	const struct drm_amdgpu_info *query = argument;
	const struct drm_amdgpu_info_device device = {
		.device_id = file->driver->device,
		.family = AMDGPU_FAMILY_NV,
		.virtual_address_offset = 2 << 20,
		.virtual_address_max = BIT(47),
		.virtual_address_alignment = PAGE_BYTES,
		.high_va_offset = -BIT(47),
		.high_va_max = -BIT(22),
	};
	const struct drm_amdgpu_info_hw_ip graphics = { .hw_ip_version_major = 10,
							.hw_ip_version_minor = 3 };
	bool of_graphics = query->query_hw_ip.type == AMDGPU_HW_IP_GFX;
	uint32_t word = query->query == AMDGPU_INFO_ACCEL_WORKING ||
			(query->query == AMDGPU_INFO_HW_IP_COUNT && of_graphics);
	uint64_t reply = query->return_pointer;

	if (!reply || !query->return_size)
		return -EINVAL;
	if (query->query == AMDGPU_INFO_DEV_INFO)
		copy_to_user(reply, &device, MIN(query->return_size, sizeof(device)));
	else if (query->query == AMDGPU_INFO_HW_IP_INFO && of_graphics)
		copy_to_user(reply, &graphics, MIN(query->return_size, sizeof(graphics)));
	else if (word ||
		 (query->query == AMDGPU_INFO_READ_MMR_REG && query->read_mmr_reg.count == 1))
		copy_to_user(reply, &word, MIN(query->return_size, sizeof(word)));
	else
		return unmodelled(-EINVAL, "amdgpu query %#x", query->query);
	return 0;
}

static const struct drm_ioctl ioctls[] = {
	{ DRM_IOCTL_AMDGPU_GEM_CREATE, create },
	{ DRM_IOCTL_AMDGPU_GEM_USERPTR, wrap_user_memory },
	{ DRM_IOCTL_AMDGPU_GEM_MMAP, map_offset },
	{ DRM_IOCTL_AMDGPU_INFO, give_information },
	{},
};

const struct drm_driver drm_amdgpu = {
	.id = GPU_AMDGPU,
	.major = 3,
	.minor = 61,
	.description = "AMD GPU",
	.vendor = 0x1002,
	.device = 0x73bf,
	.width_alignments = { [1] = 256, 128, 64, 64 }, /* amdgpu_gem_align_pitch() */
	.ioctls = ioctls,
};
