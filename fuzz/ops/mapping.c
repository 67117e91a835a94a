/* Reading and writing from the processor, and ending a mapping. */
#include "fuzz/ops/mapping.h"

#include <sys/mman.h>

#include "seam/libc/libc.h"
#include "seam/state/pool.h"

KIND(MAPPING, .noun = "mapping", .prefix = "map", .c_type = "char *");

#define MAX_ACCESS_BYTES (64 << 10)
#define ACCESS_ARGUMENTS                                                            \
	OBJECT("map", MAPPING, USE_OPTIONAL), OBJECT("mem", MEMORY, USE_OPTIONAL),  \
		OBJECT("buf", BUF, USE_OPTIONAL),                                   \
		IMPLIED("length", 32, "all that follows the offset, up to 64 KiB"), \
		NUMBER("offset", 64, 0)

void shares_bytes(struct object *result, struct resource *of)
{
	result->resource->length = align_up(of->length, PAGE_BYTES);
	result->resource->store = store_of(of);
	if (result->kind == KIND_DMABUF)
		result->facts |= FACT(DMABUF);
}

static void take_mapping(struct step *step, struct resource *of, void *address)
{
	shares_bytes(made(step, address), of);
	step->result->resource->address = address;
	step->result->resource->length = of->length;
}

void map_directly(struct step *step, struct resource *of, int fd, uint64_t offset, bool writable)
{
	void *address = NULL;

	BIND("size", "%s", c_number(of->length));
	BIND("unmap", "munmap($=, $size)");
	unsure_if(step, true);
	if (!returned(step,
		      -seam_mmap(&address, of->length, PROT_READ | (writable ? PROT_WRITE : 0),
				 MAP_SHARED, fd, (off_t)offset)))
		return;
	take_mapping(step, of, address);
	if (!writable)
		step->result->facts |= FACT(READ_ONLY);
}

void mapping_made(struct step *step, struct resource *of, void *address, struct mapper mapper)
{
	const struct region *region = region_at((uintptr_t)address);

	verify_as(region && range_fits((uintptr_t)address - region->start, of->length,
				       region->length),
		  "address of the mapping", "!$=");
	take_mapping(step, of, address);
	step->result->resource->state = memcpy(POOL_NEW(struct mapper), &mapper, sizeof(mapper));
}

static void unmap(struct step *step)
{
	const struct resource *mapping = object(step, "map")->resource;
	const struct mapper *mapper = mapping->state;

	if (mapper && number(step, "leave"))
		SAY_CALL("/* $map is left to its buffer's release. */");
	if (!mapper)
		returned(step, -seam_munmap(mapping->address, mapping->length));
	else if (number(step, "leave"))
		returned(step, 0);
	else
		returned_negative(step, CALL(step, mapper->unmap(mapper->buffer)));
}

OP(unmap, .number = 76,
   .summary =
	   "end a mapping, in the way that it was made; a library's may be left to its buffer's release",
   .areas = AREA_BUFFERS, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("map", MAPPING, USE_ENDS), NUMBER("leave", 1, 0) },
   .source = "${map.unmap}", .run = unmap);

struct access {
	struct store *store;
	uint64_t offset, length;
	uint8_t *bytes;
};

static bool prepare_access(struct step *step, struct access *access, bool writing)
{
	const struct object *of = object(step, "map") ?: object(step, "mem") ?: object(step, "buf");
	uint64_t offset = number(step, "offset");

	if (skip_if(step, !of, "it names no memory"))
		return false;
	*access =
		(struct access){ store_of(of->resource), offset,
				 number_or(step, "length",
					   MIN(MAX_ACCESS_BYTES, of->resource->length - offset)) };
	BIND("address", "%s + %s", c_variable(of), c_number(offset));
	if (of->kind != KIND_MAPPING)
		access->bytes = store_view(access->store, offset, access->length, writing);
	else if (range_fits(offset, access->length, of->resource->length) &&
		 !(writing && of->facts & FACT(READ_ONLY)))
		access->bytes = (uint8_t *)of->resource->address + offset;
	return !skip_if(step, !access->bytes || access->length > MAX_ACCESS_BYTES,
			"the range is too long, not mapped, or read-only");
}

static void cpu_write(struct step *step)
{
	struct access access;

	if (!prepare_access(step, &access, true))
		return;
	pattern_fill(access.bytes, access.length, 0);
	store_record(access.store, access.offset, access.bytes, access.length);
	returned(step, 0);
}

OP(cpu_write, .number = 74, .summary = "write a pattern from the processor",
   .areas = AREA_BUFFERS | AREA_MW, .arguments = { ACCESS_ARGUMENTS },
   .source = "memset($address, 'x', $length)", .run = cpu_write);

static void cpu_read(struct step *step)
{
	struct access access;

	if (!prepare_access(step, &access, false))
		return;
	if (!store_agrees(access.store, access.offset, access.bytes, access.length))
		finding_assert_fatal(FINDING(WRONG_BYTES),
				     "the memory does not hold what was last written to it");
	returned(step, 0);
}

OP(cpu_read, .number = 75,
   .summary = "compare what the processor reads with all that was written, from either side",
   .areas = AREA_BUFFERS | AREA_MW, .arguments = { ACCESS_ARGUMENTS },
   .source = "memmove(host_buffer, $address, $length)", .run = cpu_read);
