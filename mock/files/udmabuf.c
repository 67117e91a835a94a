/* /dev/udmabuf, and the sealed memfds that it turns into dma-bufs. */
#include <linux/udmabuf.h>

#include "mock/files/dmabuf.h"

#define SIZE_LIMIT (64 << 20) /* the default of the module's size_limit_mb */

struct memfd {
	struct file file;
	struct buffer *buffer;
};

static void release_memfd(struct file *file)
{
	buffer_put(CONTAINER_OF(file, struct memfd, file)->buffer);
}

static const struct file_operations memfd_operations = { .release = release_memfd };

int memfd_make(size_t size)
{
	struct memfd *memfd = POOL_NEW(struct memfd);

	memfd->buffer = buffer_new_untouched(size);
	return memfd->buffer ? file_install(file_init(&memfd->file, &memfd_operations)) : -ENOMEM;
}

/* udmabuf_create() */
static int create(struct file *file, unsigned long number, void *argument,
		  struct uverbs_request *request)
{
	const struct udmabuf_create *args = argument;
	struct dmabuf *dmabuf;
	struct buffer *buffer;

	(void)request;
	if (number != UDMABUF_CREATE)
		return unmodelled(-ENOTTY, "udmabuf ioctl %#lx", number);
	if (!args->size || (args->offset | args->size) % PAGE_BYTES || args->size > SIZE_LIMIT)
		return -EINVAL;
	file = file_lookup((int)args->memfd);
	if (file && file->operations == &memfd_operations) {
		buffer = CONTAINER_OF(file, struct memfd, file)->buffer;
		if (args->offset || args->size != buffer->size)
			return unmodelled(-EINVAL, "a udmabuf of part of a memfd");
		buffer_get(buffer);
	} else {
		buffer = caller->descriptors ? caller->descriptors->share(
						       (int)args->memfd, args->offset, args->size) :
					       NULL;
	}
	if (!buffer)
		return -EBADFD;
	dmabuf = dmabuf_export(buffer);
	buffer_put(buffer);
	dmabuf->needs_start = true; /* end_cpu_udmabuf() */
	return file_install(&dmabuf->file);
}

struct file *udmabuf_open(void)
{
	static const struct file_operations operations = { .ioctl = create };

	return file_init(POOL_NEW(struct file), &operations);
}
