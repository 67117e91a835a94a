/* GEM handles that the program manages itself. The state of one's resource is its GPU. */
#include <amdgpu_drm.h>
#include <i915_drm.h>
#include <radeon_drm.h>
#include <xf86drmMode.h>

#include "fuzz/ops/gpu.h"

static const struct object *gpu_under(const struct object *gem)
{
	return gem->resource->state;
}

static uint32_t handle_of(const struct object *gem)
{
	return gem->resource->kernel->handle;
}

/* An import may give a handle that exists, and then both objects stand for it. */
static void gem_made(struct step *step, uint32_t handle, uint64_t size)
{
	struct object *gpu = object(step, "gpu");
	struct kernel_object *kernel =
		objects_claim(OBJECT_GEM) ?: object_find(descriptor_find(gpu->fd)->file, handle);
	struct resource *resource;

	verify(kernel && kernel->alive && kernel->handle == handle, "handle");
	resource = made(step, kernel)->resource;
	resource->kernel = kernel;
	resource->length = align_up(size, PAGE_BYTES);
	resource->state = gpu;
	/* Only a run can tell when it goes, since it may go with an alias. */
	model_link(step->result, gpu, USE_NEEDS);
}

/* NULL if the call is to be skipped. */
static const struct object *open_gem(struct step *step)
{
	const struct object *gem = object(step, "gem");

	return skip_if(step, !gem->resource->kernel->alive,
		       "the handle was imported twice, and has been closed") ?
		       NULL :
		       gem;
}

static int create_natively(const struct object *gpu, uint64_t size, bool in_vram, uint32_t *handle)
{
	union drm_amdgpu_gem_create amdgpu = {
		.in = { .bo_size = size,
			.domains = in_vram ? AMDGPU_GEM_DOMAIN_VRAM : AMDGPU_GEM_DOMAIN_GTT }
	};
	struct drm_radeon_gem_create radeon = { .size = size,
						.initial_domain = in_vram ? RADEON_GEM_DOMAIN_VRAM :
									    RADEON_GEM_DOMAIN_GTT };
	struct drm_i915_gem_create i915 = { .size = size };
	int result;

	if (gpu_of(gpu)->driver == GPU_AMDGPU) {
		result = drmIoctl(gpu->fd, DRM_IOCTL_AMDGPU_GEM_CREATE, &amdgpu);
		*handle = amdgpu.out.handle;
	} else if (gpu_of(gpu)->driver == GPU_RADEON) {
		result = drmIoctl(gpu->fd, DRM_IOCTL_RADEON_GEM_CREATE, &radeon);
		*handle = radeon.handle;
	} else {
		result = drmIoctl(gpu->fd, DRM_IOCTL_I915_GEM_CREATE, &i915);
		*handle = i915.handle;
	}
	return result;
}

static void create(struct step *step)
{
	const struct object *gpu = object(step, "gpu");
	uint64_t size = number(step, "size");
	uint32_t handle = 0;

	if (skip_if(step, gpu_of(gpu)->driver == GPU_VGEM, "vgem has only dumb buffers") ||
	    !gpu_claim(step, gpu, KIND_GEM))
		return;
	unsure_if(step, !size || size > INT32_MAX);
	if (returned_negative(
		    step, CALL(step, create_natively(gpu, size, number(step, "domain"), &handle))))
		gem_made(step, handle, size);
}

OP(gem_create, .number = 84, .summary = "make a buffer with the driver's own ioctl",
   .areas = AREA_BUFFERS, .makes = KIND_GEM, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("gpu", GPU, USE_REWIRES), NUMBER("size", 64, 4 * PAGE_BYTES),
		  CHOICE("domain", 1, CONSTANTS({ "GTT", 0 }, { "VRAM", 1 }), 0) },
   .source = "$new = 0;\n"
	     ">create_on_$~gpu($gpu, $size, $[domain=VRAM true$|false$], &$=)",
   .run = create);

