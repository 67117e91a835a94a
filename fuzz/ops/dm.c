/* Device memory. */
#include "fuzz/ops/mr.h"
#include "seam/state/pool.h"

KIND(DM, .noun = "device memory", .prefix = "dm", .c_type = "struct ibv_dm *", .in_context = true);

#define MAX_COPY_BYTES (256 << 10)
#define CANARY 0x5a
#define COPY_ARGUMENTS OBJECT("dm", DM, 0), LENGTH, OFFSET

static void verify_dm(const struct object *result)
{
	const struct ibv_dm *dm = result->pointer;

	verify(dm->context == result->context->pointer, "dm->context");
	verify_handle(result, dm->handle);
}

static void alloc_dm(struct step *step)
{
	struct ibv_alloc_dm_attr attributes = { number(step, "length"), number(step, "log_align"),
						number(step, "mask") };

	doubtful_if(step, attributes.comp_mask, "no mask bit is defined");
	invalid_if(step, !attributes.length || attributes.length > setting(SETTING_DEVICE_MEMORY),
		   "the length is 0, or more than the device has");
	unsure_if(step,
		  attributes.log_align_req > 6 || settings_release(seam.settings) < RELEASE(4, 17));
	intend(VERB_ALLOC_DM);
	intend_field(FIELD_LENGTH, attributes.length);
	intend_field(FIELD_ALIGNMENT, attributes.log_align_req);
	if (!made_in_kernel(step, CALL(step, ibv_alloc_dm(pointer(step, "ctx"), &attributes)),
			    OBJECT_DM))
		return;
	step->result->resource->length = number(step, "length");
	step->result->facts |= FACT(DEVICE_MEMORY);
	verify_dm(step->result);
}

OP(ibv_alloc_dm, .number = 41, .summary = "allocate device memory",
   .areas = AREA_MR | AREA_BUFFER | AREA_IMPORT, .needs = CAP(DM), .makes = KIND_DM,
   .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), NUMBER("length", 64, 256), NUMBER("log_align", 32, 0),
		  FLAGS("mask", 32, NULL, 0) },
   .source = "ibv_alloc_dm($ctx, &(struct ibv_alloc_dm_attr){ $length, $log_align, $mask })",
   .run = alloc_dm);

static void free_dm(struct step *step)
{
	returned(step, CALL(step, ibv_free_dm(pointer(step, "dm"))));
}

OP(ibv_free_dm, .number = 42, .summary = "free device memory",
   .areas = AREA_DMABUF | AREA_MR | AREA_BUFFER | AREA_IMPORT, .needs = CAP(DM),
   .convention = RETURNS_ERRNO, .arguments = { OBJECT("dm", DM, USE_ENDS) },
   .source = "ibv_free_dm($dm)", .run = free_dm);

/* The caller's side of a copy, followed by a canary. NULL if the call is to be skipped. */
static uint8_t *prepare_copy(struct step *step, struct span *span)
{
	uint8_t *host;

	*span = span_of(step, object(step, "dm"));
	if (skip_if(step, span->length > MAX_COPY_BYTES, "a copy may have at most 256 KiB"))
		return NULL;
	invalid_if(step, !span->fits, "the range lies outside the device memory");
	unsure_if(step, (span->offset | span->length) % sizeof(uint32_t));
	host = pool_allocate(span->length + 1);
	host[span->length] = CANARY;
	return host;
}

static void memcpy_to_dm(struct step *step)
{
	struct span span;
	uint8_t *host = prepare_copy(step, &span);

	if (!host)
		return;
	pattern_fill(host, span.length, 0);
	if (returned(step, CALL(step, ibv_memcpy_to_dm(span.of->pointer, span.offset, host,
						       span.length))) &&
	    span.fits)
		store_record(store_of(span.of->resource), span.offset, host, span.length);
}

OP(ibv_memcpy_to_dm, .number = 43, .summary = "write a pattern to device memory",
   .areas = AREA_BUFFER | AREA_IMPORT, .needs = CAP(MAPPED_DM), .convention = RETURNS_ERRNO,
   .arguments = { COPY_ARGUMENTS },
   .source = "ibv_memcpy_to_dm($dm, $offset, host_buffer, $length)", .run = memcpy_to_dm);

static void memcpy_from_dm(struct step *step)
{
	struct span span;
	uint8_t *host = prepare_copy(step, &span);

	if (!host || !returned(step, CALL(step, ibv_memcpy_from_dm(host, span.of->pointer,
								   span.offset, span.length))))
		return;
	verify(host[span.length] == CANARY, "length of the copy");
	/* A removed device's mappings read as zeros. */
	if (span.fits && !device_is_removed())
		verify(store_agrees(store_of(span.of->resource), span.offset, host, span.length),
		       "data");
}

