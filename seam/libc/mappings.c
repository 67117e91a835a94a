/* mmap(), madvise() and System V shared memory. */
#include <errno.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/shm.h>

#include "seam/frame.h"
#include "seam/ledgers/ledgers.h"
#include "seam/libc/libc.h"
#include "seam/state/pool.h"

struct segment {
	int id;
	size_t size;
	bool huge;
	bool removed;
	struct origin made;
	struct segment *next;
};

static PROGRAM_STATE struct segment *segments;

static const char *outcome(int result)
{
	return result < 0 ? error_name(-result) : "ok";
}

int seam_mmap(void **address, size_t length, int protection, int flags, int fd, off_t offset)
{
	int error = fault_point(FAULT_MMAP, NULL);

	if (error)
		return error;
	error = seam.backend->mmap(address, length, protection, flags, fd, offset);
	TRACE("mmap length=%zu fd=%d offset=%#jx -> %s", length, fd, (uintmax_t)offset,
	      outcome(error));
	if (error)
		return seam_note_refusal(FAULT_MMAP, error);
	if (fd >= 0)
		current->map_offset = offset;
	if (flags & MAP_FIXED && region_at((uintptr_t)*address))
		pages_set_mapped((struct range){ (uintptr_t)*address, length }, true);
	else
		region_add(REGION_MAPPING, *address, length)->huge = flags & MAP_HUGETLB;
	return 0;
}

/*
 * The region that the library means to give back whole. If @address lies within it, and that is a
 * known finding, the caller goes on as if the library had passed its start.
 */
static struct region *check_unmap(enum region_kind kind, const void *address)
{
	struct region *region = region_at((uintptr_t)address);
	const struct region *old = region ? NULL : region_released_at((uintptr_t)address);

	if (old)
		finding_assert_fatal(
			FINDING(DOUBLE_UNMAP, .made = &old->made, .released = &old->released),
			"%zu bytes are unmapped again", old->length);
	if (!region || region->of_caller || region->kind != kind)
		finding_assert_fatal(
			FINDING(WRONG_UNMAP_ADDRESS, .made = region ? &region->made : NULL),
			"the library has no such mapping at %p", address);
	if (region->start != (uintptr_t)address)
		finding_assert_unless_known(FINDING(WRONG_UNMAP_ADDRESS, .made = &region->made),
					    "the address is %" PRIuPTR " bytes into the mapping",
					    (uintptr_t)address - region->start);
	return region;
}

int seam_munmap(void *address, size_t length)
{
	TRACE("munmap length=%zu", length);
	/* A buffer that was never allocated: like free(NULL), this can release nothing. */
	if (!address && !length)
		return -EINVAL;
	/* Nothing is there, so it does no harm that later checks would see. */
	if (current->in_library && (!address || address == MAP_FAILED)) {
		finding_assert_unless_known(FINDING(WRONG_UNMAP_ADDRESS),
					    "the library has no such mapping at %p", address);
		return address ? -EINVAL : 0;
	}
	if (current->in_library) {
		struct region *region = check_unmap(REGION_MAPPING, address);

		address = to_pointer(region->start);
		if (align_up(length, PAGE_BYTES) != region->length)
			finding_assert_fatal(FINDING(WRONG_UNMAP_LENGTH, .made = &region->made),
					     "%zu bytes are unmapped of a mapping of %zu", length,
					     region->length);
		region_remove(region);
	} else {
		/* The caller's region stays on the books: registrations may outlive its pages. */
		pages_set_mapped((struct range){ (uintptr_t)address, length }, false);
	}
	return seam.backend->munmap(address, length);
}

int seam_madvise(void *address, size_t length, int advice)
{
	const struct region *region = region_at((uintptr_t)address);
	int injected, error;

	if (fork_audit_takes((struct range){ (uintptr_t)address, length }))
		return 0;
	injected = fault_point(FAULT_MADVISE, NULL);
	error = injected ?: seam.backend->madvise(address, length, advice);
	if (advice != MADV_DONTFORK && advice != MADV_DOFORK)
		return error;
	TRACE("madvise %s address=%p length=%zu -> %s",
	      advice == MADV_DONTFORK ? "DONTFORK" : "DOFORK", address, length, outcome(error));
	pages_advise((struct range){ (uintptr_t)address, length }, advice == MADV_DONTFORK, error,
		     injected);
	if (error && !injected)
		seam_note_failure(FAULT_MADVISE, false);
	if (error == -EINVAL && region && region->huge &&
	    !seam.settings->given[SETTING_HUGEPAGES_SAFE])
		current->split_huge_page = true;
	return error;
}

static struct segment *find_segment(int id)
{
	struct segment *segment = segments;

	while (segment && segment->id != id)
		segment = segment->next;
	return segment;
}

int seam_shmget(size_t size, int flags)
{
	int id = fault_point(FAULT_SHM, NULL) ?: seam.backend->shmget(size, flags);
	struct segment *segment;

	TRACE("shmget size=%zu -> %s", size, outcome(id));
	if (id < 0)
		return seam_note_refusal(FAULT_SHM, id);
	segment = POOL_NEW(struct segment);
	*segment = (struct segment){
		.id = id, .size = size, .huge = flags & SHM_HUGETLB, .next = segments
	};
	origin_capture(&segment->made);
	segments = segment;
	return id;
}

int seam_shmat(int id, void **address)
{
	static const int errors[] = { ENOMEM, 0 };
	const struct segment *segment = find_segment(id);
	int error = fault_point(FAULT_SHM, errors) ?: seam.backend->shmat(id, address);

	TRACE("shmat -> %s", outcome(error));
	if (error)
		return seam_note_refusal(FAULT_SHM, error);
	if (segment)
		region_add(REGION_SEGMENT, *address, segment->size)->huge = segment->huge;
	return 0;
}

int seam_shmdt(void *address)
{
	struct region *region;

	TRACE("shmdt");
	region = check_unmap(REGION_SEGMENT, address);
	address = to_pointer(region->start);
	region_remove(region);
	return seam.backend->shmdt(address);
}

int seam_shmremove(int id)
{
	struct segment *segment = find_segment(id);

	if (segment)
		segment->removed = true;
	return seam.backend->shmremove(id);
}

void segments_check_leaks(void)
{
	for (const struct segment *segment = segments; segment; segment = segment->next)
		if (!segment->removed)
			finding_assert(FINDING(SEGMENT_LEAK, .made = &segment->made),
				       "its %zu bytes outlive the process", segment->size);
}
