/*
 * libdrm_amdgpu. It counts its devices and buffers, and gives the same pointer again for one that
 * it knows. The state of a device's resource is its GPU's; of a buffer's, its GEM handle's record.
 */
#include <amdgpu.h>
#include <amdgpu_drm.h>

#include "fuzz/executor/executor.h"
#include "fuzz/ops/gpu.h"
#include "fuzz/ops/memory.h"

KIND(AMDGPU, .noun = "amdgpu device", .prefix = "amdgpu", .c_type = "amdgpu_device_handle ");
KIND(AMDGPU_BO, .noun = "amdgpu buffer", .prefix = "bo", .c_type = "amdgpu_bo_handle ");

#define DEVICE OBJECT("amdgpu", AMDGPU, USE_NEEDS)

static void initialize(struct step *step)
{
	const struct object *gpu = object(step, "gpu");
	amdgpu_device_handle device = NULL;
	uint32_t major, minor;
	const struct gpu *shared;
	int result;

	if (skip_if(step, gpu_of(gpu)->driver != GPU_AMDGPU, "the GPU is not amdgpu's") ||
	    !gpu_claim(step, gpu, KIND_AMDGPU))
		return;
	result = CALL(step, amdgpu_device_initialize(gpu->fd, &major, &minor, &device));
#ifdef AMDGPU_VA_MGR_RESERVE_HALF_VA_FOR_PRT
	/* Such a release ends with queries that it can do without. */
	current->buffer_refused = false;
#endif
	if (!returned_negative(step, result))
		return;
	verify(made_counted(step, device), "device");
	step->facts |= step->result->facts;
	shared = step->result->resource->state ?: gpu_of(gpu);
	BIND("other", "%s", c_variable(model_previous(step->result)));
	verify_as(shared->nth == gpu_of(gpu)->nth, "GPU behind the device", "$= == $other");
	step->result->resource->state = (void *)shared;
	if (current->faults_fired || current->exhausted)
		step->result->facts |= FACT(DEGRADED);
}

OP(amdgpu_device_initialize, .number = 90,
   .summary = "get the library's device for a GPU; all files of one GPU share it",
   .areas = AREA_BUFFERS, .makes = KIND_AMDGPU, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("gpu", GPU, 0) },
   .source = "$new = NULL;\n"
	     ">amdgpu_device_initialize($gpu, &(uint32_t){ 0 }, &(uint32_t){ 0 }, &$=)",
   .run = initialize);

static void deinitialize(struct step *step)
{
	returned_negative(step, CALL(step, amdgpu_device_deinitialize(pointer(step, "amdgpu"))));
}

OP(amdgpu_device_deinitialize, .number = 91, .summary = "drop a reference to a device",
   .areas = AREA_BUFFERS, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("amdgpu", AMDGPU, USE_ENDS) },
   .source = "amdgpu_device_deinitialize($amdgpu)", .run = deinitialize);

/* A buffer that is shared by its name must come back as itself. */
static const char *other_buffer_in_c(const struct step *step)
{
	return op_argument_index(step->call->op, "bo") < 0 ? NULL : "$= != $bo";
}

/* Of a buffer that the call took hold of just before another thread let go of it; or NULL. */
static struct kernel_object *rescued_handle(const struct step *step, amdgpu_bo_handle buffer)
{
	for (size_t index = 0; step->overlapped && index < execution.step_count; index++) {
		const struct object *other = model_object(index);
		struct kernel_object *gem =
			other && other->pointer == buffer && other->kind == KIND_AMDGPU_BO ?
				other->resource->state :
				NULL;

		if (gem && gem->alive)
			return gem;
	}
	return NULL;
}

/* Returns whether the buffer is new to the library. */
static bool buffer_made(struct step *step, amdgpu_bo_handle buffer, uint64_t size)
{
	struct kernel_object *gem = step->overlapped ? objects_claim(OBJECT_GEM) : NULL;
	struct resource *resource;

	/* A buffer that another thread is freeing may have had the same address. */
	verify(gem ? made(step, buffer) : made_counted(step, buffer), "buffer");
	resource = step->result->resource;
	if (resource->state)
		return false;
	resource->state = gem ?: objects_claim(OBJECT_GEM) ?: rescued_handle(step, buffer);
	resource->length = size;
	verify_as(resource->state, "number of GEM handles", other_buffer_in_c(step));
	return true;
}