OP(ibv_memcpy_from_dm, .number = 44,
   .summary = "read device memory, and compare it with what was written",
   .areas = AREA_BUFFER | AREA_IMPORT, .needs = CAP(MAPPED_DM), .convention = RETURNS_ERRNO,
   .arguments = { COPY_ARGUMENTS },
   .source = "ibv_memcpy_from_dm(host_buffer, $dm, $offset, $length)", .run = memcpy_from_dm);

static void reg_dm_mr(struct step *step)
{
	struct registration new = { object(step, "pd"), span_of(step, object(step, "dm")),
				    .access = number(step, "access") };

	expect_access(step, new.access & ~IBV_ACCESS_ZERO_BASED);
	invalid_if(step, !(new.access &IBV_ACCESS_ZERO_BASED),
		   "an MR of device memory must be zero-based");
	invalid_if(step, !new.span.fits, "the range lies outside the device memory");
	unsure_if(step, !new.span.length || new.access & ~(BASIC_ACCESS | IBV_ACCESS_ZERO_BASED));
	intend(VERB_REG_MR);
	intend_handle(FIELD_PD, new.pd);
	intend_handle(FIELD_DM, new.span.of);
	intend_field(FIELD_OFFSET, new.span.offset);
	intend_field(FIELD_LENGTH, new.span.length);
	intend_field(FIELD_ACCESS, new.access);
	mr_made(step,
		CALL(step, ibv_reg_dm_mr(new.pd->pointer, new.span.of->pointer, new.span.offset,
					 new.span.length, new.access)),
		&new);
}

OP(ibv_reg_dm_mr, .number = 45, .summary = "register device memory", .areas = AREA_MR | AREA_IMPORT,
   .needs = CAP(DM), .makes = KIND_MR, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { MR_PD, OBJECT("dm", DM, USE_KERNEL_HOLDS), LENGTH,
		  ACCESS(IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_ZERO_BASED), OFFSET },
   .source = "ibv_reg_dm_mr($pd, $dm, $offset, $length, $access{IBV_ACCESS_})", .run = reg_dm_mr);

static void export_dm(struct step *step)
{
	const struct object *dm = object(step, "dm");

	intend(VERB_EXPORT_DMABUF);
	intend_field(FIELD_OFFSET, dm->resource->map_offset);
	if (!made_descriptor(step, CALL(step, ibv_dm_export_dmabuf_fd(dm->pointer))))
		return;
	step->result->facts |= FACT(DEVICE_MEMORY) | FACT(DMABUF);
	step->result->resource->length = align_up(dm->resource->length, PAGE_BYTES);
	/* The dma-buf starts at the page, and only the device knows where in that the memory lies.
	 */
	store_of(step->result->resource)->untracked = true;
	store_of(dm->resource)->untracked = true;
}

OP(ibv_dm_export_dmabuf_fd, .number = 46, .summary = "export device memory as a dma-buf",
   .areas = AREA_DMABUF | AREA_BUFFER | AREA_IMPORT, .needs = CAP(MAPPED_DM), .makes = KIND_DMABUF,
   .convention = RETURNS_FD, .arguments = { OBJECT("dm", DM, 0) },
   .source = "ibv_dm_export_dmabuf_fd($dm)", .run = IF_HAVE(ibv_dm_export_dmabuf_fd, export_dm));

static void import_dm(struct step *step)
{
	const struct ibv_dm *original = pointer(step, "dm");

	intend(VERB_QUERY_DM);
	intend_field(FIELD_HANDLE, original->handle);
	if (!made(step, CALL(step, ibv_import_dm(pointer(step, "ctx"), original->handle))))
		return;
	step->result->facts |= FACT(DEVICE_MEMORY);
	verify_dm(step->result);
}

OP(ibv_import_dm, .number = 47, .summary = "import device memory by its handle",
   .areas = AREA_IMPORT, .needs = CAP(IMPORT), .makes = KIND_DM,
   .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), OBJECT("dm", DM, USE_TWIN) },
   .source = "ibv_import_dm($ctx, $dm->handle)", .run = import_dm);

static void unimport_dm(struct step *step)
{
	CALL_VOID(step, ibv_unimport_dm(pointer(step, "dm")));
}

OP(ibv_unimport_dm, .number = 48, .summary = "drop one twin of device memory", .areas = AREA_IMPORT,
   .needs = CAP(IMPORT), .arguments = { OBJECT("dm", DM, USE_UNIMPORTS) },
   .source = "ibv_unimport_dm($dm)", .run = unimport_dm);