static void create_dumb(struct step *step)
{
	uint32_t width = number(step, "width"), height = number(step, "height"),
		 bpp = number(step, "bpp"), handle = 0, pitch = 0;
	const struct object *gpu = object(step, "gpu");
	uint64_t size = 0;

	if (!gpu_claim(step, gpu, KIND_GEM))
		return;
	invalid_if(step, !gpu_of(gpu)->is_card, "a render node has no dumb buffers");
	invalid_if(step, !width || !height || !bpp, "a dimension is 0");
	unsure_if(step, width > 4096 || height > 4096 || bpp != 32);
	if (!returned_negative(step,
			       CALL(step, drmModeCreateDumbBuffer(gpu->fd, width, height, bpp, 0,
								  &handle, &pitch, &size))))
		return;
	gem_made(step, handle, size);
	verify(size >= (uint64_t)pitch * height && pitch >= (uint64_t)width * (bpp / 8), "size");
}

OP(drmModeCreateDumbBuffer, .number = 85, .summary = "make a dumb buffer, on a card node",
   .areas = AREA_BUFFERS, .makes = KIND_GEM, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("gpu", GPU, USE_REWIRES), NUMBER("width", 32, 64),
		  NUMBER("height", 32, 64), NUMBER("bpp", 32, 32) },
   .source = "$new = 0;\n"
	     ">drmModeCreateDumbBuffer($gpu, $width, $height, $bpp, 0, &$=, &(uint32_t){ 0 }, "
	     "&(uint64_t){ 0 })",
   .run = create_dumb);

static void export_handle(struct step *step)
{
	const struct object *gem = open_gem(step);
	int fd = -1;

	invalid_if(step, gem && number(step, "flags") & ~(DRM_CLOEXEC | DRM_RDWR),
		   "a flag is unknown");
	if (!gem || !returned_negative(
			    step, CALL(step, drmPrimeHandleToFD(gpu_under(gem)->fd, handle_of(gem),
								number(step, "flags"), &fd))))
		return;
	verify(made_descriptor(step, fd), "descriptor");
	shares_bytes(step->result, gem->resource);
}

OP(drmPrimeHandleToFD, .number = 86,
   .summary = "export a buffer as a dma-buf; the first export's flags hold for all",
   .areas = AREA_BUFFERS, .makes = KIND_DMABUF, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("gem", GEM, 0),
		  FLAGS("flags", 32, CONSTANTS({ "RDWR", DRM_RDWR }, { "CLOEXEC", DRM_CLOEXEC }),
			DRM_RDWR | DRM_CLOEXEC) },
   .source = "$new = -1;\n"
	     ">drmPrimeHandleToFD($^gem, $gem, $flags{DRM_}, &$=)",
   .run = export_handle);

static void import_descriptor(struct step *step)
{
	const struct object *gpu = object(step, "gpu"), *dmabuf = object(step, "fd");
	uint32_t handle = 0;

	if (!gpu_claim(step, gpu, KIND_GEM))
		return;
	invalid_if(step, !dmabuf, "the descriptor is -1");
	unsure_if(step, step->facts & FACT(DEVICE_MEMORY));
	if (!returned_negative(
		    step,
		    CALL(step, drmPrimeFDToHandle(gpu->fd, dmabuf ? dmabuf->fd : -1, &handle))) ||
	    !dmabuf)
		return;
	gem_made(step, handle, 0);
	shares_bytes(step->result, dmabuf->resource);
	step->result->facts |= FACT(IMPORTED);
}

OP(drmPrimeFDToHandle, .number = 87,
   .summary = "import a dma-buf; a second import gives the same handle, uncounted",
   .areas = AREA_BUFFERS, .makes = KIND_GEM, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("gpu", GPU, USE_REWIRES), OBJECT("fd", DMABUF, USE_NULLABLE) },
   .source = "$new = 0;\n"
	     ">drmPrimeFDToHandle($gpu, $fd, &$=)",
   .run = import_descriptor);

