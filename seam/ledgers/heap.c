/*
 * The library's heap.
 *
 * Small blocks come from malloc(), where ASan watches them. Page-aligned and large ones come from
 * the backend: their addresses decide what the fork range tree does, so they must be the same in
 * every run.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/sanitizer.h"
#include "seam/frame.h"
#include "seam/ledgers/ledgers.h"
#include "seam/libc/libc.h"
#include "seam/state/library.h"
#include "seam/state/pool.h"

#define LARGE_BYTES (32 << 10)
#define BUCKETS 4096
#define UNINITIALISED 0xbe

struct allocation {
	char *pointer;
	size_t size;
	bool live;
	bool for_callback;
	bool reached;
	bool of_snapshot;
	struct region *region;
	struct allocation *next, *next_in_bucket;
	struct origin made, released;
};

static struct allocation *buckets[BUCKETS];
static PROGRAM_STATE struct allocation *newest;
static PROGRAM_STATE struct snapshot *owner; /* of new blocks */

static struct allocation **bucket_of(const void *pointer)
{
	return &buckets[((uintptr_t)pointer * 0x9e3779b97f4a7c15ULL >> 40) % BUCKETS];
}

static struct allocation *find(const void *pointer)
{
	struct allocation *allocation = *bucket_of(pointer);

	while (allocation && allocation->pointer != pointer)
		allocation = allocation->next_in_bucket;
	return allocation;
}

static void *obtain(size_t size, size_t alignment, bool paged)
{
	void *pointer;

	if (paged)
		return seam.backend->allocate_pages(size, MAX(alignment, PAGE_BYTES),
						    allocates_for_caller());
	if (alignment <= 16)
		return malloc(size);
	return posix_memalign(&pointer, alignment, size) ? NULL : pointer;
}

void *seam_allocate(size_t size, size_t alignment, unsigned int flags)
{
	bool paged =
		alignment >= PAGE_BYTES || size >= LARGE_BYTES || flags & ALLOCATE_FOR_CALLBACK;
	struct allocation *allocation;
	void *pointer;

	if (fault_point(FAULT_ALLOC, NULL))
		return NULL;
	pointer = obtain(size, alignment, paged);
	if (!pointer) {
		seam_note_refusal(FAULT_ALLOC, -ENOMEM);
		return NULL;
	}
	/*
	 * The caller's own memory is filled when it is used, and a large block is fresh from the
	 * system. The rest must not depend on the past.
	 */
	if (current->in_library && size <= MAX_TOUCHED_BYTES) {
		memset(pointer, flags & ALLOCATE_ZEROED ? 0 : UNINITIALISED, size);
		/* Whole pages are a device's ring, whose reserved bytes nobody has to write. */
		if (!(flags & ALLOCATE_ZEROED) && !paged)
			mark_uninitialised(pointer, size);
	}

	allocation = POOL_NEW(struct allocation);
	allocation->pointer = pointer;
	allocation->size = size;
	allocation->live = true;
	allocation->for_callback = flags & ALLOCATE_FOR_CALLBACK;
	origin_capture(&allocation->made);
	if (paged) {
		allocation->region = region_add(REGION_HEAP, pointer, size);
		allocation->region->unprotected = allocation->for_callback;
	} else if (owner) {
		allocation->of_snapshot = true;
		snapshot_own(owner, pointer);
	}
	allocation->next_in_bucket = *bucket_of(pointer);
	*bucket_of(pointer) = allocation;
	allocation->next = newest;
	newest = allocation;
	return pointer;
}

static void give_back(struct allocation *allocation)
{
	allocation->live = false;
	if (allocation->region) {
		seam.backend->free_pages(allocation->pointer, allocation->size);
	} else if (allocation->of_snapshot) {
		ASAN_POISON_MEMORY_REGION(allocation->pointer, allocation->size);
	} else {
		/* Its next user may be libc or json-c, whose writes MSan does not see. */
		mark_initialised(allocation->pointer, allocation->size);
		free(allocation->pointer);
	}
}

void seam_free(void *pointer, unsigned int flags)
{
	struct allocation *allocation;

	if (!pointer)
		return;
	allocation = find(pointer);
	if (!allocation) {
		if (region_at((uintptr_t)pointer) || flags & ALLOCATE_FOR_CALLBACK)
			finding_assert_fatal(FINDING(WRONG_FREE),
					     "%p is not the start of an allocation", pointer);
		/* From a constructor, or from inside libc. If from neither, ASan will say so. */
		free(pointer);
		return;
	}
	if (!allocation->live)
		finding_assert_fatal(FINDING(DOUBLE_FREE, .made = &allocation->made,
					     .released = &allocation->released),
				     "a block of %zu bytes is freed again", allocation->size);
	if (allocation->for_callback != !!(flags & ALLOCATE_FOR_CALLBACK))
		finding_assert_fatal(FINDING(WRONG_ALLOCATOR, .made = &allocation->made),
				     "a block of %zu bytes came from %s", allocation->size,
				     allocation->for_callback ? "the caller's allocator" : "libc");
	if (allocation->region)
		region_remove(allocation->region);
	else
		pages_check_small_release((struct range){ (uintptr_t)pointer, allocation->size },
					  &allocation->made);
	origin_capture(&allocation->released);
	give_back(allocation);
}

