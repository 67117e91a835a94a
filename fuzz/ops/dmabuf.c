/* The caller's own dma-bufs. None of these calls the libraries. */
#include <fcntl.h>

#include <linux/dma-heap.h>

#include "fuzz/step.h"
#include "seam/libc.h"

static void heap_alloc(struct step *step)
{
	struct dma_heap_allocation_data data = { .len = number(step, "size"),
						 .fd_flags = O_RDWR | O_CLOEXEC };
	int heap = seam_open(AT_FDCWD, "/dev/dma_heap/system", O_RDONLY | O_CLOEXEC);
	int error;

	if (skip_if(step, heap < 0, "the system dma-heap cannot be opened"))
		return;
	error = seam_ioctl(heap, DMA_HEAP_IOCTL_ALLOC, &data);
	seam_close(heap);
	step->error = -error;
	if (!made_descriptor(step, error ?: (int)data.fd))
		return;
	step->result->facts |= FACT(DMABUF);
	step->result->resource->length = align_up(data.len, PAGE_BYTES);
}

OP(dma_heap_alloc, .number = 55, .summary = "allocate a dma-buf from the system heap",
   .areas = AREA_MR | AREA_BUFFER | AREA_UMEM, .makes = KIND_DMABUF,
   .convention = RETURNS_FROM_KERNEL, .arguments = { NUMBER("size", 64, 4 * PAGE_BYTES) },
   .run = heap_alloc);

static void close_descriptor(struct step *step)
{
	returned(step, -seam_close(object(step, "fd")->fd));
}

OP(close, .number = 56, .summary = "close a dma-buf's descriptor; registrations keep the buffer",
   .areas = AREA_MR | AREA_BUFFER | AREA_UMEM, .convention = RETURNS_FROM_KERNEL,
   .arguments = { OBJECT("fd", DMABUF, USE_ENDS) }, .run = close_descriptor);
