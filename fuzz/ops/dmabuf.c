/* The caller's own dma-bufs. None of these calls the libraries. */
#include <fcntl.h>

#include <linux/dma-buf.h>
#include <linux/dma-heap.h>
#include <linux/udmabuf.h>

#include "fuzz/executor/executor.h"
#include "fuzz/ops/mapping.h"
#include "seam/libc/libc.h"

KIND(DMABUF, .noun = "dma-buf", .prefix = "fd", .c_type = "int ", .maker = "dma_heap_alloc");

static void cuda_alloc(struct step *step)
{
	int fd = execution.hidden_gpus & BIT(GPU_OTHER) ? -ENODEV :
							  seam_export_cuda(number(step, "size"));

	if (fd == -ENODEV) {
		skip_if(step, true,
			seam.backend->declined() ?: "there is no NVIDIA GPU that exports dma-bufs");
		return;
	}
	step->error = -fd;
	if (!made_descriptor(step, fd))
		return;
	step->result->facts |= FACT(DMABUF);
	step->result->resource->length = align_up(number(step, "size"), PAGE_BYTES);
}

OP(cuda_alloc, .number = 117,
   .summary = "allocate on an NVIDIA GPU and export; the processor cannot map it",
   .areas = AREA_BUFFERS, .makes = KIND_DMABUF, .convention = RETURNS_FROM_KERNEL,
   .arguments = { NUMBER("size", 64, 4 * PAGE_BYTES) },
   .source = "/* This stands in for memory from cuMemGetHandleForAddressRange(). */\n"
	     ">dma_heap_alloc($size)",
   .run = cuda_alloc);

static void allocate_from_heap(struct step *step)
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

static void heap_alloc(struct step *step)
{
	(execution.backend->host->cuda_for_heap ? cuda_alloc : allocate_from_heap)(step);
}

OP(dma_heap_alloc, .number = 55, .summary = "allocate a dma-buf from the system heap",
   .areas = AREA_MR | AREA_BUFFER | AREA_UMEM | AREA_BUFFERS, .makes = KIND_DMABUF,
   .convention = RETURNS_FROM_KERNEL, .arguments = { NUMBER("size", 64, 4 * PAGE_BYTES) },
   .source = "dma_heap_alloc($size)", .run = heap_alloc);

static void close_descriptor(struct step *step)
{
	returned(step, -seam_close(object(step, "fd")->fd));
}

OP(close, .number = 56, .summary = "close a dma-buf's descriptor; registrations keep the buffer",
   .areas = AREA_MR | AREA_BUFFER | AREA_UMEM | AREA_BUFFERS, .convention = RETURNS_FROM_KERNEL,
   .arguments = { OBJECT("fd", DMABUF, USE_ENDS) }, .source = "close($fd)",
   .run = close_descriptor);

static void udmabuf_create(struct step *step)
{
	struct udmabuf_create args = { .flags = UDMABUF_FLAGS_CLOEXEC,
				       .size = number(step, "size") };
	int device = seam_open(AT_FDCWD, "/dev/udmabuf", O_RDWR | O_CLOEXEC), memfd, fd;

	if (skip_if(step, device < 0, "/dev/udmabuf cannot be opened"))
		return;
	memfd = seam_make_memfd(args.size);
	args.memfd = memfd;
	fd = memfd < 0 ? memfd : seam_ioctl(device, UDMABUF_CREATE, &args);
	seam_close(memfd);
	seam_close(device);
	step->error = -fd;
	if (!made_descriptor(step, fd))
		return;
	step->result->facts |= FACT(DMABUF);
	step->result->resource->length = args.size;
}

OP(udmabuf_create, .number = 81, .summary = "make a dma-buf of a memfd", .areas = AREA_BUFFERS,
   .makes = KIND_DMABUF, .convention = RETURNS_FROM_KERNEL,
   .arguments = { NUMBER("size", 64, 4 * PAGE_BYTES) }, .source = "udmabuf_create($size)",
   .run = udmabuf_create);

static void duplicate(struct step *step)
{
	const struct object *original = object(step, "fd");
	int fd = seam_duplicate(original->fd, 0);

	step->error = -fd;
	if (!made_descriptor(step, fd))
		return;
	shares_bytes(step->result, original->resource);
	step->result->facts |= original->facts;
}

OP(dup, .number = 80, .summary = "get another descriptor for a dma-buf", .areas = AREA_BUFFERS,
   .makes = KIND_DMABUF, .convention = RETURNS_FROM_KERNEL,
   .arguments = { OBJECT("fd", DMABUF, 0) }, .source = "dup($fd)", .run = duplicate);

static void map_dmabuf(struct step *step)
{
	const struct object *dmabuf = object(step, "fd");

	map_directly(step, dmabuf->resource, dmabuf->fd, 0, number(step, "writable"));
}

OP(dmabuf_map, .number = 77, .summary = "map a dma-buf; the mapping keeps the buffer",
   .areas = AREA_BUFFERS, .makes = KIND_MAPPING, .convention = RETURNS_FROM_KERNEL,
   .arguments = { OBJECT("fd", DMABUF, 0), NUMBER("writable", 1, 1) },
   .source = "map_file($fd, 0, $size, $writable)", .run = map_dmabuf);

static void synchronise(struct step *step)
{
	struct dma_buf_sync sync = { number(step, "flags") };

	returned(step, -seam_ioctl(object(step, "fd")->fd, DMA_BUF_IOCTL_SYNC, &sync));
}

OP(dmabuf_sync, .number = 78, .summary = "start or end the processor's access to a dma-buf",
   .areas = AREA_BUFFERS, .convention = RETURNS_FROM_KERNEL,
   .arguments = { OBJECT("fd", DMABUF, 0),
		  FLAGS("flags", 64,
			CONSTANTS({ "READ", DMA_BUF_SYNC_READ }, { "WRITE", DMA_BUF_SYNC_WRITE },
				  { "END", DMA_BUF_SYNC_END }),
			DMA_BUF_SYNC_RW) },
   .source = "ioctl($fd, DMA_BUF_IOCTL_SYNC, &(struct dma_buf_sync){ $flags{DMA_BUF_SYNC_} })",
   .run = synchronise);

static void seek(struct step *step)
{
	const struct object *dmabuf = object(step, "fd");
	off_t place =
		seam_seek(dmabuf->fd, (off_t)number(step, "offset"), (int)number(step, "whence"));

	if (returned(step, place < 0 ? (int)-place : 0) && number(step, "whence") == SEEK_END)
		verify((uint64_t)place >= dmabuf->resource->length, "size of the dma-buf");
}

OP(lseek, .number = 79, .summary = "ask a dma-buf its size", .areas = AREA_BUFFERS,
   .convention = RETURNS_FROM_KERNEL,
   .arguments = { OBJECT("fd", DMABUF, 0), NUMBER("offset", 32, 0),
		  CHOICE("whence", 2,
			 CONSTANTS({ "SEEK_END", SEEK_END }, { "SEEK_SET", SEEK_SET },
				   { "SEEK_CUR", SEEK_CUR }),
			 SEEK_END) },
   .source = ">(lseek($fd, $offset, $whence{}) < 0)", .run = seek);
