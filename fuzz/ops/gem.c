/* GEM handles that the program manages itself. The state of one's resource is its GPU. */
#include <xf86drmMode.h>

#include "fuzz/helpers/gem.h"
#include "fuzz/ops/gpu.h"

/* A GEM handle that was imported twice goes with the first close. */
static bool went_with_alias(const struct object *held)
{
	return !held->resource->kernel->alive;
}

KIND(GEM, .noun = "GEM handle", .prefix = "gem", .c_type = "uint32_t ", .is_gone = went_with_alias);

static const struct {
	int (*create)(int gpu, size_t size, bool in_vram, uint32_t *handle);
	int (*ask_offset)(int gpu, uint32_t handle, uint64_t *offset);
} own_ioctls[GPU_OTHER] = {
	[GPU_AMDGPU] = { create_on_amdgpu, offset_on_amdgpu },
	[GPU_I915] = { create_on_i915, offset_on_i915 },
	[GPU_RADEON] = { create_on_radeon, offset_on_radeon },
};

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

static void create(struct step *step)
{
	const struct object *gpu = object(step, "gpu");
	uint64_t size = number(step, "size");
	uint32_t handle = 0;

	if (skip_if(step, gpu_of(gpu)->driver == GPU_VGEM, "vgem has only dumb buffers") ||
	    !gpu_claim(step, gpu, KIND_GEM))
		return;
	unsure_if(step, !size || size > INT32_MAX);
	BIND("create", "create_on_%s", gpu_driver_name(gpu_of(gpu)->driver));
	BIND("in_vram", "%s", number(step, "domain") ? "true" : "false");
	if (returned_negative(step,
			      CALL(step, own_ioctls[gpu_of(gpu)->driver].create(
						 gpu->fd, size, number(step, "domain"), &handle))))
		gem_made(step, handle, size);
}

OP(gem_create, .number = 84, .summary = "make a buffer with the driver's own ioctl",
   .areas = AREA_BUFFERS, .makes = KIND_GEM, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("gpu", GPU, USE_REWIRES), NUMBER("size", 64, 4 * PAGE_BYTES),
		  CHOICE("domain", 1, CONSTANTS({ "GTT", 0 }, { "VRAM", 1 }), 0) },
   .source = "$new = 0;\n"
	     ">$create($gpu, $size, $in_vram, &$=)",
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
	     ">drmPrimeHandleToFD(${gem.gpu}, $gem, $flags{DRM_}, &$=)",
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
		current->target = NULL;
		current->stale_target = true;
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
   .arguments = { OBJECT("gem", GEM, USE_ENDS) },
   .source = "drmCloseBufferHandle(${gem.gpu}, $gem)", .run = close_gem);

static void destroy_dumb(struct step *step)
{
	invalid_if(step, !gpu_of(gpu_under(object(step, "gem")))->is_card,
		   "a render node has no dumb buffers");
	close_with(step, drmModeDestroyDumbBuffer);
}

OP(drmModeDestroyDumbBuffer, .number = 115, .summary = "the same, on a card node",
   .areas = AREA_DRM, .convention = RETURNS_STATUS, .arguments = { OBJECT("gem", GEM, USE_ENDS) },
   .source = "drmModeDestroyDumbBuffer(${gem.gpu}, $gem)", .run = destroy_dumb);

static void map_gem(struct step *step)
{
	const struct object *gem = open_gem(step), *gpu = gem ? gpu_under(gem) : NULL;
	int (*ask_offset)(int gpu, uint32_t handle, uint64_t *offset);
	uint64_t offset = 0;

	if (!gem)
		return;
	/* Any driver's card node answers the call for dumb buffers. */
	ask_offset = gpu_of(gpu)->is_card ? NULL : own_ioctls[gpu_of(gpu)->driver].ask_offset;
	if (ask_offset)
		BIND("ask_offset", "offset_on_%s", gpu_driver_name(gpu_of(gpu)->driver));
	else
		BIND("ask_offset", "drmModeMapDumbBuffer");
	BIND("size", "%s", c_number(gem->resource->length));

	unsure_if(step, step->facts & FACT(IMPORTED));
	if (returned_negative(step, CALL(step, (ask_offset ?: drmModeMapDumbBuffer)(
						       gpu->fd, handle_of(gem), &offset))))
		map_directly(step, gem->resource, gpu->fd, offset, true);
}

OP(gem_map, .number = 89, .summary = "map a buffer through its GPU; the mapping keeps the buffer",
   .areas = AREA_BUFFERS, .makes = KIND_MAPPING, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("gem", GEM, 0) },
   .source =
	   "uint64_t $.offset;\n"
	   ">$ask_offset(${gem.gpu}, $gem, &$.offset) ? NULL : map_file(${gem.gpu}, $.offset, $size, true)",
   .run = map_gem);
