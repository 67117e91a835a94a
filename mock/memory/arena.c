#include "mock/memory/arena.h"

#include <err.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "base/sanitizer.h"

#define MAX_SAVED_PAGES 256

struct arena arena;
static PROGRAM_STATE struct {
	size_t next; /* where the search for room starts */
	size_t used; /* pages past this one are untouched */
} zones[ZONE_COUNT];

size_t arena_end(void)
{
	return FIRST_LARGE_PAGE + zones[ZONE_LARGE].used;
}

static void *must_map(void *address, size_t length, int protection, int flags)
{
	address = mmap(address, length, protection, flags | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (address == MAP_FAILED)
		err(3, "cannot map the fake address space");
	return address;
}

void memory_begin(void)
{
	if (arena.base)
		return;
	arena.base = must_map(NULL, ARENA_PAGES * PAGE_BYTES + ZONE_BYTES, PROT_NONE, MAP_PRIVATE);
	arena.base = to_pointer(align_up((uintptr_t)arena.base, ZONE_BYTES));
	must_map(arena.base, ZONE_LARGE * ZONE_BYTES, PROT_READ | PROT_WRITE,
		 MAP_PRIVATE | MAP_FIXED);
	arena.kernel_view = must_map(NULL, ZONE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED);
	if (large_show(arena.kernel_view, ZONE_BYTES, arena.base + ZONE_BUFFERS * ZONE_BYTES))
		err(3, "cannot map the fake kernel's memory");
}

static bool find_room(enum zone zone, size_t from, size_t count, size_t alignment, size_t *result)
{
	const uint8_t *table = &arena.pages[zone * ZONE_PAGES];
	size_t start = align_up(from, alignment);

	/* One page before and one after stay free. */
	for (size_t at = start - 1; start + count < ZONE_PAGES; at++) {
		if (table[at] & PAGE_RESERVED) {
			start = align_up(at + 2, alignment);
		} else if (at == start + count) {
			*result = start;
			return true;
		}
	}
	return false;
}

/* Next fit, so that freed addresses stay unused for as long as possible. */
size_t arena_reserve(enum zone zone, size_t size, size_t alignment)
{
	size_t count = MAX(pages_in(size), 1), start;

	if (size > MAX_TOUCHED_BYTES || alignment > MAX_TOUCHED_BYTES)
		return 0;
	alignment /= PAGE_BYTES;
	if (!find_room(zone, zones[zone].next + 1, count, alignment, &start) &&
	    !find_room(zone, 1, count, alignment, &start))
		return 0;
	zones[zone].next = start + count;
	zones[zone].used = MAX(zones[zone].used, start + count);
	start += zone * ZONE_PAGES;
	memset(&arena.pages[start], PAGE_RESERVED, count);
	ASAN_POISON_MEMORY_REGION(address_of(start - 1), PAGE_BYTES);
	ASAN_POISON_MEMORY_REGION(address_of(start + count - 1), 2 * PAGE_BYTES);
	return start;
}

size_t arena_reserve_large(size_t size, size_t alignment)
{
	size_t start = align_up(zones[ZONE_LARGE].used + 2, alignment / PAGE_BYTES);

	if (size > LARGE_BYTES || alignment > LARGE_BYTES ||
	    !range_fits(start, pages_in(size) + 1, LARGE_BYTES / PAGE_BYTES))
		return 0;
	zones[ZONE_LARGE].used = start + MAX(pages_in(size), 1);
	return FIRST_LARGE_PAGE + start;
}

void *arena_populate(size_t first, size_t size, unsigned int flags)
{
	memset(&arena.pages[first], PAGE_RESERVED | PAGE_MAPPED | flags, MAX(pages_in(size), 1));
	if (first < FIRST_LARGE_PAGE) {
		ASAN_UNPOISON_MEMORY_REGION(address_of(first), size);
		mark_initialised(address_of(first), size);
	}
	return address_of(first);
}

/* The libraries read only the ranges and their page sizes, so small pages are left out. */
const char *arena_smaps(void)
{
	size_t capacity = 0, used = 0;
	char *text = pool_grow(NULL, &capacity, 0, 1);

	for (enum zone zone = ZONE_ANONYMOUS; zone < ZONE_COUNT; zone++) {
		for (size_t at = 0; at < zones[zone].used; at += HUGE_PAGES) {
			uintptr_t start = (uintptr_t)address_of(zone * ZONE_PAGES + at);

			if (!(arena.pages[zone * ZONE_PAGES + at] & PAGE_HUGE))
				continue;
			text = pool_grow(text, &capacity, used + 128, 1);
			used += snprintf(
				text + used, capacity - used,
				"%lx-%lx rw-p 00000000 00:0f 1 /anon_hugepage\nKernelPageSize:     2048 kB\n",
				start, start + HUGE_PAGE_BYTES);
		}
	}
	return text;
}

bool memory_save(struct snapshot *snapshot)
{
	size_t total = 0;

	for (enum zone zone = 0; zone < ZONE_COUNT; zone++)
		total += zones[zone].used;
	/* These two hold real mappings, which a later program may replace. */
	if (zones[ZONE_ALIASES].used || zones[ZONE_LARGE].used || large_in_use() ||
	    total > MAX_SAVED_PAGES)
		return false;
	for (enum zone zone = 0; zone < ZONE_COUNT; zone++) {
		size_t first = zone * ZONE_PAGES, used = zones[zone].used;

		if (!used)
			continue;
		snapshot_keep(snapshot, &arena.pages[first], used);
		snapshot_keep(snapshot, &arena.mappings[first], used * sizeof(void *));
		snapshot_keep_poison(snapshot, address_of(first), (used + 1) * PAGE_BYTES);
		for (size_t page = first, end; page < first + used; page = end + 1) {
			for (end = page; arena.pages[end] & PAGE_RESERVED;)
				end++;
			snapshot_keep(snapshot, address_of(page), (end - page) * PAGE_BYTES);
		}
	}
	return true;
}

static void reset_large_zone(size_t used)
{
	memset(&arena.pages[FIRST_LARGE_PAGE], 0, used);
	memset(&arena.mappings[FIRST_LARGE_PAGE], 0, used * sizeof(void *));
	large_hide(address_of(FIRST_LARGE_PAGE), used * PAGE_BYTES);
}

void memory_reset(void)
{
	if (zones[ZONE_LARGE].used)
		reset_large_zone(zones[ZONE_LARGE].used);
	large_reset();
	for (enum zone zone = 0; zone < ZONE_LARGE; zone++) {
		size_t first = zone * ZONE_PAGES;

		for (size_t page = first; page < first + zones[zone].used; page++) {
			if (arena.pages[page] & PAGE_MAPPED)
				ASAN_POISON_MEMORY_REGION(address_of(page), PAGE_BYTES);
			arena.pages[page] = 0;
			arena.mappings[page] = NULL;
		}
	}
}
