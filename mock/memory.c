#include "mock/memory.h"

#include <err.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "abi/sanitizer.h"
#include "mock/file.h"
#include "mock/large.h"
#include "mock/pin.h"

#define ZONE_PAGES 16384UL
#define ZONE_BYTES (ZONE_PAGES * PAGE_BYTES)
#define FIRST_LARGE_PAGE (ZONE_LARGE * ZONE_PAGES)
#define ARENA_PAGES (FIRST_LARGE_PAGE + LARGE_BYTES / PAGE_BYTES)
#define MAX_SAVED_PAGES 256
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

static char *arena;
static char *kernel_view; /* of ZONE_BUFFERS */
static uint8_t pages[ARENA_PAGES + 1];
static struct mapping *mappings[ARENA_PAGES];
static PROGRAM_STATE struct {
	size_t next; /* where the search for room starts */
	size_t used; /* pages past this one are untouched */
} zones[ZONE_COUNT];
static PROGRAM_STATE long huge_pages_taken;

static char *address_of(size_t page)
{
	return arena + page * PAGE_BYTES;
}

/* ARENA_PAGES or more for an address outside the arena. */
static size_t page_of(uint64_t address)
{
	return (address - (uintptr_t)arena) / PAGE_BYTES;
}

static size_t pages_in(size_t size)
{
	return align_up(size, PAGE_BYTES) / PAGE_BYTES;
}

/* No page from this one on has been mapped. */
static size_t end_page(void)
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
	if (arena)
		return;
	arena = must_map(NULL, ARENA_PAGES * PAGE_BYTES + ZONE_BYTES, PROT_NONE, MAP_PRIVATE);
	arena = to_pointer(align_up((uintptr_t)arena, ZONE_BYTES));
	must_map(arena, ZONE_LARGE * ZONE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED);
	kernel_view = must_map(NULL, ZONE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED);
	if (large_show(kernel_view, ZONE_BYTES, arena + ZONE_BUFFERS * ZONE_BYTES))
		err(3, "cannot map the fake kernel's memory");
}

static bool find_room(enum zone zone, size_t from, size_t count, size_t alignment, size_t *result)
{
	const uint8_t *table = &pages[zone * ZONE_PAGES];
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

/* Next fit, so that freed addresses stay unused for as long as possible. Returns 0 if full. */
static size_t reserve(enum zone zone, size_t size, size_t alignment)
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
	memset(&pages[start], PAGE_RESERVED, count);
	ASAN_POISON_MEMORY_REGION(address_of(start - 1), PAGE_BYTES);
	ASAN_POISON_MEMORY_REGION(address_of(start + count - 1), 2 * PAGE_BYTES);
	return start;
}

/* Returns 0 if full. A page stays free on either side. */
static size_t reserve_large(size_t size, size_t alignment)
{
	size_t start = align_up(zones[ZONE_LARGE].used + 2, alignment / PAGE_BYTES);

	if (size > LARGE_BYTES || alignment > LARGE_BYTES ||
	    !range_fits(start, pages_in(size) + 1, LARGE_BYTES / PAGE_BYTES))
		return 0;
	zones[ZONE_LARGE].used = start + MAX(pages_in(size), 1);
	return FIRST_LARGE_PAGE + start;
}

static void *populate(size_t first, size_t size, unsigned int flags)
{
	memset(&pages[first], PAGE_RESERVED | PAGE_MAPPED | flags, MAX(pages_in(size), 1));
	if (first < FIRST_LARGE_PAGE) {
		ASAN_UNPOISON_MEMORY_REGION(address_of(first), size);
		mark_initialised(address_of(first), size);
	}
	return address_of(first);
}

static struct mapping *add_mapping(size_t first, size_t count, char *view)
{
	struct mapping *mapping = POOL_NEW(struct mapping);

	*mapping = (struct mapping){ count, .view = view, .first_page = first };
	for (size_t i = 0; i < count; i++)
		mappings[first + i] = mapping;
	return mapping;
}

/* Puts new pages at @first, if that is in the large zone. Returns it, or 0 if there are none. */
static size_t back_if_large(size_t first, size_t size)
{
	size_t count = MAX(pages_in(size), 1);
	char *view;

	if (first < FIRST_LARGE_PAGE)
		return first;
	view = large_allocate(count * PAGE_BYTES);
	if (!view || large_show(view, count * PAGE_BYTES, address_of(first)))
		return 0;
	add_mapping(first, count, view);
	return first;
}

