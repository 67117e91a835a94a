/* What the CUDA driver's export gives: a dma-buf that devices can attach, but no processor map. */
#include "mock/files/dmabuf.h"
#include "seam/errors.h"

int nvidia_export(size_t size)
{
	struct dmabuf *dmabuf;
	struct buffer *buffer;
	int fd;

	if (!size)
		return -EINVAL;
	buffer = align_up(size, PAGE_BYTES) ? buffer_new_untouched(size) : NULL;
	if (!buffer)
		return -ENOMEM;
	dmabuf = dmabuf_export(buffer);
	dmabuf->map_refusal = -ENOTSUPP;
	fd = file_install(&dmabuf->file);
	buffer_put(buffer);
	return fd;
}
