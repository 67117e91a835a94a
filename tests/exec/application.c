/* An ordinary RDMA program. Its argument says what it does right, or wrong. */
#include <errno.h>
#include <fcntl.h>
#include <infiniband/verbs.h>
#include <linux/dma-heap.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xf86drm.h>

#define BYTES 8192

static struct ibv_context *context;
static struct ibv_pd *pd;
static const char *mode;

static void need(int condition, const char *what)
{
	if (!condition) {
		perror(what);
		_exit(9);
	}
}

static int is(const char *name)
{
	return !strcmp(mode, name);
}

static struct ibv_mr *register_memory(void *memory)
{
	struct ibv_mr *mr =
		ibv_reg_mr(pd, memory, BYTES, IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE);

	if (!mr && is("crash-on-error"))
		abort();
	while (!mr && is("hang-on-error"))
		pause();
	need(!!mr, "ibv_reg_mr");
	return mr;
}

static void *use_memory(void *unused)
{
	char *heap = malloc(BYTES), *mapped = mmap(NULL, BYTES, PROT_READ | PROT_WRITE,
						   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct ibv_mr *first = register_memory(heap), *second = register_memory(mapped);

	if (!is("free-registered"))
		ibv_dereg_mr(first);
	free(heap);
	if (is("free-registered"))
		ibv_dereg_mr(first);
	if (!is("unmap-registered"))
		ibv_dereg_mr(second);
	munmap(mapped, BYTES);
	if (is("unmap-registered"))
		ibv_dereg_mr(second);
	return unused;
}

static void use_gpu(void)
{
	struct drm_mode_create_dumb buffer = { .width = 64, .height = 64, .bpp = 32 };
	int gpu = open("/dev/dri/card0", O_RDWR), fd;

	need(gpu >= 0 && !drmIoctl(gpu, DRM_IOCTL_MODE_CREATE_DUMB, &buffer), "the GPU");
	need(!drmPrimeHandleToFD(gpu, buffer.handle, DRM_RDWR, &fd), "drmPrimeHandleToFD");
	if (!is("leak-dmabuf"))
		close(fd);
	if (is("close-twice"))
		close(fd);
	if (is("leak-handle"))
		return;
	drmCloseBufferHandle(gpu, buffer.handle);
	if (is("close-handle-twice"))
		need(drmCloseBufferHandle(gpu, buffer.handle) && errno == EINVAL, "a bad handle");
	close(gpu);
}

static void connect_to(struct ibv_qp *qp, uint32_t peer)
{
	struct ibv_qp_attr attributes = {
		.qp_state = IBV_QPS_INIT,
		.port_num = 1,
		.qp_access_flags = IBV_ACCESS_REMOTE_WRITE,
		.path_mtu = IBV_MTU_1024,
		.dest_qp_num = peer,
		.ah_attr = { .port_num = 1, .is_global = 1, .dlid = 1 },
	};

	need(!ibv_modify_qp(qp, &attributes,
			    IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS),
	     "INIT");
	attributes.qp_state = IBV_QPS_RTR;
	need(!ibv_modify_qp(qp, &attributes,
			    IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN |
				    IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC |
				    IBV_QP_MIN_RNR_TIMER),
	     "RTR");
	attributes.qp_state = IBV_QPS_RTS;
	need(!ibv_modify_qp(qp, &attributes,
			    IBV_QP_STATE | IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT |
				    IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC),
	     "RTS");
}

/* It waits on its own memory, and makes no call that could do the device's work. */
static void write_to_self(void)
{
	static volatile char memory[BYTES] = "x";
	struct ibv_mr *mr = register_memory((void *)memory);
	struct ibv_cq *cq = ibv_create_cq(context, 4, NULL, NULL, 0);
	struct ibv_qp_init_attr wish = {
		.send_cq = cq, .recv_cq = cq, .cap = { 2, 2, 1, 1, 0 }, .qp_type = IBV_QPT_RC
	};
	struct ibv_qp *qp = ibv_create_qp(pd, &wish);
	struct ibv_sge piece = { (uintptr_t)memory, 1, mr->lkey };
	struct ibv_send_wr *bad, work = { .sg_list = &piece,
					  .num_sge = 1,
					  .opcode = IBV_WR_RDMA_WRITE,
					  .send_flags = IBV_SEND_SIGNALED,
					  .wr.rdma = { (uintptr_t)memory + 100, mr->rkey } };
	struct ibv_wc completion;

	need(!!qp, "ibv_create_qp");
	connect_to(qp, is("write-elsewhere") ? qp->qp_num ^ 0x10000 : qp->qp_num);
	need(!ibv_post_send(qp, &work, &bad), "ibv_post_send");
	while (is("write") && memory[100] != 'x')
		;
	while (!ibv_poll_cq(cq, 1, &completion))
		;
	puts(ibv_wc_status_str(completion.status));
	ibv_destroy_qp(qp);
	ibv_destroy_cq(cq);
	ibv_dereg_mr(mr);
}

static void *repeat(void *unused)
{
	for (int i = 0; i < 200; i++)
		use_memory(NULL);
	return unused;
}

int main(int count, char **arguments)
{
	struct ibv_device **devices = ibv_get_device_list(NULL);
	pthread_t threads[4] = {};
	int status = 0;

	mode = count > 1 ? arguments[1] : "";
	need(devices && devices[0] && (context = ibv_open_device(devices[0])), "ibv_open_device");
	need(!!(pd = ibv_alloc_pd(context)), "ibv_alloc_pd");
	use_memory(NULL);
	if (!strstr(mode, "-on-error"))
		use_gpu();
	if (strstr(mode, "write"))
		write_to_self();
	for (int i = 0; i < 4 && is("threads"); i++)
		pthread_create(&threads[i], NULL, repeat, NULL);
	for (int i = 0; i < 4 && is("threads"); i++)
		pthread_join(threads[i], NULL);
	if (is("fork")) {
		if (!fork()) {
			use_memory(NULL);
			exit(0);
		}
		need(wait(&status) > 0 && !status, "the child");
	}
	if (!is("leak-pd") && !is("close-early"))
		ibv_dealloc_pd(pd);
	if (!is("leak-pd"))
		ibv_close_device(context);
	ibv_free_device_list(devices);
	if (is("bare-exit"))
		_exit(0);
	return is("exit-7") ? 7 : 0;
}