/* The first page of new memory, in @zone if it fits there; 0 if there is no room. */
static size_t allocate(enum zone zone, size_t size, size_t alignment, bool untouched)
{
	size_t first = reserve(zone, size, alignment);

	if (!first && untouched)
		first = back_if_large(reserve_large(size, alignment), size);
	return first ?: (size_t)too_large(0);
}

static struct buffer *new_buffer(uint64_t size, bool untouched)
{
	size_t first = reserve(ZONE_BUFFERS, size, PAGE_BYTES);
	struct buffer made = { 1, MAX(align_up(size, PAGE_BYTES), PAGE_BYTES), .large = !first };

	if (first)
		made.data = memset(kernel_view + (first - ZONE_BUFFERS * ZONE_PAGES) * PAGE_BYTES,
				   0, made.size);
	else if (untouched && size <= LARGE_BYTES)
		made.data = large_allocate(made.size);
	if (made.data)
		return memcpy(POOL_NEW(struct buffer), &made, sizeof(made));
	too_large(0);
	return NULL;
}

struct buffer *buffer_new(uint64_t size)
{
	return new_buffer(size, false);
}

struct buffer *buffer_new_untouched(uint64_t size)
{
	return new_buffer(size, true);
}

static size_t home_page(const struct buffer *buffer)
{
	return ZONE_BUFFERS * ZONE_PAGES + (buffer->data - kernel_view) / PAGE_BYTES;
}

void buffer_put(struct buffer *buffer)
{
	if (buffer && !--buffer->references && !buffer->large)
		memset(&pages[home_page(buffer)], 0, pages_in(buffer->size));
}

static bool any_page_has(size_t first, size_t count, unsigned int flag)
{
	while (count--)
		if (pages[first++] & flag)
			return true;
	return false;
}

/* The first page of a new mapping of part of a buffer; 0 if there is no room. */
static size_t place_buffer(const struct map_request *request)
{
	const struct buffer *buffer = request->buffer;
	size_t first = buffer->large ? 0 : home_page(buffer) + request->buffer_offset / PAGE_BYTES;

	if (first && !any_page_has(first, pages_in(request->length), PAGE_MAPPED))
		return first;
	first = buffer->large ? reserve_large(request->length, PAGE_BYTES) :
				reserve(ZONE_ALIASES, request->length, PAGE_BYTES);
	return first && !large_show(buffer->data + request->buffer_offset, request->length,
				    address_of(first)) ?
		       first :
		       0;
}

int memory_map_buffer(void **address, const struct map_request *request, struct file *file)
{
	struct mapping *mapping;
	size_t first;

	if (!range_fits(request->buffer_offset, request->length, request->buffer->size))
		return -EINVAL;
	first = place_buffer(request);
	if (!first)
		return too_large(-ENOMEM);
	mapping = add_mapping(first, pages_in(request->length),
			      request->buffer->data + request->buffer_offset);
	mapping->buffer = buffer_get(request->buffer);
	mapping->file = file_get(file);
	*address = populate(first, request->length,
			    (request->writable ? PAGE_WRITABLE : 0) |
				    (request->special ? PAGE_SPECIAL : 0));
	return 0;
}

int memory_reserve_huge(long count)
{
	if (huge_pages_taken + count > (long)configured(SETTING_HUGE_PAGES))
		return past_limit(SETTING_HUGE_PAGES, -ENOMEM);
	huge_pages_taken += count;
	return 0;
}

int memory_map_segment(void **address, size_t length, bool huge)
{
	size_t first = allocate(ZONE_HEAP, length, huge ? HUGE_PAGE_BYTES : PAGE_BYTES, false);

	if (!first)
		return -ENOMEM;
	*address =
		memset(populate(first, length, PAGE_WRITABLE | (huge ? PAGE_HUGE : 0)), 0, length);
	return 0;
}

static bool is_in_callers_zone(size_t first, size_t count)
{
	return range_fits(first, count, ZONE_PAGES) ||
	       (first >= FIRST_LARGE_PAGE && range_fits(first, count, end_page()));
}