void *seam_reallocate(void *pointer, size_t size)
{
	const struct allocation *old = pointer ? find(pointer) : NULL;
	void *moved;

	if (pointer && !old)
		return realloc(pointer, size);
	moved = seam_allocate(size, 0, 0);
	if (!moved)
		return NULL;
	if (old && old->live)
		memcpy(moved, pointer, MIN(size, old->size));
	seam_free(pointer, 0);
	return moved;
}

void heap_lend_to(struct snapshot *snapshot)
{
	owner = snapshot;
}

void heap_save(struct snapshot *snapshot)
{
	for (const struct allocation *allocation = newest; allocation;
	     allocation = allocation->next) {
		snapshot_keep(snapshot, bucket_of(allocation->pointer), sizeof(void *));
		if (allocation->live && allocation->of_snapshot) {
			snapshot_keep(snapshot, allocation->pointer, allocation->size);
			snapshot_keep_poison(snapshot, allocation->pointer, allocation->size);
		}
	}
}

bool heap_explain(uintptr_t address, const struct origin **made, const struct origin **released)
{
	for (const struct allocation *block = newest; block; block = block->next) {
		if (block->of_snapshot && !block->live &&
		    address - (uintptr_t)block->pointer < align_up(block->size, 8)) {
			*made = &block->made;
			*released = &block->released;
			return true;
		}
	}
	return false;
}

/* The allocations that are still live at the end, for the search of what is reachable. */
struct survivors {
	struct allocation **all;
	size_t count, capacity;
	uintptr_t lowest, highest;
};

/* Marks what @range points to, as LeakSanitizer does: any word that looks like a pointer counts. */
UNCHECKED static void reach(const struct survivors *survivors, struct range range,
			    const struct allocation *except)
{
	const uintptr_t *word = to_pointer(align_up(range.start, sizeof(*word)));
	const uintptr_t *end = to_pointer(align_down(range.start + range.length, sizeof(*word)));

	/* Nothing but a buffer of the caller's data is so large. */
	if (range.length > MAX_TOUCHED_BYTES)
		return;
	for (; word < end; word++) {
		if (*word < survivors->lowest || *word > survivors->highest)
			continue;
		for (size_t i = 0; i < survivors->count; i++) {
			struct allocation *allocation = survivors->all[i];
			uintptr_t start = (uintptr_t)allocation->pointer;

			if (allocation->reached || allocation == except ||
			    *word - start >= MAX(allocation->size, 1))
				continue;
			allocation->reached = true;
			reach(survivors, (struct range){ start, allocation->size }, except);
		}
	}
}

void heap_check_leaks(void)
{
	struct survivors survivors = { .lowest = UINTPTR_MAX };

	for (struct allocation *allocation = newest; allocation; allocation = allocation->next) {
		if (!allocation->live || (allocation->region && allocation->region->of_caller))
			continue;
		survivors.all = pool_grow(survivors.all, &survivors.capacity, survivors.count,
					  sizeof(void *));
		survivors.all[survivors.count++] = allocation;
		survivors.lowest = MIN(survivors.lowest, (uintptr_t)allocation->pointer);
		survivors.highest =
			MAX(survivors.highest, (uintptr_t)allocation->pointer + allocation->size);
	}
	if (!survivors.count)
		return;
	for (unsigned int i = 0; library_data(i).length; i++)
		reach(&survivors, library_data(i), NULL);

	/* What only a leaked block points to is a consequence, and is not reported again. */
	for (size_t i = survivors.count; i--;) {
		const struct allocation *allocation = survivors.all[i];

		if (!allocation->reached)
			reach(&survivors,
			      (struct range){ (uintptr_t)allocation->pointer, allocation->size },
			      allocation);
	}
	for (size_t i = survivors.count; i--;) {
		const struct allocation *allocation = survivors.all[i];

		if (!allocation->reached)
			finding_assert(LEAK(HEAP, &allocation->made), "%zu bytes are never freed",
				       allocation->size);
	}
}

void heap_reset(void)
{
	for (; newest; newest = newest->next) {
		*bucket_of(newest->pointer) = NULL;
		if (newest->live)
			give_back(newest);
	}
}
