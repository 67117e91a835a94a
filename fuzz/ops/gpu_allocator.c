/* rdma-core's own GPU allocator, which pyverbs' DmaBuf wraps. */
#include "fuzz/ops/compat.h"
#include "fuzz/ops/gpu.h"
#include "seam/libc/libc.h"

KIND(GPU_BUFFER, .noun = "GPU allocation", .prefix = "allocation", .c_type = "struct dmabuf *");

#define FIRST_RENDER_MINOR 128

static void allocate(struct step *step)
{
	uint64_t size = number(step, "size"), driver = number(step, "driver") & 0xff;
	int minor = gpu_minor(step, true);

	if (minor < 0)
		return;
	unsure_if(step, !size || size > INT32_MAX || (driver != GPU_AMDGPU && driver != GPU_I915));
	if (made_in_kernel(step,
			   CALL(step, dmabuf_alloc(size, minor - FIRST_RENDER_MINOR,
						   (int)number(step, "gtt"))),
			   OBJECT_GEM))
		step->result->resource->length = align_up(size, PAGE_BYTES);
}

OP(dmabuf_alloc, .number = 107,
   .summary = "allocate on an amdgpu or i915 GPU and export, as pyverbs does",
   .areas = AREA_BUFFERS, .makes = KIND_GPU_BUFFER, .convention = RETURNS_STATUS,
   .arguments = { GPU_DRIVER, NUMBER("size", 64, 4 * PAGE_BYTES), NUMBER("gtt", 1, 0) },
   .source = "dmabuf_alloc($size, $.minor - 128, $gtt)", .run = IF_HAVE(dmabuf_alloc, allocate));

static void release(struct step *step)
{
	CALL_VOID(step, dmabuf_free(pointer(step, "allocation")));
}

OP(dmabuf_free, .number = 108, .summary = "free such an allocation", .areas = AREA_BUFFERS,
   .arguments = { OBJECT("allocation", GPU_BUFFER, USE_ENDS) },
   .source = "dmabuf_free($allocation)", .run = IF_HAVE(dmabuf_alloc, release));

static void get_descriptor(struct step *step)
{
	const struct object *allocation = object(step, "allocation");
	int fd = seam_duplicate(CALL_UNFAULTED(dmabuf_get_fd(allocation->pointer)), 0);

	step->error = -fd;
	if (made_descriptor(step, fd))
		shares_bytes(step->result, allocation->resource);
}

OP(dmabuf_get_fd, .number = 109, .summary = "get a dup() of an allocation's dma-buf",
   .areas = AREA_BUFFERS, .makes = KIND_DMABUF, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("allocation", GPU_BUFFER, 0) },
   .source = "dup(dmabuf_get_fd($allocation))", .run = IF_HAVE(dmabuf_alloc, get_descriptor));

static void map_allocation(struct step *step)
{
	const struct object *allocation = object(step, "allocation");

	map_directly(step, allocation->resource,
		     CALL_UNFAULTED(dmabuf_get_drm_fd(allocation->pointer)),
		     CALL_UNFAULTED(dmabuf_get_offset(allocation->pointer)), true);
}

OP(dmabuf_get_offset, .number = 116,
   .summary = "map an allocation through its GPU, at the offset that this gives",
   .areas = AREA_BUFFERS, .makes = KIND_MAPPING, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("allocation", GPU_BUFFER, 0) },
   .source = "map_file(dmabuf_get_drm_fd($allocation), dmabuf_get_offset($allocation), "
	     "$size, true)",
   .run = IF_HAVE(dmabuf_alloc, map_allocation));
