#include "mock/files/dmabuf.h"

#include <stdio.h>

#include <linux/dma-buf.h>

static struct dmabuf *dmabuf_of(struct file *file)
{
	return CONTAINER_OF(file, struct dmabuf, file);
}

/* dma_buf_mmap_internal() */
static int map(struct file *file, struct map_request *request)
{
	struct dmabuf *dmabuf = dmabuf_of(file);

	if (dmabuf->read_only && request->writable)
		return -EACCES;
	if (dmabuf->map_refusal)
		return dmabuf->map_refusal;
	request->buffer = dmabuf->buffer;
	request->buffer_offset = request->offset;
	request->special = true;
	return 0;
}

/* dma_buf_llseek() only tells the size. */
static off_t seek(struct file *file, off_t offset, int whence)
{
	if (offset || (whence != SEEK_SET && whence != SEEK_END))
		return -EINVAL;
	return whence == SEEK_END ? (off_t)dmabuf_of(file)->buffer->size : 0;
}

/* dma_buf_ioctl(). The fake memory is coherent, so a sync has nothing to do. */
static int synchronise(struct file *file, unsigned long number, void *argument,
		       struct uverbs_request *request)
{
	const struct dma_buf_sync *sync = argument;

	(void)request;
	if (number != DMA_BUF_IOCTL_SYNC)
		return unmodelled(-ENOTTY, "dma-buf ioctl %#lx", number);
	if (sync->flags & ~DMA_BUF_SYNC_VALID_FLAGS_MASK || !(sync->flags & DMA_BUF_SYNC_RW))
		return -EINVAL;
	if (sync->flags & DMA_BUF_SYNC_END)
		return dmabuf_of(file)->needs_start ? -EINVAL : 0;
	dmabuf_of(file)->needs_start = false;
	return 0;
}

/* dma_buf_poll(): no fence is ever pending. */
static bool is_readable(struct file *file)
{
	(void)file;
	return true;
}

static void release(struct file *file)
{
	buffer_put(dmabuf_of(file)->buffer);
}

static const struct file_operations operations = {
	.ioctl = synchronise,
	.mmap = map,
	.seek = seek,
	.is_readable = is_readable,
	.release = release,
};

struct dmabuf *dmabuf_export(struct buffer *buffer)
{
	struct dmabuf *dmabuf = POOL_NEW(struct dmabuf);

	file_init(&dmabuf->file, &operations);
	dmabuf->buffer = buffer_get(buffer);
	return dmabuf;
}

bool file_is_dmabuf(const struct file *file)
{
	return file->operations == &operations;
}

int dmabuf_lookup(int fd, struct dmabuf **result)
{
	struct file *file = file_lookup(fd);

	if (!file)
		return -EBADF;
	if (!file_is_dmabuf(file))
		return -EINVAL;
	*result = dmabuf_of(file);
	return 0;
}