static void alloc_buffer(struct step *step)
{
	struct amdgpu_bo_alloc_request request = { number(step, "size"), PAGE_BYTES,
						   number(step, "domain"), number(step, "flags") };
	amdgpu_bo_handle buffer = NULL;

	unsure_if(step, !request.alloc_size || request.alloc_size > INT32_MAX ||
				request.flags & ~(AMDGPU_GEM_CREATE_CPU_ACCESS_REQUIRED |
						  AMDGPU_GEM_CREATE_CPU_GTT_USWC));
	unsure_if(step, request.preferred_heap != AMDGPU_GEM_DOMAIN_GTT &&
				request.preferred_heap != AMDGPU_GEM_DOMAIN_VRAM);
	if (!returned_negative(
		    step, CALL(step, amdgpu_bo_alloc(pointer(step, "amdgpu"), &request, &buffer))))
		return;
	buffer_made(step, buffer, request.alloc_size);
	store_of(step->result->resource)->unpinnable =
		!(request.preferred_heap & (AMDGPU_GEM_DOMAIN_GTT | AMDGPU_GEM_DOMAIN_VRAM));
	/* Such flags take away mapping or export. */
	if (step->unsure)
		step->result->facts |= FACT(DEGRADED);
}

static const struct constant buffer_flags[] = {
	{ "CPU_ACCESS_REQUIRED", AMDGPU_GEM_CREATE_CPU_ACCESS_REQUIRED },
	{ "NO_CPU_ACCESS", AMDGPU_GEM_CREATE_NO_CPU_ACCESS },
	{ "CPU_GTT_USWC", AMDGPU_GEM_CREATE_CPU_GTT_USWC },
	{ "VM_ALWAYS_VALID", AMDGPU_GEM_CREATE_VM_ALWAYS_VALID },
	{},
};

OP(amdgpu_bo_alloc, .number = 92, .summary = "allocate a buffer", .areas = AREA_BUFFERS,
   .makes = KIND_AMDGPU_BO, .convention = RETURNS_STATUS,
   .arguments = { DEVICE, NUMBER("size", 64, 4 * PAGE_BYTES),
		  CHOICE("domain", 3,
			 CONSTANTS({ "GTT", AMDGPU_GEM_DOMAIN_GTT },
				   { "VRAM", AMDGPU_GEM_DOMAIN_VRAM }),
			 AMDGPU_GEM_DOMAIN_GTT),
		  FLAGS("flags", 64, buffer_flags, 0) },
   .source = "$new = NULL;\n"
	     ">amdgpu_bo_alloc($amdgpu, &(struct amdgpu_bo_alloc_request){\n"
	     "\t$size, 4096, $domain{AMDGPU_GEM_DOMAIN_}, $flags{AMDGPU_GEM_CREATE_} }, &$=)",
   .run = alloc_buffer);

static void wrap_user_memory(struct step *step)
{
	struct span span = span_of(step, object(step, "mem"));
	amdgpu_bo_handle buffer = NULL;

	if (skip_if(step, !span.fits, "the range lies outside the memory"))
		return;
	invalid_if(step, (span.offset | span.length) % PAGE_BYTES, "the range is not whole pages");
	unsure_if(step, !span.length || !store_view(store_of(span.of->resource), span.offset,
						    span.length, true));
	if (!returned_negative(step, CALL(step, amdgpu_create_bo_from_user_mem(
							pointer(step, "amdgpu"), span.address,
							span.length, &buffer))))
		return;
	buffer_made(step, buffer, span.length);
	step->result->facts |= FACT(DEGRADED);
}

OP(amdgpu_create_bo_from_user_mem, .number = 97,
   .summary = "make a buffer of the caller's memory; it cannot be mapped or exported",
   .areas = AREA_DRM, .makes = KIND_AMDGPU_BO, .convention = RETURNS_STATUS,
   .arguments = { DEVICE, OBJECT("mem", MEMORY, USE_NEEDS), LENGTH, OFFSET },
   .source = "$new = NULL;\n"
	     ">amdgpu_create_bo_from_user_mem($amdgpu, $address, $length, &$=)",
   .run = wrap_user_memory);

static void free_buffer(struct step *step)
{
	const struct object *buffer = object(step, "bo");

	current->target = buffer->resource->wrappers == 1 ? buffer->resource->state : NULL;
	returned_negative(step, CALL(step, amdgpu_bo_free(buffer->pointer)));
	/* Another thread may have imported it meanwhile. */
	if (step->overlapped)
		current->target = NULL;
}

OP(amdgpu_bo_free, .number = 93, .summary = "drop a reference to a buffer", .areas = AREA_BUFFERS,
   .convention = RETURNS_STATUS, .arguments = { OBJECT("bo", AMDGPU_BO, USE_ENDS) },
   .source = "amdgpu_bo_free($bo)", .run = free_buffer);

static void export_buffer(struct step *step)
{
	const struct object *buffer = object(step, "bo");
	uint32_t fd = -1;

	if (!returned_negative(step,
			       CALL(step, amdgpu_bo_export(buffer->pointer,
							   amdgpu_bo_handle_type_dma_buf_fd, &fd))))
		return;
	verify(made_descriptor(step, (int)fd), "descriptor");
	shares_bytes(step->result, buffer->resource);
}

