/* Provider buffers: ibv_alloc_buf(3). The state of one's resource is the PD that it came from. */
#include "fuzz/ops/mr.h"

KIND(BUF, .noun = "provider buffer", .prefix = "buf", .c_type = "char *", .in_context = true);

static void alloc_buf(struct step *step)
{
	struct object *pd = object(step, "pd");
	size_t size = number(step, "size");
	const struct region *region;
	struct ibv_buf *handle = NULL;
	char *address;

	unsure_if(step, !size || size > INT32_MAX || seam.settings->given[SETTING_MR_ALLOC_TYPE]);
	invalid_if(step, size > INT64_MAX, "no address space holds a buffer of that size");
	current->for_caller = true;
	BIND("handle", "$=_handle");
	address = CALL(step, ibv_alloc_buf(pd->pointer, size, &handle));
	if (!made(step, address))
		return;
	step->result->pointer = handle;
	step->result->resource->address = address;
	step->result->resource->length = size;
	step->result->resource->state = pd;
	region = region_at((uintptr_t)address);
	verify(handle, "handle");
	verify(region && !((uintptr_t)address % PAGE_BYTES) &&
		       range_fits((uintptr_t)address - region->start, size, region->length),
	       "size or place of the buffer");
	/* Memory must be shared where the device bounces, if the library could learn that. */
	if (pd->facts & FACT(DMABUF) && device_has(CAP(DOMAIN_ALLOCATORS)) &&
	    !(step->facts & (FACT(DEGRADED) | FACT(DEVICE_REMOVED))))
		verify(region->kind == REGION_MAPPING, "kind of memory for a confidential guest");
	if (pd->facts & FACT(DMABUF) && region->kind == REGION_MAPPING)
		step->result->facts |= FACT(DMABUF);
	if (region->huge)
		step->result->facts |= FACT(HUGE);
}

OP(ibv_alloc_buf, .number = 51, .summary = "allocate a buffer in the way that the provider chooses",
   .areas = AREA_BUFFER, .makes = KIND_BUF, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("pd", PD, USE_NEEDS), NUMBER("size", 64, 2 * PAGE_BYTES) },
   .source = "struct ibv_buf *$=_handle;\n"
	     ">ibv_alloc_buf($pd, $size, &$=_handle)",
   .run = IF_HAVE(ibv_alloc_buf, alloc_buf));

static void free_buf(struct step *step)
{
	CALL_VOID(step, ibv_free_buf(pointer(step, "buf")));
}

OP(ibv_free_buf, .number = 52, .summary = "free a provider buffer", .areas = AREA_BUFFER,
   .arguments = { OBJECT("buf", BUF, USE_ENDS) }, .source = "ibv_free_buf(${buf.handle})",
   .run = IF_HAVE(ibv_alloc_buf, free_buf));

bool expect_buffer_mr(struct step *step, const struct registration *registration)
{
	const struct span *span = &registration->span;
	const struct object *buffer = span->of;

	invalid_if(step, buffer->resource->state != registration->pd,
		   "the buffer came from another protection domain");
	if (!span->fits) {
		/* The provider rounds a buffer up, to a huge page at most, and may accept the
		 * extra. */
		if (skip_if(step,
			    range_fits(span->offset, span->length,
				       align_up(buffer->resource->length, HUGE_PAGE_BYTES)),
			    "the range ends in what the provider may have added"))
			return false;
		invalid_if(step, true, "the range lies outside the buffer");
		return true;
	}
	if (!(buffer->facts & FACT(DMABUF)))
		return expect_memory_mr(step, registration);
	expect_dmabuf_mr(step, registration);
	return true;
}

static void reg_buf_mr(struct step *step)
{
	struct registration new = { object(step, "pd"), span_of(step, object(step, "buf")),
				    .access = number(step, "access") };

	new.iova = (uintptr_t) new.span.address;
	if (expect_buffer_mr(step, &new))
		mr_made(step,
			CALL(step,
			     ibv_reg_buf_mr(new.pd->pointer, new.span.of->pointer, new.span.address,
					    new.span.length, (int)new.access)),
			&new);
}

OP(ibv_reg_buf_mr, .number = 53, .summary = "register part of a provider buffer",
   .areas = AREA_BUFFER, .makes = KIND_MR, .convention = RETURNS_NULL,
   .arguments = { MR_PD, OBJECT("buf", BUF, USE_BACKS), LENGTH, MR_ACCESS, OFFSET },
   .source = "ibv_reg_buf_mr($pd, ${buf.handle}, $address, $length, $access{IBV_ACCESS_})",
   .run = IF_HAVE(ibv_alloc_buf, reg_buf_mr));

static void export_buf(struct step *step)
{
	const struct object *buffer = object(step, "buf");

	invalid_if(step, !(buffer->facts & FACT(DMABUF)), "the buffer is not a dma-buf");
	if (!made_descriptor(step, CALL(step, ibv_export_buf_dmabuf_fd(buffer->pointer))))
		return;
	step->result->facts |= FACT(DMABUF);
	step->result->resource->length = align_up(buffer->resource->length, PAGE_BYTES);
	step->result->resource->store = store_of(buffer->resource);
}

OP(ibv_export_buf_dmabuf_fd, .number = 54,
   .summary = "get a descriptor for a buffer that is a dma-buf", .areas = AREA_BUFFER,
   .makes = KIND_DMABUF, .convention = RETURNS_FD, .arguments = { OBJECT("buf", BUF, 0) },
   .source = "ibv_export_buf_dmabuf_fd(${buf.handle})",
   .run = IF_HAVE(ibv_export_buf_dmabuf_fd, export_buf));
