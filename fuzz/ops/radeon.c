/* libdrm_radeon's buffer manager. The state of a buffer's resource is its GEM handle's record. */
#include <radeon_bo.h>
#include <radeon_bo_gem.h>
#include <radeon_drm.h>

#include "fuzz/ops/gpu.h"

KIND(RADEON, .noun = "radeon manager", .prefix = "manager", .c_type = "struct radeon_bo_manager *");
KIND(RADEON_BO, .noun = "radeon buffer", .prefix = "rbo", .c_type = "struct radeon_bo *");

#define MANAGER OBJECT("manager", RADEON, USE_NEEDS)

static void make_manager(struct step *step)
{
	const struct object *gpu = object(step, "gpu");

	if (!skip_if(step, gpu_of(gpu)->driver != GPU_RADEON, "the GPU is not radeon's") &&
	    gpu_claim(step, gpu, KIND_RADEON))
		made(step, CALL(step, radeon_bo_manager_gem_ctor(gpu->fd)));
}

OP(radeon_bo_manager_gem_ctor, .number = 99, .summary = "make a buffer manager for a GPU",
   .areas = AREA_BUFFERS, .makes = KIND_RADEON, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("gpu", GPU, USE_NEEDS) }, .source = "radeon_bo_manager_gem_ctor($gpu)",
   .run = make_manager);

static void destroy_manager(struct step *step)
{
	CALL_VOID(step, radeon_bo_manager_gem_dtor(pointer(step, "manager")));
}

OP(radeon_bo_manager_gem_dtor, .number = 100, .summary = "destroy a buffer manager",
   .areas = AREA_BUFFERS, .arguments = { OBJECT("manager", RADEON, USE_ENDS) },
   .source = "radeon_bo_manager_gem_dtor($manager)", .run = destroy_manager);

/* Returns whether the buffer is new to the library. */
static bool buffer_made(struct step *step, struct radeon_bo *buffer, uint64_t size)
{
	struct resource *resource = made_counted(step, buffer) ? step->result->resource : NULL;

	if (!resource || resource->state)
		return false;
	resource->state = objects_claim(OBJECT_GEM);
	resource->length = size;
	BIND("other", "%s", c_variable(model_previous(step->result)));
	if (!resource->state)
		finding_assert_fatal(
			FINDING(SECOND_WRAPPER,
				.condition = "$= != $other && $=->handle == $other->handle"),
			"GEM handle %u already has a buffer, and the release of either will close it under the other",
			buffer->handle);
	verify(buffer->handle == ((struct kernel_object *)resource->state)->handle, "handle");
	return true;
}

static void open_buffer(struct step *step)
{
	uint32_t size = number(step, "size");

	unsure_if(step, !size || size > INT32_MAX);
	buffer_made(step,
		    CALL(step, radeon_bo_open(pointer(step, "manager"), 0, size, PAGE_BYTES,
					      number(step, "domain") ? RADEON_GEM_DOMAIN_VRAM :
								       RADEON_GEM_DOMAIN_GTT,
					      0)),
		    size);
}

OP(radeon_bo_open, .number = 101, .summary = "allocate a buffer", .areas = AREA_BUFFERS,
   .makes = KIND_RADEON_BO, .convention = RETURNS_STATUS,
   .arguments = { MANAGER, NUMBER("size", 32, 4 * PAGE_BYTES),
		  CHOICE("domain", 1, CONSTANTS({ "GTT", 0 }, { "VRAM", 1 }), 0) },
   .source = "radeon_bo_open($manager, 0, $size, 4096, $domain{RADEON_GEM_DOMAIN_}, 0)",
   .run = open_buffer);

static void reference_buffer(struct step *step)
{
	const struct object *buffer = object(step, "rbo");

	CALL_VOID(step, radeon_bo_ref(buffer->pointer));
	buffer_made(step, buffer->pointer, 0);
	step->result->facts |= buffer->facts;
	model_link(step->result, model_linked(buffer, KIND_RADEON), USE_NEEDS);
}

OP(radeon_bo_ref, .number = 102, .summary = "take another reference to a buffer", .areas = AREA_DRM,
   .makes = KIND_RADEON_BO, .arguments = { OBJECT("rbo", RADEON_BO, 0) },
   .source = "$new = $rbo;\n"
	     ">radeon_bo_ref($=)",
   .run = reference_buffer);

static void release_buffer(struct step *step)
{
	const struct object *buffer = object(step, "rbo");
	bool is_last = buffer->resource->wrappers == 1;

	current->target = is_last ? buffer->resource->state : NULL;
	verify(CALL(step, radeon_bo_unref(buffer->pointer)) == (is_last ? NULL : buffer->pointer),
	       "result");
	returned(step, 0);
}

