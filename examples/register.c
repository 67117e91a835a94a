/*
 * Registers a dma-buf, and leaks its descriptor if the registration fails. No ordinary run shows
 * that, and a sweep does:
 *
 *	cc -g examples/register.c -libverbs -o register
 *	verbsfuzz exec --sweep ./register
 */
#include <fcntl.h>
#include <infiniband/verbs.h>
#include <linux/dma-heap.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define BYTES 65536

static int allocate_buffer(void)
{
	struct dma_heap_allocation_data data = { .len = BYTES, .fd_flags = O_RDWR | O_CLOEXEC };
	int heap = open("/dev/dma_heap/system", O_RDWR | O_CLOEXEC), failed;

	if (heap < 0)
		return -1;
	failed = ioctl(heap, DMA_HEAP_IOCTL_ALLOC, &data);
	close(heap);
	return failed ? -1 : (int)data.fd;
}

static int use_buffer(struct ibv_pd *pd)
{
	int fd = allocate_buffer();
	struct ibv_mr *mr;

	if (fd < 0)
		return -1;
	mr = ibv_reg_dmabuf_mr(pd, 0, BYTES, 0, fd, IBV_ACCESS_LOCAL_WRITE);
	if (!mr)
		return -1; /* the bug: fd stays open */
	printf("lkey %#x\n", mr->lkey);
	ibv_dereg_mr(mr);
	close(fd);
	return 0;
}

int main(void)
{
	struct ibv_device **devices = ibv_get_device_list(NULL);
	struct ibv_context *context = devices && devices[0] ? ibv_open_device(devices[0]) : NULL;
	struct ibv_pd *pd = context ? ibv_alloc_pd(context) : NULL;
	int failed = !pd || use_buffer(pd);

	if (failed)
		perror("cannot register a buffer");
	if (pd)
		ibv_dealloc_pd(pd);
	if (context)
		ibv_close_device(context);
	if (devices)
		ibv_free_device_list(devices);
	return failed ? 2 : 0;
}
