/* dma-bufs: buffers that are shared by descriptor. */
#ifndef MOCK_FILES_DMABUF_H
#define MOCK_FILES_DMABUF_H

#include "mock/files/file.h"
#include "mock/memory/address_space.h"

struct dmabuf {
	struct file file;
	struct buffer *buffer;
	/* What the exporter allows */
	int map_refusal, pin_refusal; /* negative errnos, or 0 */
	bool needs_start;    /* it refuses to end the processor's access before one has started */
	bool read_only;	     /* the file was opened without O_RDWR */
	void *exporter;	     /* its GEM object, if it has one */
	const bool *revoked; /* the exporter's flag, if it can take the memory back */
};

/* Takes a reference to @buffer. The result has one, for file_install(). */
struct dmabuf *dmabuf_export(struct buffer *buffer);
bool file_is_dmabuf(const struct file *file);
/* dma_buf_get(), but it takes no reference. */
int dmabuf_lookup(int fd, struct dmabuf **result);

/* nvidia.c */
int nvidia_export(size_t size);

/* dma_heap.c */
struct file *dma_heap_open(void);

/* udmabuf.c */
struct file *udmabuf_open(void);
int memfd_make(size_t size);

#endif