int memory_map_anonymous(void **address, size_t length, bool writable, int flags)
{
	unsigned int page_flags = writable ? PAGE_WRITABLE : 0;
	bool huge = flags & MAP_HUGETLB;
	long huge_pages = 0;
	size_t first;

	if (length > LARGE_BYTES)
		return too_large(-ENOMEM);
	if (huge) {
		length = align_up(length, HUGE_PAGE_BYTES);
		huge_pages = (long)(length / HUGE_PAGE_BYTES);
		page_flags |= PAGE_HUGE | PAGE_POOLED;
	}
	if (flags & MAP_FIXED) {
		if (!is_in_callers_zone(page_of((uintptr_t)*address), pages_in(length)))
			return unmodelled(-EINVAL, "a fixed mapping outside the caller's memory");
		if (memory_unmap(*address, length))
			return -EINVAL;
	}
	if (memory_reserve_huge(huge_pages))
		return -ENOMEM;
	first = flags & MAP_FIXED ?
			back_if_large(page_of((uintptr_t)*address), length) :
			allocate(ZONE_ANONYMOUS, length, huge ? HUGE_PAGE_BYTES : PAGE_BYTES,
				 flags & MAP_UNFILLED);
	if (!first) {
		memory_reserve_huge(-huge_pages);
		return too_large(-ENOMEM);
	}
	*address = populate(first, length, page_flags);
	if (!(flags & MAP_UNFILLED))
		memset(*address, 0, length);
	return 0;
}

static bool splits_huge_page(size_t boundary)
{
	return boundary < ARENA_PAGES && pages[boundary] & PAGE_HUGE && boundary % HUGE_PAGES;
}

static void unmap_page(size_t page)
{
	struct mapping *mapping = mappings[page];
	enum zone zone = page / ZONE_PAGES;

	if (pages[page] & PAGE_POOLED && page % HUGE_PAGES == 0)
		memory_reserve_huge(-1);
	pages[page] &= zone == ZONE_ANONYMOUS || zone == ZONE_BUFFERS ? PAGE_RESERVED : 0;
	mappings[page] = NULL;
	if (mapping && mapping->buffer && !--mapping->pages) {
		buffer_put(mapping->buffer);
		file_put(mapping->file);
	}
}

int memory_unmap(void *address, size_t length)
{
	size_t first = page_of((uintptr_t)address), count = pages_in(length);

	if ((uintptr_t)address % PAGE_BYTES || !count)
		return -EINVAL;
	if (!range_fits(first, count, end_page()))
		return unmodelled(-EINVAL, "munmap outside the fake address space");
	if (splits_huge_page(first) || splits_huge_page(first + count))
		return -EINVAL;
	pins_keep_pages((uintptr_t)address, count * PAGE_BYTES);
	for (size_t page = first; page < first + count; page++)
		unmap_page(page);
	if (first < FIRST_LARGE_PAGE)
		ASAN_POISON_MEMORY_REGION(address, count * PAGE_BYTES);
	else
		large_hide(address, count * PAGE_BYTES);
	return 0;
}

void *memory_allocate_heap(size_t size, size_t alignment, bool untouched)
{
	size_t first = allocate(ZONE_HEAP, size, alignment, untouched);

	return first ? populate(first, size, PAGE_WRITABLE) : NULL;
}

void memory_free_heap(void *address, size_t size)
{
	memory_unmap(address, MAX(size, 1));
}

/* madvise_walk_vmas(): a hole is reported only after all that is mapped has been advised. */
int memory_advise(void *address, size_t length, int advice)
{
	uintptr_t start = (uintptr_t)address, end = start + align_up(length, PAGE_BYTES);
	unsigned int wanted = advice == MADV_DONTFORK ? PAGE_DONTFORK : 0;
	uintptr_t low = MAX(start, (uintptr_t)arena),
		  high = MIN(end, (uintptr_t)address_of(end_page()));
	int result = low == start && high == end ? 0 : -ENOMEM;

	if (advice != MADV_DONTFORK && advice != MADV_DOFORK)
		return unmodelled(-EINVAL, "madvise %d", advice);
	if (start % PAGE_BYTES || end < start || (length && end == start))
		return -EINVAL;
	if (!length)
		return 0;
	for (size_t first = page_of(low), last = page_of(high), page = first;
	     low < high && page < last; page++) {
		size_t huge_start = align_down(page, HUGE_PAGES);

		if (!(pages[page] & PAGE_MAPPED)) {
			result = -ENOMEM;
			continue;
		}
		if (!wanted && pages[page] & PAGE_SPECIAL)
			return -EINVAL;
		if ((pages[page] & PAGE_DONTFORK) == wanted)
			continue;
		/* hugetlb_vm_op_split() */
		if (pages[page] & PAGE_HUGE && (huge_start < first || splits_huge_page(last)))
			return -EINVAL;
		pages[page] ^= PAGE_DONTFORK;
	}
	return result;
}