OP(amdgpu_bo_export, .number = 94, .summary = "export a buffer as a dma-buf", .areas = AREA_BUFFERS,
   .makes = KIND_DMABUF, .convention = RETURNS_STATUS, .arguments = { OBJECT("bo", AMDGPU_BO, 0) },
   .source = "$new = -1;\n"
	     ">amdgpu_bo_export($bo, amdgpu_bo_handle_type_dma_buf_fd, (uint32_t *)&$=)",
   .run = export_buffer);

static void import_from(struct step *step, enum amdgpu_bo_handle_type type, uint32_t shared,
			struct resource *of)
{
	struct amdgpu_bo_import_result result = {};

	if (!returned_negative(step, CALL(step, amdgpu_bo_import(pointer(step, "amdgpu"), type,
								 shared, &result))) ||
	    !of)
		return;
	if (buffer_made(step, result.buf_handle, 0))
		shares_bytes(step->result, of);
	/* Whether it can be mapped is the exporter's affair. */
	step->result->facts |= FACT(DEGRADED) | (step->facts & FACT(DMABUF));
	verify_as(store_of(step->result->resource) == store_of(of), "buffer",
		  other_buffer_in_c(step));
	verify(align_up(result.alloc_size, PAGE_BYTES) >= of->length, "alloc_size");
}

static void import_descriptor(struct step *step)
{
	const struct object *dmabuf = object(step, "fd");

	invalid_if(step, !dmabuf, "the descriptor is -1");
	unsure_if(step, step->facts & FACT(DEVICE_MEMORY));
	import_from(step, amdgpu_bo_handle_type_dma_buf_fd, dmabuf ? dmabuf->fd : -1,
		    dmabuf ? dmabuf->resource : NULL);
}

OP(amdgpu_bo_import, .number = 95,
   .summary = "import a dma-buf; one that the device has gives the same buffer, counted",
   .areas = AREA_BUFFERS, .makes = KIND_AMDGPU_BO, .convention = RETURNS_STATUS,
   .arguments = { DEVICE, OBJECT("fd", DMABUF, USE_NULLABLE) },
   .source = "$new = NULL;\n"
	     ">import_buffer($amdgpu, amdgpu_bo_handle_type_dma_buf_fd, $fd, &$=)",
   .run = import_descriptor);

static void share_by_name(struct step *step)
{
	const struct object *buffer = object(step, "bo");
	uint32_t name = 0;

	if (skip_if(step,
		    model_linked(buffer, KIND_AMDGPU)->resource != object(step, "amdgpu")->resource,
		    "a name means something only on its own GPU"))
		return;
	/* Names need an authenticated card node. */
	unsure_if(step, true);
	if (returned_negative(
		    step,
		    CALL(step, amdgpu_bo_export(buffer->pointer,
						amdgpu_bo_handle_type_gem_flink_name, &name))))
		import_from(step, amdgpu_bo_handle_type_gem_flink_name, name, buffer->resource);
}

OP(amdgpu_bo_share_by_name, .number = 98,
   .summary = "export a buffer's flink name, and import that", .areas = AREA_DRM,
   .makes = KIND_AMDGPU_BO, .convention = RETURNS_STATUS,
   .arguments = { DEVICE, OBJECT("bo", AMDGPU_BO, 0) },
   .source = "$new = NULL;\n"
	     "uint32_t $.name;\n"
	     ">amdgpu_bo_export($bo, amdgpu_bo_handle_type_gem_flink_name, &$.name) ?:\n"
	     "\timport_buffer($amdgpu, amdgpu_bo_handle_type_gem_flink_name, $.name, &$=)",
   .run = share_by_name);

static int unmap_buffer(void *buffer)
{
	return amdgpu_bo_cpu_unmap(buffer);
}

static void map_buffer(struct step *step)
{
	const struct object *buffer = object(step, "bo");
	void *address = NULL;

	BIND("unmap", "amdgpu_bo_cpu_unmap($bo)");
	if (returned_negative(step, CALL(step, amdgpu_bo_cpu_map(buffer->pointer, &address))))
		mapping_made(step, buffer->resource, address,
			     (struct mapper){ unmap_buffer, buffer->pointer });
}

OP(amdgpu_bo_cpu_map, .number = 96, .summary = "map a buffer; the library counts its mappings",
   .areas = AREA_BUFFERS, .makes = KIND_MAPPING, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("bo", AMDGPU_BO, USE_NEEDS) },
   .source = "$new = NULL;\n"
	     ">amdgpu_bo_cpu_map($bo, (void **)&$=)",
   .run = map_buffer);
