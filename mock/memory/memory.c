#include "mock/memory/memory.h"

#include <string.h>
#include <sys/mman.h>

#include "base/sanitizer.h"
#include "mock/files/file.h"
#include "mock/memory/arena.h"
#include "mock/memory/pin.h"
#include "seam/frame.h"

static PROGRAM_STATE long huge_pages_taken;

static struct mapping *add_mapping(size_t first, size_t count, char *view)
{
	struct mapping *mapping = POOL_NEW(struct mapping);

	*mapping = (struct mapping){ count, .view = view, .first_page = first };
	for (size_t i = 0; i < count; i++)
		arena.mappings[first + i] = mapping;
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
	size_t first = arena_reserve(zone, size, alignment);

	if (!first && untouched)
		first = back_if_large(arena_reserve_large(size, alignment), size);
	return first ?: (size_t)too_large(0);
}

static size_t home_page(const struct buffer *buffer)
{
	return ZONE_BUFFERS * ZONE_PAGES + (buffer->data - arena.kernel_view) / PAGE_BYTES;
}

static void release_buffer(struct buffer *buffer)
{
	if (!buffer->large)
		memset(&arena.pages[home_page(buffer)], 0, pages_in(buffer->size));
}

static struct buffer *new_buffer(uint64_t size, bool untouched)
{
	size_t first = arena_reserve(ZONE_BUFFERS, size, PAGE_BYTES);
	struct buffer made = { 1, MAX(align_up(size, PAGE_BYTES), PAGE_BYTES), .large = !first,
			       release_buffer };

	if (first)
		made.data =
			memset(arena.kernel_view + (first - ZONE_BUFFERS * ZONE_PAGES) * PAGE_BYTES,
			       0, made.size);
	else if (untouched && size <= LARGE_BYTES)
		made.data = large_allocate(made.size);
	if (made.data)
		return memcpy(POOL_NEW(struct buffer), &made, sizeof(made));
	too_large(0);
	return NULL;
}

static bool any_page_has(size_t first, size_t count, unsigned int flag)
{
	while (count--)
		if (arena.pages[first++] & flag)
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
	first = buffer->large ? arena_reserve_large(request->length, PAGE_BYTES) :
				arena_reserve(ZONE_ALIASES, request->length, PAGE_BYTES);
	return first && !large_show(buffer->data + request->buffer_offset, request->length,
				    address_of(first)) ?
		       first :
		       0;
}

static int map_buffer(void **address, const struct map_request *request, struct file *file)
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
	*address = arena_populate(first, request->length,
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
	*address = memset(arena_populate(first, length, PAGE_WRITABLE | (huge ? PAGE_HUGE : 0)), 0,
			  length);
	return 0;
}

static bool is_in_callers_zone(size_t first, size_t count)
{
	return range_fits(first, count, ZONE_PAGES) ||
	       (first >= FIRST_LARGE_PAGE && range_fits(first, count, arena_end()));
}

static int map_anonymous(void **address, size_t length, bool writable, int flags)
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
	*address = arena_populate(first, length, page_flags);
	if (!(flags & MAP_UNFILLED))
		memset(*address, 0, length);
	return 0;
}

static bool splits_huge_page(size_t boundary)
{
	return boundary < ARENA_PAGES && arena.pages[boundary] & PAGE_HUGE && boundary % HUGE_PAGES;
}

static void unmap_page(size_t page)
{
	struct mapping *mapping = arena.mappings[page];
	enum zone zone = page / ZONE_PAGES;

	if (arena.pages[page] & PAGE_POOLED && page % HUGE_PAGES == 0)
		memory_reserve_huge(-1);
	arena.pages[page] &= zone == ZONE_ANONYMOUS || zone == ZONE_BUFFERS ? PAGE_RESERVED : 0;
	arena.mappings[page] = NULL;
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
	if (!range_fits(first, count, arena_end()))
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

	return first ? arena_populate(first, size, PAGE_WRITABLE) : NULL;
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
	uintptr_t low = MAX(start, (uintptr_t)arena.base),
		  high = MIN(end, (uintptr_t)address_of(arena_end()));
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

		if (!(arena.pages[page] & PAGE_MAPPED)) {
			result = -ENOMEM;
			continue;
		}
		if (!wanted && arena.pages[page] & PAGE_SPECIAL)
			return -EINVAL;
		if ((arena.pages[page] & PAGE_DONTFORK) == wanted)
			continue;
		/* hugetlb_vm_op_split() */
		if (arena.pages[page] & PAGE_HUGE && (huge_start < first || splits_huge_page(last)))
			return -EINVAL;
		arena.pages[page] ^= PAGE_DONTFORK;
	}
	return result;
}

bool memory_is_io(const void *address)
{
	return arena.pages[MIN(page_of((uintptr_t)address), ARENA_PAGES)] & PAGE_SPECIAL;
}

static bool accessible(uint64_t address, uint64_t length, bool writing, bool pinning)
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
		if (page >= ARENA_PAGES || (arena.pages[page] & mask) != needed)
			return false;
	return true;
}

static int lasting_view(uint64_t address, uint64_t length, char **view)
{
	size_t first = page_of(address), last = page_of(address + length - 1);
	const struct mapping *mapping;

	if (first < FIRST_LARGE_PAGE || first >= ARENA_PAGES || !length)
		return 0;
	mapping = arena.mappings[first];
	for (size_t page = first; page <= last; page++)
		if (arena.mappings[page] != mapping)
			return too_large(-ENOMEM);
	*view = mapping->view + (address - (uintptr_t)address_of(mapping->first_page));
	return 0;
}

static bool pageable(const struct process *process, uint64_t address, uint64_t length, bool writing)
{
	(void)process;
	return page_of(address) < ARENA_PAGES && accessible(address, length, writing, true);
}

static size_t page_size(uint64_t address, uint64_t length)
{
	size_t size = 0;

	for (size_t page = page_of(address); page < arena_end() && size != PAGE_BYTES &&
					     (uintptr_t)address_of(page) < address + length;
	     page++)
		if (arena.pages[page] & PAGE_MAPPED)
			size = arena.pages[page] & PAGE_HUGE ? HUGE_PAGE_BYTES : PAGE_BYTES;
	return size;
}

const struct address_space fake_address_space = {
	.new_buffer = new_buffer,
	.is_for_caller = allocates_for_caller,
	.map_buffer = map_buffer,
	.accessible = accessible,
	.pageable = pageable,
	.map_anonymous = map_anonymous,
	.lasting_view = lasting_view,
	.page_size = page_size,
	.smaps = arena_smaps,
};
