#include "mock/memory/shm.h"

#include <sys/shm.h>

#include "mock/memory/memory.h"

/* Its id is its place in the table. */
struct segment {
	size_t size; /* 0 once it is gone */
	bool huge;
	bool removed;
	void *address;
};

static PROGRAM_STATE struct segment *segments;
static PROGRAM_STATE size_t count, capacity;

static long huge_pages_of(const struct segment *segment)
{
	return segment->huge ? (long)(segment->size / HUGE_PAGE_BYTES) : 0;
}

static struct segment *find(int id)
{
	return id >= 0 && (size_t)id < count && segments[id].size ? &segments[id] : NULL;
}

static void drop_if_unused(struct segment *segment)
{
	if (!segment->removed || segment->address)
		return;
	memory_reserve_huge(-huge_pages_of(segment));
	segment->size = 0;
}

int shm_get(size_t size, int flags)
{
	struct segment segment = { .huge = flags & SHM_HUGETLB };

	if (!size)
		return -EINVAL;
	if (size > MAX_TOUCHED_BYTES)
		return too_large(-ENOMEM);
	segment.size = align_up(size, segment.huge ? HUGE_PAGE_BYTES : PAGE_BYTES);
	if (memory_reserve_huge(huge_pages_of(&segment)))
		return -ENOMEM;
	segments = pool_grow(segments, &capacity, count, sizeof(*segments));
	segments[count] = segment;
	return (int)count++;
}

int shm_attach(int id, void **address)
{
	struct segment *segment = find(id);
	int error;

	if (!segment)
		return -EINVAL;
	if (segment->address)
		return unmodelled(-EINVAL, "a second shmat of one segment");
	error = memory_map_segment(&segment->address, segment->size, segment->huge);
	*address = segment->address;
	return error;
}

int shm_detach(void *address)
{
	for (size_t id = 0; address && id < count; id++) {
		struct segment *segment = &segments[id];

		if (segment->address != address)
			continue;
		memory_unmap(address, segment->size);
		segment->address = NULL;
		drop_if_unused(segment);
		return 0;
	}
	return -EINVAL;
}

int shm_remove(int id)
{
	struct segment *segment = find(id);

	if (!segment)
		return -EINVAL;
	segment->removed = true;
	drop_if_unused(segment);
	return 0;
}