OP(radeon_bo_unref, .number = 103, .summary = "drop a reference to a buffer", .areas = AREA_BUFFERS,
   .arguments = { OBJECT("rbo", RADEON_BO, USE_ENDS) }, .source = "radeon_bo_unref($rbo)",
   .run = release_buffer);

static void export_buffer(struct step *step)
{
	const struct object *buffer = object(step, "rbo");
	int fd = -1;

	if (!returned_negative(step, CALL(step, radeon_gem_prime_share_bo(buffer->pointer, &fd))))
		return;
	verify(made_descriptor(step, fd), "descriptor");
	shares_bytes(step->result, buffer->resource);
}

OP(radeon_gem_prime_share_bo, .number = 104,
   .summary = "export a buffer as a dma-buf that can be mapped only for reading",
   .areas = AREA_BUFFERS, .makes = KIND_DMABUF, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("rbo", RADEON_BO, 0) },
   .source = "$new = -1;\n"
	     ">radeon_gem_prime_share_bo($rbo, &$=)",
   .run = export_buffer);

static void import_descriptor(struct step *step)
{
	const struct object *dmabuf = object(step, "fd");
	uint32_t size = dmabuf ? dmabuf->resource->length : 0;

	BIND("size", "%s", c_number(size));
	invalid_if(step, !dmabuf, "the descriptor is -1");
	unsure_if(step, step->facts & FACT(DEVICE_MEMORY));
	if (buffer_made(step,
			CALL(step, radeon_gem_bo_open_prime(pointer(step, "manager"),
							    dmabuf ? dmabuf->fd : -1, size)),
			size) &&
	    dmabuf)
		shares_bytes(step->result, dmabuf->resource);
	/* Whether it can be mapped is the exporter's affair. */
	step->result->facts |= FACT(DEGRADED);
}

OP(radeon_gem_bo_open_prime, .number = 105, .summary = "import a dma-buf", .areas = AREA_BUFFERS,
   .makes = KIND_RADEON_BO, .convention = RETURNS_STATUS,
   .arguments = { MANAGER, OBJECT("fd", DMABUF, USE_NULLABLE) },
   .source = "radeon_gem_bo_open_prime($manager, $fd, $size)", .run = import_descriptor);

static void share_by_name(struct step *step)
{
	const struct object *buffer = object(step, "rbo");
	uint32_t name = 0;

	if (skip_if(step, model_linked(buffer, KIND_RADEON) != object(step, "manager"),
		    "a name means something only on its own GPU"))
		return;
	/* Names need an authenticated card node. */
	unsure_if(step, true);
	if (returned_negative(step,
			      CALL(step, radeon_gem_get_kernel_name(buffer->pointer, &name))) &&
	    buffer_made(step,
			CALL(step, radeon_bo_open(pointer(step, "manager"), name, 0, 0, 0, 0)), 0))
		shares_bytes(step->result, buffer->resource);
	step->result->facts |= buffer->facts & FACT(DEGRADED);
}

OP(radeon_bo_share_by_name, .number = 121, .summary = "get a buffer's flink name, and open that",
   .areas = AREA_DRM, .makes = KIND_RADEON_BO, .convention = RETURNS_STATUS,
   .arguments = { MANAGER, OBJECT("rbo", RADEON_BO, 0) },
   .source =
	   "uint32_t $.name;\n"
	   ">radeon_gem_get_kernel_name($rbo, &$.name) ? NULL : radeon_bo_open($manager, $.name, 0, 0, 0, 0)",
   .run = share_by_name);

static int unmap_buffer(void *buffer)
{
	return radeon_bo_unmap(buffer);
}

static void map_buffer(struct step *step)
{
	const struct object *buffer = object(step, "rbo");
	struct radeon_bo *bo = buffer->pointer;

	BIND("unmap", "radeon_bo_unmap($rbo)");

	if (returned_negative(step, CALL(step, radeon_bo_map(bo, 1))))
		mapping_made(step, buffer->resource, bo->ptr, (struct mapper){ unmap_buffer, bo });
}

OP(radeon_bo_map, .number = 106, .summary = "map a buffer; the library counts its mappings",
   .areas = AREA_BUFFERS, .makes = KIND_MAPPING, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("rbo", RADEON_BO, USE_NEEDS) },
   .source = "radeon_bo_map($rbo, 1) ? NULL : $rbo->ptr", .run = map_buffer);
