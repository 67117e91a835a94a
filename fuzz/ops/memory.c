/* The caller's own memory. None of these calls the libraries. */
#include <sys/mman.h>

#include "fuzz/executor/store.h"
#include "fuzz/ops/memory.h"
#include "seam/libc/libc.h"

KIND(MEMORY, .noun = "memory", .prefix = "mem", .c_type = "char *", .outlasts = true);

enum memory_type {
	MEMORY_MAPPED,
	MEMORY_HEAP,
	MEMORY_READ_ONLY,
	MEMORY_HUGE,
};

static int map(void **address, size_t length, uint64_t facts, int flags)
{
	int protection = facts & FACT(READ_ONLY) ? PROT_READ : PROT_READ | PROT_WRITE;

	flags |=
		MAP_PRIVATE | MAP_ANONYMOUS | MAP_UNFILLED | (facts & FACT(HUGE) ? MAP_HUGETLB : 0);
	return seam_mmap(address, length, protection, flags, -1, 0);
}

static const char *mapper_in_c(uint64_t facts)
{
	return facts & FACT(HUGE)      ? "huge_memory" :
	       facts & FACT(READ_ONLY) ? "read_only_memory" :
					 "mapped_memory";
}

static uint64_t page_size(uint64_t facts)
{
	return facts & FACT(HUGE) ? HUGE_PAGE_BYTES : PAGE_BYTES;
}

static void make_memory(struct step *step)
{
	static const uint64_t facts_of[] = { [MEMORY_HEAP] = FACT(HEAP),
					     [MEMORY_READ_ONLY] = FACT(READ_ONLY),
					     [MEMORY_HUGE] = FACT(HUGE) };
	uint64_t type = number(step, "type"), size = number(step, "size");
	uint64_t facts = type < ARRAY_SIZE(facts_of) ? facts_of[type] : 0;
	void *address = NULL;

	if (skip_if(step, !size || size > INT64_MAX, "no memory has that size"))
		return;
	if (facts & FACT(HEAP)) {
		BIND("release", "free($=)");
		SAY_CALL("valloc($size)");
		address = seam_allocate(size, PAGE_BYTES, 0);
	} else {
		size = align_up(size, page_size(facts));
		BIND("size", "%s", c_number(size));
		BIND("release", "munmap($=, $size)");
		BIND("map", "%s", mapper_in_c(facts));
		if (map(&address, size, facts, 0))
			address = NULL;
	}
	step->error = ENOMEM;
	if (!made(step, address))
		return;
	step->result->facts = facts;
	step->result->resource->address = address;
	step->result->resource->length = size;
}

OP(memory, .number = 23,
   .summary = "get page-aligned memory; a mapping is rounded up to whole pages",
   .areas = AREA_ALL | AREA_CM, .makes = KIND_MEMORY, .convention = RETURNS_FROM_KERNEL,
   .arguments = { NUMBER("size", 64, 4 * PAGE_BYTES),
		  CHOICE("type", 8,
			 CONSTANTS({ "MAPPED", MEMORY_MAPPED }, { "HEAP", MEMORY_HEAP },
				   { "READ_ONLY", MEMORY_READ_ONLY }, { "HUGE", MEMORY_HUGE }),
			 MEMORY_MAPPED) },
   .source = "$map(NULL, $size)", .run = make_memory);

static void free_memory(struct step *step)
{
	const struct object *memory = object(step, "mem");

	if (memory->facts & FACT(HEAP))
		seam_free(memory->pointer, 0);
	else
		seam_munmap(memory->pointer, memory->resource->length);
	returned(step, 0);
}

OP(free, .number = 24, .summary = "give back memory that nothing is registered on",
   .areas = AREA_MR | AREA_UMEM, .arguments = { OBJECT("mem", MEMORY, USE_ENDS) },
   .source = "${mem.release}", .run = free_memory);

/* Widens the range to whole pages. */
static bool whole_pages(struct step *step, struct span *span)
{
	uint64_t unit, end;

	*span = span_of(step, object(step, "mem"));
	if (skip_if(step, span->of->facts & FACT(HEAP), "heap memory is not the caller's to map") ||
	    skip_if(step, store_of(span->of->resource)->lent,
		    "work in flight may still use the memory") ||
	    skip_if(step, !span->fits || !span->length,
		    "the range is empty, or lies outside the memory"))
		return false;
	unit = page_size(span->of->facts);
	end = align_up(span->offset + span->length, unit);
	span->offset = align_down(span->offset, unit);
	span->length = end - span->offset;
	span->address = span->of->resource->address + span->offset;
	BIND("pages", "$mem + %s, %s", c_number(span->offset), c_number(span->length));
	return true;
}

static void unmap_pages(struct step *step)
{
	struct span span;

	if (whole_pages(step, &span) && returned(step, -seam_munmap(span.address, span.length)))
		store_replace(store_of(span.of->resource), span.offset, span.length);
}

OP(munmap, .number = 25, .summary = "unmap the pages of a range, even under a registration",
   .areas = AREA_MW | AREA_MR | AREA_UMEM, .convention = RETURNS_FROM_KERNEL,
   .arguments = { OBJECT("mem", MEMORY, 0), LENGTH, OFFSET }, .source = "munmap($pages)",
   .run = unmap_pages);

static void map_pages(struct step *step)
{
	struct span span;
	void *address;

	if (!whole_pages(step, &span))
		return;
	address = span.address;
	seam_munmap(address, span.length);
	store_replace(store_of(span.of->resource), span.offset, span.length);
	if (returned(step, -map(&address, span.length, span.of->facts, MAP_FIXED)))
		span.of->facts |= FACT(REMAPPED);
}

OP(mmap, .number = 26, .summary = "map fresh pages over a range",
   .areas = AREA_MW | AREA_MR | AREA_UMEM, .convention = RETURNS_FROM_KERNEL,
   .arguments = { OBJECT("mem", MEMORY, 0), LENGTH, OFFSET }, .source = "!${mem.map}($pages)",
   .run = map_pages);