/* A handle that was imported twice may be closed twice, for as long as its number is not reused. */
static void close_with(struct step *step, int (*close_handle)(int fd, uint32_t handle))
{
	const struct object *gem = object(step, "gem");
	const struct kernel_object *kernel = gem->resource->kernel;
	int fd = gpu_under(gem)->fd;

	if (skip_if(step, object_find(descriptor_find(fd)->file, kernel->handle) != kernel,
		    "the handle has been closed, and now names another buffer"))
		return;
	if (!kernel->alive) {
		invalid_if(step, true, "the handle has been closed");
		seam.call.target = NULL;
		seam.call.stale_target = true;
	}
	returned_negative(step, CALL(step, close_handle(fd, kernel->handle)));
}

static void close_gem(struct step *step)
{
	close_with(step, drmCloseBufferHandle);
}

OP(drmCloseBufferHandle, .number = 88,
   .summary = "close a GEM handle; its dma-bufs and mappings keep the buffer",
   .areas = AREA_BUFFERS, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("gem", GEM, USE_ENDS) }, .source = "drmCloseBufferHandle($^gem, $gem)",
   .run = close_gem);

static void destroy_dumb(struct step *step)
{
	invalid_if(step, !gpu_of(gpu_under(object(step, "gem")))->is_card,
		   "a render node has no dumb buffers");
	close_with(step, drmModeDestroyDumbBuffer);
}

OP(drmModeDestroyDumbBuffer, .number = 115, .summary = "the same, on a card node",
   .areas = AREA_DRM, .convention = RETURNS_STATUS, .arguments = { OBJECT("gem", GEM, USE_ENDS) },
   .source = "drmModeDestroyDumbBuffer($^gem, $gem)", .run = destroy_dumb);

static int ask_map_offset(const struct object *gpu, uint32_t handle, uint64_t *offset)
{
	union drm_amdgpu_gem_mmap amdgpu = { .in.handle = handle };
	struct drm_radeon_gem_mmap radeon = { .handle = handle };
	struct drm_i915_gem_mmap_gtt i915 = { .handle = handle };
	int result;

	if (gpu_of(gpu)->is_card || gpu_of(gpu)->driver == GPU_VGEM)
		return drmModeMapDumbBuffer(gpu->fd, handle, offset);
	if (gpu_of(gpu)->driver == GPU_AMDGPU) {
		result = drmIoctl(gpu->fd, DRM_IOCTL_AMDGPU_GEM_MMAP, &amdgpu);
		*offset = amdgpu.out.addr_ptr;
	} else if (gpu_of(gpu)->driver == GPU_RADEON) {
		result = drmIoctl(gpu->fd, DRM_IOCTL_RADEON_GEM_MMAP, &radeon);
		*offset = radeon.addr_ptr;
	} else {
		result = drmIoctl(gpu->fd, DRM_IOCTL_I915_GEM_MMAP_GTT, &i915);
		*offset = i915.offset;
	}
	return result;
}

static void map_gem(struct step *step)
{
	const struct object *gem = open_gem(step);
	uint64_t offset = 0;

	unsure_if(step, step->facts & FACT(IMPORTED));
	if (gem && returned_negative(step, CALL(step, ask_map_offset(gpu_under(gem), handle_of(gem),
								     &offset))))
		map_directly(step, gem->resource, gpu_under(gem)->fd, offset, true);
}

OP(gem_map, .number = 89, .summary = "map a buffer through its GPU; the mapping keeps the buffer",
   .areas = AREA_BUFFERS, .makes = KIND_MAPPING, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("gem", GEM, 0) },
   .source = "map_file($^gem, $[gem=CARD offset_on_vgem$|offset_on_$~gem$]($^gem, $gem), $#gem, "
	     "true)",
   .run = map_gem);
