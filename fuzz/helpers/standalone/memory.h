/* The caller's own memory, in plain libc. The ops get theirs through the seam, for the ledgers'
 * sake. */
#ifndef FUZZ_HELPERS_STANDALONE_MEMORY_H
#define FUZZ_HELPERS_STANDALONE_MEMORY_H

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include <linux/dma-heap.h>
#include <linux/udmabuf.h>

#include "fuzz/helpers/compat.h"

static char host_buffer[256 << 10];

static inline char *anonymous_memory(char *at, size_t size, int rights, int flags)
{
	at = mmap(at, size, rights, flags | MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED : 0), -1,
		  0);
	return at == MAP_FAILED ? NULL : at;
}

/* New memory has an unmapped page on each side. */
static inline char *mapped_memory(char *at, size_t size)
{
	static char *next = (char *)0x200000000000;

	if (!at) {
		at = next;
		next += size + 4096;
	}
	return anonymous_memory(at, size, PROT_READ | PROT_WRITE, 0);
}

#define read_only_memory(...) anonymous_memory(__VA_ARGS__, PROT_READ, 0)

#define huge_memory(...) anonymous_memory(__VA_ARGS__, PROT_READ | PROT_WRITE, MAP_HUGETLB)

static inline char *map_file(int fd, off_t offset, size_t size, bool writable)
{
	char *at =
		mmap(NULL, size, PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED, fd, offset);

	return at == MAP_FAILED ? NULL : at;
}

static inline int dma_heap_alloc(size_t size)
{
	struct dma_heap_allocation_data data = { .len = size, .fd_flags = O_RDWR };
	int heap = open("/dev/dma_heap/system", O_RDONLY);
	int fd = ioctl(heap, DMA_HEAP_IOCTL_ALLOC, &data) ? -1 : (int)data.fd;

	close(heap);
	return fd;
}

static inline int udmabuf_create(size_t size)
{
	struct udmabuf_create args = { memfd_create("pages", MFD_ALLOW_SEALING), 0, 0, size };
	int device = open("/dev/udmabuf", O_RDWR), fd = -1;

	if (!ftruncate(args.memfd, size) && !fcntl(args.memfd, F_ADD_SEALS, F_SEAL_SHRINK))
		fd = ioctl(device, UDMABUF_CREATE, &args);
	close(args.memfd);
	close(device);
	return fd;
}

static inline void *zeroed_block(size_t size, size_t alignment)
{
	void *block;

	return posix_memalign(&block, MAX(alignment, 4096), size) ? NULL : memset(block, 0, size);
}

static inline void *allocate_own(struct ibv_pd *pd, void *context, size_t size, size_t alignment,
				 uint64_t type)
{
	(void)pd, (void)context, (void)type;
	return zeroed_block(size, alignment);
}

static inline void *allocate_default(struct ibv_pd *pd, void *context, size_t size,
				     size_t alignment, uint64_t type)
{
	(void)pd, (void)context, (void)size, (void)alignment, (void)type;
	return IBV_ALLOCATOR_USE_DEFAULT;
}

static inline void *allocate_queues_only(struct ibv_pd *pd, void *context, size_t size,
					 size_t alignment, uint64_t type)
{
	(void)pd, (void)context;
	return is_doorbell_record(type) ? IBV_ALLOCATOR_USE_DEFAULT : zeroed_block(size, alignment);
}

static inline void free_own(struct ibv_pd *pd, void *context, void *block, uint64_t type)
{
	(void)pd, (void)context, (void)type;
	free(block);
}

static inline void *allocate_queue(size_t size, void *context)
{
	(void)context;
	return zeroed_block(size, 4096);
}
static inline void free_queue(void *block, void *context)
{
	(void)context;
	free(block);
}

#endif
