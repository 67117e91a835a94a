/* Telling the server that pinned memory has been given back. */
#include "exec/client/gate.h"

#define PAGES_AT_ONCE 256

atomic_bool release_is_watched;

void release_tell(enum release how, struct range range, uint64_t count)
{
	if (pins_any() && pins_first_in(range).length && gate_is_open())
		link_call(CALL(RELEASE, .values = { how, range.start, range.length, count,
						    release_is_watched }));
}

/* Pinning has made each page resident, so one that no longer is has been dropped. */
static void check_pages(uintptr_t start, size_t pages, uint64_t count, struct range *lost)
{
	unsigned char resident[PAGES_AT_ONCE] = {};

	/* It refuses a range that has a hole. */
	if (RAW(mincore, start, pages * PAGE_BYTES, resident))
		for (size_t i = 0; i < pages; i++)
			RAW(mincore, start + i * PAGE_BYTES, PAGE_BYTES, &resident[i]);
	for (size_t i = 0; i < pages; i++, start += PAGE_BYTES) {
		if (resident[i] & 1)
			continue;
		if (lost->start + lost->length != start) {
			release_tell(RELEASE_DROP, *lost, count);
			*lost = (struct range){ start };
		}
		lost->length += PAGE_BYTES;
	}
}

void release_check(struct range range, uint64_t count)
{
	uintptr_t end = align_up(range.start + range.length, PAGE_BYTES);
	struct range lost = {};

	for (uintptr_t at = align_down(range.start, PAGE_BYTES); at < end && pins_any();) {
		struct range pinned = pins_first_in((struct range){ at, end - at });
		size_t pages;

		if (!pinned.length)
			break;
		at = align_down(pinned.start, PAGE_BYTES);
		pages = MIN((align_up(pinned.start + pinned.length, PAGE_BYTES) - at) / PAGE_BYTES,
			    PAGES_AT_ONCE);
		check_pages(at, pages, count, &lost);
		at += pages * PAGE_BYTES;
	}
	release_tell(RELEASE_DROP, lost, count);
}