bool memory_accessible(uint64_t address, uint64_t length, bool writing, bool pinning)
{
	unsigned int needed = PAGE_MAPPED | (writing ? PAGE_WRITABLE : 0);
	unsigned int mask = needed | (pinning ? PAGE_SPECIAL : 0);
	size_t first = page_of(address), count = pages_in(address % PAGE_BYTES + length);

	if (length > ARENA_PAGES * PAGE_BYTES)
		return false;
	/* A small heap block of the library's lies in the real address space. */
	if (first >= ARENA_PAGES)
		return !msync(to_pointer(align_down(address, PAGE_BYTES)), count * PAGE_BYTES,
			      MS_ASYNC);
	for (size_t page = first; page < first + count; page++)
		if (page >= ARENA_PAGES || (pages[page] & mask) != needed)
			return false;
	return true;
}

int memory_lasting_view(uint64_t address, uint64_t length, char **view)
{
	size_t first = page_of(address), last = page_of(address + length - 1);
	const struct mapping *mapping;

	if (first < FIRST_LARGE_PAGE || first >= ARENA_PAGES || !length)
		return 0;
	mapping = mappings[first];
	for (size_t page = first; page <= last; page++)
		if (mappings[page] != mapping)
			return too_large(-ENOMEM);
	*view = mapping->view + (address - (uintptr_t)address_of(mapping->first_page));
	return 0;
}

bool memory_is_fake(uint64_t address, uint64_t length, bool writing)
{
	return page_of(address) < ARENA_PAGES && memory_accessible(address, length, writing, true);
}

size_t memory_page_size(uint64_t address, uint64_t length)
{
	size_t size = 0;

	for (size_t page = page_of(address); page < end_page() && size != PAGE_BYTES &&
					     (uintptr_t)address_of(page) < address + length;
	     page++)
		if (pages[page] & PAGE_MAPPED)
			size = pages[page] & PAGE_HUGE ? HUGE_PAGE_BYTES : PAGE_BYTES;
	return size;
}

/* The libraries read only the ranges and their page sizes, so small pages are left to the default.
 */
const char *memory_smaps(void)
{
	size_t capacity = 0, used = 0;
	char *text = pool_grow(NULL, &capacity, 0, 1);

	for (enum zone zone = ZONE_ANONYMOUS; zone < ZONE_COUNT; zone++) {
		for (size_t at = 0; at < zones[zone].used; at += HUGE_PAGES) {
			uintptr_t start = (uintptr_t)address_of(zone * ZONE_PAGES + at);

			if (!(pages[zone * ZONE_PAGES + at] & PAGE_HUGE))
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
		snapshot_keep(snapshot, &pages[first], used);
		snapshot_keep(snapshot, &mappings[first], used * sizeof(void *));
		snapshot_keep_poison(snapshot, address_of(first), (used + 1) * PAGE_BYTES);
		for (size_t page = first, end; page < first + used; page = end + 1) {
			for (end = page; pages[end] & PAGE_RESERVED;)
				end++;
			snapshot_keep(snapshot, address_of(page), (end - page) * PAGE_BYTES);
		}
	}
	return true;
}

static void reset_large_zone(size_t used)
{
	memset(&pages[FIRST_LARGE_PAGE], 0, used);
	memset(&mappings[FIRST_LARGE_PAGE], 0, used * sizeof(void *));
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
			if (pages[page] & PAGE_MAPPED)
				ASAN_POISON_MEMORY_REGION(address_of(page), PAGE_BYTES);
			pages[page] = 0;
			mappings[page] = NULL;
		}
	}
}
