#include "fuzz/executor/store.h"

#include <string.h>

#include "seam/seam.h"
#include "seam/state/pool.h"

#define PERIOD 251

struct store_page {
	uint8_t *bytes;
	int replaced_in; /* the call, counted from 1 */
};

#define for_each_piece(at, piece, store, offset, length)                                   \
	for (uint64_t(at) = (offset),                                                      \
	    end_ = (at) < (store)->size ? (at) + MIN(length, (store)->size - (at)) : (at), \
	    (piece);                                                                       \
	     ((piece) = MIN(end_ - (at), PAGE_BYTES - (at) % PAGE_BYTES)); (at) += (piece))

struct store *store_of(struct resource *resource)
{
	if (!resource->store) {
		resource->store = POOL_NEW(struct store);
		resource->store->size = resource->length;
		resource->store->owner = resource;
	}
	return resource->store;
}

void pattern_fill(uint8_t *bytes, size_t length, unsigned int turn)
{
	static uint8_t ramp[2 * PERIOD];
	size_t shift = 17UL * current->index + 5UL * turn;

	for (size_t i = 0; !ramp[ARRAY_SIZE(ramp) - 1]; i++)
		ramp[i] = 1 + i % PERIOD;
	for (size_t done = 0; done < length; done += PERIOD)
		memcpy(bytes + done, &ramp[shift++ % PERIOD], MIN(length - done, PERIOD));
}

static struct store_page *page_at(struct store *store, uint64_t at)
{
	if (!store->pages)
		store->pages =
			pool_allocate((store->size / PAGE_BYTES + 1) * sizeof(*store->pages));
	return &store->pages[at / PAGE_BYTES];
}

static const uint8_t *known_at(const struct store *store, uint64_t at)
{
	const uint8_t *bytes =
		store->pages && !store->untracked ? store->pages[at / PAGE_BYTES].bytes : NULL;

	return bytes ? bytes + at % PAGE_BYTES : NULL;
}

void store_record(struct store *store, uint64_t offset, const uint8_t *bytes, uint64_t length)
{
	for_each_piece(at, piece, store, offset, length) {
		struct store_page *page = page_at(store, at);

		if (bytes && !page->bytes)
			page->bytes = pool_allocate(PAGE_BYTES);
		if (bytes)
			memcpy(page->bytes + at % PAGE_BYTES, bytes + (at - offset), piece);
		else if (page->bytes)
			memset(page->bytes + at % PAGE_BYTES, 0, piece);
	}
}

void store_recall(const struct store *store, uint64_t offset, uint8_t *bytes, uint64_t length)
{
	memset(bytes, 0, length);
	for_each_piece(at, piece, store, offset, length)
		if (known_at(store, at))
			memcpy(bytes + (at - offset), known_at(store, at), piece);
}

static PROGRAM_STATE bool forgotten;

void stores_forget(void)
{
	forgotten = true;
}

bool store_agrees(const struct store *store, uint64_t offset, const uint8_t *bytes, uint64_t length)
{
	for_each_piece(at, piece, store, offset, forgotten ? 0 : length) {
		const uint8_t *known = known_at(store, at);

		for (size_t i = 0; known && i < piece; i++)
			if (known[i] && known[i] != bytes[at - offset + i])
				return false;
	}
	return true;
}

void store_replace(struct store *store, uint64_t offset, uint64_t length)
{
	for_each_piece(at, piece, store, offset, length)
		*page_at(store, at) = (struct store_page){ .replaced_in = current->index + 1 };
}

bool store_replaced_since(const struct store *store, uint64_t offset, uint64_t length, int call)
{
	for_each_piece(at, piece, store, offset, store->pages ? length : 0)
		if (store->pages[at / PAGE_BYTES].replaced_in > call + 1)
			return true;
	return false;
}

uint8_t *store_view(const struct store *store, uint64_t offset, uint64_t length, bool writing)
{
	const struct resource *owner = store->owner;
	const struct region *region;

	if (!owner->address || owner->destroyed || !range_fits(offset, length, store->size))
		return NULL;
	if (writing && owner->original && owner->original->facts & FACT(READ_ONLY))
		return NULL;
	region = region_at((uintptr_t)owner->address);
	for_each_piece(at, piece, store, offset, length)
		if (region->pages[((uintptr_t)owner->address + at - region->start) / PAGE_BYTES]
			    .unmapped)
			return NULL;
	return (uint8_t *)owner->address + offset;
}
