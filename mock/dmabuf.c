#include "mock/dmabuf.h"

static struct dmabuf *dmabuf_of(struct file *file)
{
	return CONTAINER_OF(file, struct dmabuf, file);
}

/* dma_buf_mmap_internal() */
static int map(struct file *file, struct map_request *request)
{
	struct dmabuf *dmabuf = dmabuf_of(file);

	if (dmabuf->cannot_map)
		return -EINVAL;
	request->buffer = dmabuf->buffer;
	request->buffer_offset = request->offset;
	request->special = true;
	return 0;
}

static void release(struct file *file)
{
	buffer_put(dmabuf_of(file)->buffer);
}

static const struct file_operations operations = {
	.mmap = map,
	.release = release,
};

struct dmabuf *dmabuf_export(struct buffer *buffer)
{
	struct dmabuf *dmabuf = POOL_NEW(struct dmabuf);

	file_init(&dmabuf->file, &operations);
	dmabuf->buffer = buffer_get(buffer);
	return dmabuf;
}

int dmabuf_lookup(int fd, struct dmabuf **result)
{
	struct file *file = file_lookup(fd);

	if (!file)
		return -EBADF;
	if (file->operations != &operations)
		return -EINVAL;
	*result = dmabuf_of(file);
	return 0;
}
