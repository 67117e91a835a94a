/* /dev/dma_heap */
#include <fcntl.h>

#include <linux/dma-heap.h>

#include "mock/files/dmabuf.h"

/* dma_heap_ioctl_allocate() */
static int allocate(struct file *file, unsigned long number, void *argument,
		    struct uverbs_request *request)
{
	struct dma_heap_allocation_data *data = argument;
	struct dmabuf *dmabuf;
	struct buffer *buffer;
	int fd;

	(void)file, (void)request;
	if (number != DMA_HEAP_IOCTL_ALLOC)
		return -EINVAL;
	if (data->fd || data->fd_flags & ~(O_CLOEXEC | O_ACCMODE) || data->heap_flags ||
	    !align_up(data->len, PAGE_BYTES))
		return -EINVAL;
	/* A library may put a queue here, and would then write to every page. */
	buffer = caller->memory->is_for_caller && !caller->memory->is_for_caller() ?
			 buffer_new(data->len) :
			 buffer_new_untouched(data->len);
	if (!buffer)
		return -ENOMEM;
	dmabuf = dmabuf_export(buffer);
	dmabuf->read_only = (data->fd_flags & O_ACCMODE) == O_RDONLY;
	fd = file_install(&dmabuf->file);
	buffer_put(buffer);
	if (fd < 0)
		return fd;
	data->fd = fd;
	return 0;
}

struct file *dma_heap_open(void)
{
	static const struct file_operations operations = { .ioctl = allocate };

	return file_init(POOL_NEW(struct file), &operations);
}
