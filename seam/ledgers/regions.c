/* The ledger of page-aligned memory. */
#include <string.h>

#include "base/sanitizer.h"
#include "seam/frame.h"
#include "seam/ledgers/ledgers.h"
#include "seam/state/pool.h"

static PROGRAM_STATE struct region **live; /* sorted by address */
static PROGRAM_STATE size_t count, capacity;
static PROGRAM_STATE struct region *released;

/* TSan cannot be told to forget the fake address space, so pages are handed on like a lock. */
static void hand_on(const struct region *region, void (*order)(const void *token))
{
	static uint64_t tokens[251];
	size_t pages = WITH_TSAN ? MIN(region->length / PAGE_BYTES, ARRAY_SIZE(tokens)) : 0;

	while (pages--)
		order(&tokens[(region->start / PAGE_BYTES + pages) % ARRAY_SIZE(tokens)]);
}

static size_t position_after(uintptr_t address)
{
	size_t low = 0, high = count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (live[middle]->start + live[middle]->length <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct region *region_after(uintptr_t address)
{
	size_t position = position_after(address);

	return position < count ? live[position] : NULL;
}

struct region *region_at(uintptr_t address)
{
	struct region *region = region_after(address);

	return region && region->start <= address ? region : NULL;
}

const struct region *region_released_at(uintptr_t address)
{
	const struct region *region = released;

	while (region && address - region->start >= region->length)
		region = region->next_released;
	return region;
}

struct region *region_add(enum region_kind kind, const void *start, size_t length)
{
	size_t pages = MAX(align_up(length, PAGE_BYTES) / PAGE_BYTES, 1);
	struct region *region = pool_allocate(sizeof(*region) + pages * sizeof(region->pages[0]));
	size_t position = position_after((uintptr_t)start);

	region->kind = kind;
	region->start = (uintptr_t)start;
	region->length = pages * PAGE_BYTES;
	region->of_caller = !current->in_library;
	current->new_pages += pages;
	origin_capture(&region->made);
	hand_on(region, order_acquire);

	live = pool_grow(live, &capacity, count, sizeof(void *));
	memmove(&live[position + 1], &live[position], (count - position) * sizeof(void *));
	live[position] = region;
	count++;
	return region;
}

void region_remove(struct region *region)
{
	size_t position = position_after(region->start);

	if (!region->of_caller)
		pages_check_release(region);
	count--;
	memmove(&live[position], &live[position + 1], (count - position) * sizeof(void *));
	region->dirty = false;
	origin_capture(&region->released);
	hand_on(region, order_release);
	region->next_released = released;
	released = region;
}

void regions_check_leaks(void)
{
	for (size_t i = 0; i < count; i++)
		if (live[i]->kind != REGION_HEAP && !live[i]->of_caller)
			finding_assert(LEAK(MAPPING, &live[i]->made),
				       "%zu bytes are never unmapped", live[i]->length);
}
