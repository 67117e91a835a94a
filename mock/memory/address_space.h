/*
 * A process's address space, behind an interface: a fake one while fuzzing (memory.h), and the real
 * one of another process under `verbsfuzz exec`.
 *
 * A *buffer* is memory that the kernel owns and a process may map: a queue, device memory, the
 * pages of a dma-buf. All its mappings share its contents.
 */
#ifndef MOCK_MEMORY_ADDRESS_SPACE_H
#define MOCK_MEMORY_ADDRESS_SPACE_H

#include "mock/process.h"

struct file;

struct buffer {
	unsigned int references;
	size_t size; /* a whole number of pages */
	char *data;  /* the kernel's view */
	bool large;
	void (*release)(struct buffer *buffer);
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

struct address_space {
	/* Zeroed, with one reference. NULL if there is no room. One that stays @untouched may be
	 * huge. */
	struct buffer *(*new_buffer)(uint64_t size, bool untouched);
	/* The mapping holds the buffer and @file. */
	int (*map_buffer)(void **address, const struct map_request *request, struct file *file);
	/* Whether get_user_pages() would find all of the range. @pinning refuses special mappings.
	 */
	bool (*accessible)(uint64_t address, uint64_t length, bool writing, bool pinning);
	/* The same for an on-demand access, which must never reach the harness's own memory. */
	bool (*pageable)(const struct process *process, uint64_t address, uint64_t length,
			 bool writing);

	/* The rest may be left out. */
	/* False while the library allocates for its own use. */
	bool (*is_for_caller)(void);
	/* For memory that is not ours to touch. False if the range is not there. It writes the last
	 * byte last, since programs wait for that. */
	bool (*copy)(struct process *process, uint64_t address, void *data, size_t length,
		     bool writing);
	int (*map_anonymous)(void **address, size_t length, bool writable, int flags);
	/* For an accessible range whose pages stay in one place even once unmapped: sets @view to
	 * it. */
	int (*lasting_view)(uint64_t address, uint64_t length, char **view);
	/* Of the smallest page in the range; 0 if none is mapped. */
	size_t (*page_size)(uint64_t address, uint64_t length);
	/* The text of /proc/self/smaps. */
	const char *(*smaps)(void);
};

static inline struct buffer *buffer_new(uint64_t size)
{
	return caller->memory->new_buffer(size, false);
}

static inline struct buffer *buffer_new_untouched(uint64_t size)
{
	return caller->memory->new_buffer(size, true);
}

static inline struct buffer *buffer_get(struct buffer *buffer)
{
	buffer->references++;
	return buffer;
}

/* Accepts NULL. */
static inline void buffer_put(struct buffer *buffer)
{
	if (buffer && !--buffer->references)
		buffer->release(buffer);
}

/* For a pointer within a request. Both return 0 or -EFAULT. */
int copy_to_user(uint64_t address, const void *from, size_t size);
int copy_from_user(void *to, uint64_t address, size_t size);

/* 0 if it cannot be told. */
static inline size_t page_size_in(const struct process *process, uint64_t address, uint64_t length)
{
	return process->memory->page_size ? process->memory->page_size(address, length) : 0;
}

#endif
