/* What must come of a registration, whichever call makes it. */
#include "fuzz/executor/store.h"
#include "fuzz/ops/memory.h"

#define WRITING_ACCESS                                                                 \
	(IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_ATOMIC | \
	 IBV_ACCESS_MW_BIND)
#define DEFINED_ACCESS (0x3ff | IBV_ACCESS_OPTIONAL_RANGE)

const struct constant access_flags[] = {
	{ "LOCAL_WRITE", IBV_ACCESS_LOCAL_WRITE },
	{ "REMOTE_WRITE", IBV_ACCESS_REMOTE_WRITE },
	{ "REMOTE_READ", IBV_ACCESS_REMOTE_READ },
	{ "REMOTE_ATOMIC", IBV_ACCESS_REMOTE_ATOMIC },
	{ "MW_BIND", IBV_ACCESS_MW_BIND },
	{ "ZERO_BASED", IBV_ACCESS_ZERO_BASED },
	{ "ON_DEMAND", IBV_ACCESS_ON_DEMAND },
	{ "HUGETLB", IBV_ACCESS_HUGETLB },
	{ "FLUSH_GLOBAL", 1 << 8 },
	{ "FLUSH_PERSISTENT", 1 << 9 },
	{ "RELAXED_ORDERING", IBV_ACCESS_RELAXED_ORDERING },
	{},
};

struct span span_of(struct step *step, struct object *of)
{
	struct span span = { .of = of, .offset = of ? number(step, "offset") : 0 };
	uint64_t size = of ? of->resource->length : UINT64_MAX;
	uintptr_t start = (of ? (uintptr_t)of->resource->address : 0) + span.offset;

	span.length = number_or(step, "length", size - MIN(span.offset, size));
	span.address = to_pointer(start);
	span.fits = of && range_fits(span.offset, span.length, size);
	if (of && of->resource->address)
		BIND("address", "%s%s%s", c_variable(of), span.offset ? " + " : "",
		     span.offset ? c_number(span.offset) : "");
	else
		BIND("address", "%s%s", span.offset ? "(void *)" : "",
		     span.offset ? c_number(span.offset) : "NULL");
	if (start + span.length < start)
		step->facts |= FACT(OVERFLOW);
	return span;
}

void expect_access(struct step *step, unsigned int access)
{
	invalid_if(step,
		   access & (IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_ATOMIC) &&
			   !(access & IBV_ACCESS_LOCAL_WRITE),
		   "remote writing needs LOCAL_WRITE");
	invalid_if(step, access & ~DEFINED_ACCESS, "an access flag is unknown");
	unsure_if(step, access & ~(BASIC_ACCESS | IBV_ACCESS_MW_BIND | IBV_ACCESS_ON_DEMAND |
				   IBV_ACCESS_OPTIONAL_RANGE));
	/* A device with no atomics may refuse the right to them. */
	unsure_if(step, access & IBV_ACCESS_REMOTE_ATOMIC &&
				!(current->provider->sure.opcodes & OPCODE(ATOMIC_FETCH_AND_ADD)));
}

static bool has_hole(const struct span *span)
{
	const struct region *region = region_at((uintptr_t)span->of->resource->address);
	uint64_t start = (uintptr_t)span->address - region->start;

	for (uint64_t page = start / PAGE_BYTES; page * PAGE_BYTES < start + span->length; page++)
		if (region->pages[page].unmapped)
			return true;
	return false;
}

/* A mapping is followed by one unmapped page. Whatever lies past that is somebody else's. */
static bool skip_if_foreign(struct step *step, const struct span *span, bool touches)
{
	uint64_t size = span->of->resource->length;

	if (skip_if(step, span->offset > size, "the offset lies outside the memory"))
		return true;
	if (span->fits || step->facts & FACT(OVERFLOW))
		return false;
	if (skip_if(step, span->of->kind != KIND_MEMORY || span->of->facts & FACT(HEAP),
		    "the range runs into the heap's other blocks"))
		return true;
	return skip_if(step, touches && !range_fits(span->offset, span->length, size + PAGE_BYTES),
		       "the range runs into other mappings, which fork tracking would touch");
}

bool expect_pinning(struct step *step, const struct span *span, unsigned int access)
{
	if (span->of && skip_if_foreign(step, span, step->facts & FACT(FORK_TRACKING)))
		return false;
	unsure_if(step, !span->length);
	if (!span->length)
		return true;
	if (!span->of || !span->fits || has_hole(span))
		step->facts |= FACT(HOLE);
	invalid_if(step, step->facts & FACT(HOLE), "part of the range is not mapped");
	invalid_if(step, span->of && span->of->facts & FACT(READ_ONLY) && access & WRITING_ACCESS,
		   "the memory is read-only");
	return true;
}

bool expect_on_demand(struct step *step, const struct span *span)
{
	bool implicit = !span->of && span->length == UINT64_MAX;

	step->facts |= FACT(ON_DEMAND);
	if (implicit)
		unsure_if(step,
			  !device_has(CAP(IMPLICIT_ODP)) || setting(SETTING_ODP) != ODP_IMPLICIT);
	else
		unsure_if(step, !span->fits || !span->length);
	return !span->of || !skip_if_foreign(step, span, false);
}

void expect_dmabuf(struct step *step, const struct span *span)
{
	step->facts |= FACT(DMABUF);
	invalid_if(step, !span->fits,
		   span->of ? "the range lies outside the dma-buf" : "the descriptor is -1");
	/* Device memory is revoked when it is freed, and cannot be pinned. */
	unsure_if(step, !span->length || step->facts & FACT(DEVICE_MEMORY));
	unsure_if(step, span->of && store_of(span->of->resource)->unpinnable);
}
