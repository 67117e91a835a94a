/* The *arena* is the fake address space of memory.h: its zones, and its page table. */
#ifndef MOCK_MEMORY_ARENA_H
#define MOCK_MEMORY_ARENA_H

#include "mock/memory/large.h"
#include "mock/memory/memory.h"

#define ZONE_PAGES 16384UL
#define ZONE_BYTES (ZONE_PAGES * PAGE_BYTES)
#define FIRST_LARGE_PAGE (ZONE_LARGE * ZONE_PAGES)
#define ARENA_PAGES (FIRST_LARGE_PAGE + LARGE_BYTES / PAGE_BYTES)
#define HUGE_PAGES (HUGE_PAGE_BYTES / PAGE_BYTES)

enum zone {
	ZONE_ANONYMOUS, /* its addresses are used once in a program, unless MAP_FIXED asks again */
	ZONE_HEAP,
	ZONE_BUFFERS, /* a buffer's first mapping is the place where it lies, which costs nothing */
	ZONE_ALIASES, /* further ones are real mappings of the same pages */
	ZONE_LARGE,   /* far longer than the others; its addresses are used once, too */
	ZONE_COUNT
};

enum page_flags {
	PAGE_RESERVED = 1 << 0,
	PAGE_MAPPED = 1 << 1,
	PAGE_WRITABLE = 1 << 2,
	PAGE_DONTFORK = 1 << 3,
	PAGE_HUGE = 1 << 4,
	PAGE_SPECIAL = 1 << 5,
	PAGE_POOLED = 1 << 6, /* unmapping it returns it to the pool of huge pages */
};

struct mapping {
	size_t pages;	       /* still mapped */
	struct buffer *buffer; /* NULL for anonymous memory, as is @file */
	struct file *file;
	char *view; /* of its first page, if it is large */
	size_t first_page;
};

extern struct arena {
	char *base;
	char *kernel_view; /* of ZONE_BUFFERS */
	uint8_t pages[ARENA_PAGES + 1];
	struct mapping *mappings[ARENA_PAGES];
} arena;

static inline char *address_of(size_t page)
{
	return arena.base + page * PAGE_BYTES;
}

/* ARENA_PAGES or more for an address outside the arena. */
static inline size_t page_of(uint64_t address)
{
	return (address - (uintptr_t)arena.base) / PAGE_BYTES;
}

static inline size_t pages_in(size_t size)
{
	return align_up(size, PAGE_BYTES) / PAGE_BYTES;
}

const char *arena_smaps(void);

/* No page from this one on has been mapped. */
size_t arena_end(void);
/* These give the first page of a range that has a free one on either side; 0 if there is none. */
size_t arena_reserve(enum zone zone, size_t size, size_t alignment);
size_t arena_reserve_large(size_t size, size_t alignment);
/* Maps reserved pages, and returns their address. */
void *arena_populate(size_t first, size_t size, unsigned int flags);

#endif
