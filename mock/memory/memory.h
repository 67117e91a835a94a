/*
 * The fake address space.
 *
 * All memory that can be mapped, advised or pinned comes from one arena with a page table of its
 * own, so that none of this costs a system call and addresses are the same in every run. ASan is
 * told which pages are mapped. Every allocation is followed by an unmapped page.
 *
 * A *buffer* is memory that the kernel owns and a process may map: a queue, device memory, the
 * pages of a dma-buf. All its mappings share its contents.
 *
 * Memory that stays *untouched*, but for what a program writes to it, may have gigabytes. What does
 * not fit the small zones is *large*: real mappings, which the real kernel fills and guards.
 */
#ifndef MOCK_MEMORY_MEMORY_H
#define MOCK_MEMORY_MEMORY_H

#include "mock/machine.h"

struct file;

struct buffer {
	unsigned int references;
	size_t size; /* a whole number of pages */
	char *data;  /* the kernel's view */
	bool large;
};

struct map_request {
	uint64_t offset;
	size_t length;
	bool writable;
	/* The file's answer */
	struct buffer *buffer;
	size_t buffer_offset;
	bool special; /* VM_IO or VM_PFNMAP: cannot be pinned, and refuses MADV_DOFORK */
};

/* Zeroed, with one reference. NULL if there is no room. */
struct buffer *buffer_new(uint64_t size);
struct buffer *buffer_new_untouched(uint64_t size);
void buffer_put(struct buffer *buffer);

static inline struct buffer *buffer_get(struct buffer *buffer)
{
	buffer->references++;
	return buffer;
}

int memory_map_anonymous(void **address, size_t length, bool writable, int flags);
/* The mapping holds the buffer and @file. */
int memory_map_buffer(void **address, const struct map_request *request, struct file *file);
int memory_unmap(void *address, size_t length);
int memory_advise(void *address, size_t length, int advice);
void *memory_allocate_heap(size_t size, size_t alignment, bool untouched);
void memory_free_heap(void *address, size_t size);

/* Takes pages from the system's pool of huge pages, or returns them if @count is negative. */
int memory_reserve_huge(long count);
/* For a segment whose huge pages are already reserved. */
int memory_map_segment(void **address, size_t length, bool huge);

/* Whether get_user_pages() would find all of the range. @pinning refuses special mappings. */
bool memory_accessible(uint64_t address, uint64_t length, bool writing, bool pinning);
/*
 * For an accessible range of large memory, sets @view to where its pages stay even once they are
 * unmapped. Leaves it alone for any other.
 */
int memory_lasting_view(uint64_t address, uint64_t length, char **view);
/* The same as memory_accessible() for an on-demand access, which must never reach the real address
 * space. */
bool memory_is_fake(uint64_t address, uint64_t length, bool writing);
/* Of the smallest page in the range; 0 if none is mapped, or if that cannot be told. */
size_t memory_page_size(uint64_t address, uint64_t length);
/* The text of /proc/self/smaps. */
const char *memory_smaps(void);

void memory_begin(void);
bool memory_save(struct snapshot *snapshot);
void memory_reset(void);

#endif
