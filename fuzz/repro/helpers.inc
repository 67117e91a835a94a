The pieces of a reproducer. Each follows a line that lists the names for which it is wanted; one
that ends in '*' is a prefix. A piece may use only those before it.

//// dlsym dladdr
#include <dlfcn.h>

//// opendir readdir DIR
#include <dirent.h>

//// err errx
#include <err.h>

//// errno E*
#include <errno.h>

//// open openat fcntl O_* F_* DRM_RDWR DRM_CLOEXEC
#include <fcntl.h>

//// INT_MAX
#include <limits.h>

//// mallinfo2
#include <malloc.h>

//// signal
#include <signal.h>

//// va_list
#include <stdarg.h>

//// bool true false
#include <stdbool.h>

//// uint* uintptr_t
#include <stdint.h>

//// FILE snprintf puts getchar asprintf vasprintf getdelim
#include <stdio.h>

//// run
#include <stdlib.h>

//// mem* str*
#include <string.h>

//// inotify_init1
#include <sys/inotify.h>

//// ioctl
#include <sys/ioctl.h>

//// mmap munmap madvise msync memfd_create
#include <sys/mman.h>

//// MAX
#include <sys/param.h>

//// shmget shmat
#include <sys/shm.h>

//// timerfd_create
#include <sys/timerfd.h>

//// waitpid
#include <sys/wait.h>

//// time
#include <time.h>

//// close dup lseek fork alarm write ftruncate
#include <unistd.h>

//// ibv_*
#include <infiniband/verbs.h>

//// mlx5dv_* MLX5DV_*
#include <infiniband/mlx5dv.h>

//// mlx4dv_*
#include <infiniband/mlx4dv.h>

//// manadv_*
#include <infiniband/manadv.h>

//// efadv_*
#include <infiniband/efadv.h>

//// DMA_BUF_*
#include <linux/dma-buf.h>

//// DMA_HEAP_*
#include <linux/dma-heap.h>

//// UDMABUF_*
#include <linux/udmabuf.h>

//// drm* DRM_*
#include <xf86drm.h>

//// drmMode*
#include <xf86drmMode.h>

//// amdgpu_device* amdgpu_bo*
#include <amdgpu.h>

//// AMDGPU_* drm_amdgpu*
#include <amdgpu_drm.h>

//// drm_i915*
#include <i915_drm.h>

//// RADEON_* drm_radeon*
#include <radeon_drm.h>

//// radeon_bo*
#include <radeon_bo.h>
#include <radeon_bo_gem.h>

//// dmabuf_alloc
#include "dmabuf_alloc.h"

//// NEED
/* Exits with 2 if this machine cannot get as far as the bug. */
#define NEED(condition) ((condition) ? (void)0 : errx(2, "line %d needs %s", __LINE__, #condition))

//// BUG_IF
#define BUG_IF(condition, text) ((condition) ? errx(1, "BUG: %s", text) : (void)0)

//// REAL
#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

//// FAILS inject
/* A fault makes the libraries' nth call of one libc function fail. */
enum { ONCE, FROM_THEN_ON };
static struct fault {
	int *calls, nth, how, error;
} faults[8];
static int fault_count;

static void inject(int *calls, int nth, int how, int error)
{
	*calls = 0;
	faults[fault_count++] = (struct fault){ calls, nth, how, error };
}

static void stop_injecting(void)
{
	fault_count = 0;
}

static bool fails(int *calls, void *caller)
{
	Dl_info from;

	/* Not the calls that libc, the loader or a tool makes on the way. */
	if (!fault_count || !dladdr(caller, &from) || strstr(from.dli_fname, "libc.so") ||
	    strstr(from.dli_fname, "ld-linux") || strstr(from.dli_fname, "preload"))
		return false;
	++*calls;
	for (struct fault *fault = faults; fault < faults + fault_count; fault++)
		if (fault->calls == calls && (fault->how ? *calls >= fault->nth : *calls == fault->nth))
			return (errno = fault->error);
	return false;
}

#define FAILS(calls) fails(calls, __builtin_return_address(0))

//// malloc_fault
static int malloc_fault[1];

void *malloc(size_t size)
{
	return FAILS(malloc_fault) ? NULL : REAL(malloc)(size);
}

//// calloc_fault
static int calloc_fault[1];

void *calloc(size_t count, size_t size)
{
	return FAILS(calloc_fault) ? NULL : REAL(calloc)(count, size);
}

//// realloc_fault
static int realloc_fault[1];

void *realloc(void *block, size_t size)
{
	return FAILS(realloc_fault) ? NULL : REAL(realloc)(block, size);
}

//// posix_memalign_fault
static int posix_memalign_fault[1];

int posix_memalign(void **block, size_t alignment, size_t size)
{
	return FAILS(posix_memalign_fault) ? errno : REAL(posix_memalign)(block, alignment, size);
}

//// memalign_fault
static int memalign_fault[1];

void *memalign(size_t alignment, size_t size)
{
	return FAILS(memalign_fault) ? NULL : REAL(memalign)(alignment, size);
}

//// stray_unmaps
static int stray_unmaps; /* of memory that is not mapped */

int munmap(void *address, size_t length)
{
	stray_unmaps += !length || msync(address, length, MS_ASYNC);
	return REAL(munmap)(address, length);
}

//// strdup_fault
static int strdup_fault[1];

char *strdup(const char *text)
{
	return FAILS(strdup_fault) ? NULL : REAL(strdup)(text);
}

//// strndup_fault
static int strndup_fault[1];

char *strndup(const char *text, size_t limit)
{
	return FAILS(strndup_fault) ? NULL : REAL(strndup)(text, limit);
}

//// vasprintf_fault
static int vasprintf_fault[1];

int vasprintf(char **text, const char *format, va_list list)
{
	return FAILS(vasprintf_fault) ? -1 : REAL(vasprintf)(text, format, list);
}

//// asprintf_fault
static int asprintf_fault[1];

int asprintf(char **text, const char *format, ...)
{
	va_list list;

	va_start(list, format);
	int length = FAILS(asprintf_fault) ? -1 : REAL(vasprintf)(text, format, list);

	va_end(list);
	return length;
}

//// getdelim_fault
static int getdelim_fault[1];

ssize_t getdelim(char **line, size_t *size, int end, FILE *file)
{
	return FAILS(getdelim_fault) ? -1 : REAL(getdelim)(line, size, end, file);
}
__asm__(".globl __getdelim; .set __getdelim, getdelim");

ssize_t line_or_fault(char **line, size_t *size, FILE *file) __asm__("getline");
ssize_t line_or_fault(char **line, size_t *size, FILE *file)
{
	return FAILS(getdelim_fault) ? -1 : REAL(getdelim)(line, size, '\n', file);
}

//// realpath_fault
static int realpath_fault[1];

char *realpath(const char *path, char *target)
{
	return FAILS(realpath_fault) ? NULL : REAL(realpath)(path, target);
}

//// open_fault
static int open_fault[1];

int open(const char *path, int flags, ...)
{
	return FAILS(open_fault) ? -1 : REAL(open)(path, flags, 0600);
}
__asm__(".globl open64; .set open64, open");

//// openat_fault
static int openat_fault[1];

int openat(int folder, const char *path, int flags, ...)
{
	return FAILS(openat_fault) ? -1 : REAL(openat)(folder, path, flags, 0600);
}
__asm__(".globl openat64; .set openat64, openat");

//// fopen_fault
static int fopen_fault[1];

FILE *fopen(const char *path, const char *mode)
{
	return FAILS(fopen_fault) ? NULL : REAL(fopen)(path, mode);
}
__asm__(".globl fopen64; .set fopen64, fopen");

//// opendir_fault
static int opendir_fault[1];

DIR *opendir(const char *path)
{
	return FAILS(opendir_fault) ? NULL : REAL(opendir)(path);
}

//// inotify_init1_fault
static int inotify_init1_fault[1];

int inotify_init1(int flags)
{
	return FAILS(inotify_init1_fault) ? -1 : REAL(inotify_init1)(flags);
}

//// timerfd_create_fault
static int timerfd_create_fault[1];

int timerfd_create(int clock, int flags)
{
	return FAILS(timerfd_create_fault) ? -1 : REAL(timerfd_create)(clock, flags);
}

//// dup_fault
static int dup_fault[1];

int dup(int fd)
{
	return FAILS(dup_fault) ? -1 : REAL(dup)(fd);
}

//// fcntl_fault
static int fcntl_fault[1];

int fcntl(int fd, int command, ...)
{
	va_list list;

	va_start(list, command);
	long argument = va_arg(list, long);

	va_end(list);
	return FAILS(fcntl_fault) ? -1 : REAL(fcntl)(fd, command, argument);
}
__asm__(".globl fcntl64; .set fcntl64, fcntl");

//// ioctl_fault
static int ioctl_fault[1];

int ioctl(int fd, unsigned long number, ...)
{
	va_list list;

	va_start(list, number);
	void *argument = va_arg(list, void *);

	va_end(list);
	return FAILS(ioctl_fault) ? -1 : REAL(ioctl)(fd, number, argument);
}

//// write_fault
static int write_fault[1];

ssize_t write(int fd, const void *data, size_t size)
{
	return FAILS(write_fault) ? -1 : REAL(write)(fd, data, size);
}

//// mmap_fault
static int mmap_fault[1];

void *mmap(void *at, size_t size, int rights, int flags, int fd, off_t offset)
{
	return FAILS(mmap_fault) ? MAP_FAILED : REAL(mmap)(at, size, rights, flags, fd, offset);
}
__asm__(".globl mmap64; .set mmap64, mmap");

//// shmget_fault
static int shmget_fault[1];

int shmget(key_t key, size_t size, int flags)
{
	return FAILS(shmget_fault) ? -1 : REAL(shmget)(key, size, flags);
}

//// shmat_fault
static int shmat_fault[1];

void *shmat(int id, const void *at, int flags)
{
	return FAILS(shmat_fault) ? (void *)-1 : REAL(shmat)(id, at, flags);
}

//// madvise_fault bytes_kept_from_children
static int madvise_fault[1];
static long kept;

int madvise(void *at, size_t size, int advice)
{
	if (FAILS(madvise_fault) || REAL(madvise)(at, size, advice))
		return -1;
	kept += advice == MADV_DONTFORK ? (long)size : advice == MADV_DOFORK ? -(long)size : 0;
	return 0;
}

//// bytes_kept_from_children
/* What libibverbs has protected and never given back. It goes on counting those addresses. */
static long bytes_kept_from_children(void)
{
	(void)inject, (void)stop_injecting;
	return kept;
}

//// watch_for_hang
static void report_hang(int number)
{
	(void)number;
	_exit(write(2, "BUG: a call never returns\n", 26) ? 1 : 2);
}

static void watch_for_hang(void)
{
	signal(SIGALRM, report_hang);
	alarm(5);
}

//// heap_in_use
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

static long heap_in_use(void)
{
	return __sanitizer_get_current_allocated_bytes ? __sanitizer_get_current_allocated_bytes() :
							 mallinfo2().uordblks;
}

//// forget_devices
static bool unplugged;

struct dirent *readdir(DIR *folder)
{
	return unplugged ? NULL : REAL(readdir)(folder);
}
__asm__(".globl readdir64; .set readdir64, readdir");

/* libibverbs frees a device when it is gone from sysfs, unless a reference is left. */
static void forget_devices(void)
{
	unplugged = true;
	struct ibv_device **list = ibv_get_device_list(NULL);

	if (list)
		ibv_free_device_list(list);
	unplugged = false;
}

//// open_descriptors
static long open_descriptors(void)
{
	long count = 0;

	for (int fd = 0; fd < 1024; fd++)
		count += fcntl(fd, F_GETFD) >= 0;
	return count;
}

//// mapped_bytes
static long mapped_bytes(void)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	unsigned long start, end, total = 0;
	char rights[5];

	/* Only the shared ones: the heap's own mappings come and go. */
	while (fscanf(maps, "%lx-%lx %4s%*[^\n]", &start, &end, rights) == 3)
		total += rights[3] == 's' ? end - start : 0;
	fclose(maps);
	return total;
}

//// child_has
/* Whether a child of fork() gets this page. It must not, exactly if the page is registered. */
static bool child_has(char *page)
{
	int status;

	if (!fork())
		_exit(msync(page, 1, MS_ASYNC) != 0);
	return waitpid(-1, &status, 0) > 0 && !status;
}

//// unplug
static void unplug(void)
{
	puts("Unbind the device's driver now, and press Enter.");
	getchar();
}

//// bytes
static char bytes[256 << 10];

//// anonymous_memory
static char *anonymous_memory(char *at, size_t size, int rights, int flags)
{
	at = mmap(at, size, rights, flags | MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED : 0), -1, 0);
	return at == MAP_FAILED ? NULL : at;
}

//// mapped_memory
/* New memory has an unmapped page on each side. */
static char *mapped_memory(char *at, size_t size)
{
	static char *next = (char *)0x200000000000;

	if (!at) {
		at = next;
		next += size + 4096;
	}
	return anonymous_memory(at, size, PROT_READ | PROT_WRITE, 0);
}

//// read_only_memory
#define read_only_memory(...) anonymous_memory(__VA_ARGS__, PROT_READ, 0)

//// huge_memory
#define huge_memory(...) anonymous_memory(__VA_ARGS__, PROT_READ | PROT_WRITE, MAP_HUGETLB)

//// heap_memory
#define heap_memory(at, size) valloc(size)

//// WHOLE_PAGES
#define WHOLE_PAGES(memory, offset, length, page) \
	memory + (offset) / (page) * (page),      \
		((offset) % (page) + (length) + (page) - 1) / (page) * (page)

//// map_file
static char *map_file(int fd, off_t offset, size_t size, bool writable)
{
	char *at = mmap(NULL, size, PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED, fd, offset);

	return at == MAP_FAILED ? NULL : at;
}

//// dma_heap_alloc
static int dma_heap_alloc(size_t size)
{
	struct dma_heap_allocation_data data = { .len = size, .fd_flags = O_RDWR };
	int heap = open("/dev/dma_heap/system", O_RDONLY);
	int fd = ioctl(heap, DMA_HEAP_IOCTL_ALLOC, &data) ? -1 : (int)data.fd;

	close(heap);
	return fd;
}

//// udmabuf_create
static int udmabuf_create(size_t size)
{
	struct udmabuf_create wish = { memfd_create("pages", MFD_ALLOW_SEALING), 0, 0, size };
	int device = open("/dev/udmabuf", O_RDWR), fd = -1;

	if (!ftruncate(wish.memfd, size) && !fcntl(wish.memfd, F_ADD_SEALS, F_SEAL_SHRINK))
		fd = ioctl(device, UDMABUF_CREATE, &wish);
	close(wish.memfd);
	close(device);
	return fd;
}

//// zeroed_block
static void *zeroed_block(size_t size, size_t alignment)
{
	void *block;

	return posix_memalign(&block, MAX(alignment, 4096), size) ? NULL : memset(block, 0, size);
}

//// allocate_own
static void *allocate_own(struct ibv_pd *pd, void *context, size_t size, size_t alignment,
			  uint64_t type)
{
	(void)pd, (void)context, (void)type;
	return zeroed_block(size, alignment);
}

//// allocate_default
static void *allocate_default(struct ibv_pd *pd, void *context, size_t size, size_t alignment,
			      uint64_t type)
{
	(void)pd, (void)context, (void)size, (void)alignment, (void)type;
	return IBV_ALLOCATOR_USE_DEFAULT;
}

//// allocate_queues_only
static void *allocate_queues_only(struct ibv_pd *pd, void *context, size_t size, size_t alignment,
				  uint64_t type)
{
	(void)pd, (void)context;
	return type == MLX5DV_RES_TYPE_DBR ? IBV_ALLOCATOR_USE_DEFAULT : zeroed_block(size, alignment);
}

//// free_own
static void free_own(struct ibv_pd *pd, void *context, void *block, uint64_t type)
{
	(void)pd, (void)context, (void)type;
	free(block);
}

//// allocate_queue
static void *allocate_queue(size_t size, void *context)
{
	(void)context;
	return zeroed_block(size, 4096);
}

static void free_queue(void *block, void *context)
{
	(void)context;
	free(block);
}

//// move_qp
/* To the port's own address: port 1, and on RoCE the GID that $GID_INDEX names, or the first. */
static int move_qp(struct ibv_qp *qp, enum ibv_qp_state state, uint32_t peer)
{
	bool rc = qp->qp_type == IBV_QPT_RC, ud = qp->qp_type == IBV_QPT_UD;
	const int masks[] = {
		0,
		IBV_QP_PKEY_INDEX | IBV_QP_PORT | (ud ? IBV_QP_QKEY : IBV_QP_ACCESS_FLAGS),
		(ud ? 0 : IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN) |
			(rc ? IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER : 0),
		IBV_QP_SQ_PSN | (rc ? IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY |
			IBV_QP_MAX_QP_RD_ATOMIC : 0),
	};
	int mask = state == qp->state + 1 && state <= IBV_QPS_RTS ? masks[state] : 0;
	struct ibv_qp_attr attr = {
		.qp_state = state, .path_mtu = IBV_MTU_1024, .dest_qp_num = peer, .port_num = 1,
		.qp_access_flags = IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE, .retry_cnt = 3,
		.timeout = 16, .max_rd_atomic = 1, .max_dest_rd_atomic = 1, .min_rnr_timer = 1,
		.ah_attr = { .grh = { .sgid_index = atoi(getenv("GID_INDEX") ?: "0"), .hop_limit = 1 },
			     .port_num = 1 },
	};
	struct ibv_port_attr port = { .lid = 1 };
	int error = mask & IBV_QP_AV ? ibv_query_port(qp->context, 1, &port) : 0;

	attr.ah_attr.dlid = port.lid;
	attr.ah_attr.is_global = !port.lid || port.flags & IBV_QPF_GRH_REQUIRED;
	if (!error && attr.ah_attr.is_global)
		error = ibv_query_gid(qp->context, 1, attr.ah_attr.grh.sgid_index, &attr.ah_attr.grh.dgid);
	return error ?: ibv_modify_qp(qp, &attr, IBV_QP_STATE | mask);
}

//// connect_qps
struct link {
	struct ibv_qp *client, *server;
};

static int set_state(struct link link, enum ibv_qp_state state)
{
	struct ibv_qp_attr attr = { .qp_state = state };

	return ibv_modify_qp(link.client, &attr, IBV_QP_STATE) ?:
		       ibv_modify_qp(link.server, &attr, IBV_QP_STATE);
}

static int bring_up(struct ibv_qp *qp, uint32_t peer)
{
	return move_qp(qp, IBV_QPS_INIT, peer) ?: move_qp(qp, IBV_QPS_RTR, peer) ?:
		       move_qp(qp, IBV_QPS_RTS, peer);
}

static int connect_qps(struct link link)
{
	int error = set_state(link, IBV_QPS_RESET) ?: bring_up(link.server, link.client->qp_num);

	return error || link.client == link.server ? error : bring_up(link.client, link.server->qp_num);
}

//// disconnect_flush
#define disconnect_flush(link) set_state(link, IBV_QPS_ERR)

//// disconnect_reset
#define disconnect_reset(link) set_state(link, IBV_QPS_RESET)

//// disconnect_leave
#define disconnect_leave(link) ((void)(link))

//// REPEAT
#define REPEAT(count, call)                                           \
	({                                                            \
		int error = 0;                                        \
		for (int i = 0; i < MAX(count, 1) && !error; i++)     \
			error = call;                                 \
		error;                                                \
	})

//// post_both
static int post_both(struct ibv_qp *qp, const struct ibv_mr *mr)
{
	struct ibv_sge piece = { (uintptr_t)mr->addr, 1, mr->lkey };
	struct ibv_recv_wr receive = { .sg_list = &piece, .num_sge = 1 }, *bad_receive;
	struct ibv_send_wr wr = { .sg_list = &piece, .num_sge = 1, .opcode = IBV_WR_SEND }, *bad_wr;
	int error = ibv_post_recv(qp, &receive, &bad_receive);

	if (error || qp->state != IBV_QPS_RTS || qp->qp_type != IBV_QPT_RC)
		return error;
	return ibv_post_send(qp, &wr, &bad_wr);
}

//// split
static struct ibv_sge *split(uint64_t address, uint32_t length, uint32_t lkey, int count)
{
	static struct ibv_sge pieces[4];

	for (int i = 0; i < MAX(count, 1); i++) {
		pieces[i] = (struct ibv_sge){ address, length / (MAX(count, 1) - i), lkey };
		address += pieces[i].length;
		length -= pieces[i].length;
	}
	return pieces;
}

//// wait_for_send SEND_ID only_post
#define SEND_ID 1

static bool only_post; /* for a fake device that does no work */

/* Gives the status of the completion. */
static int wait_for_send(struct ibv_qp *qp)
{
	struct ibv_wc wc;

	if (only_post)
		return 0;
	for (time_t end = time(NULL) + 5; time(NULL) < end;)
		if (ibv_poll_cq(qp->send_cq, 1, &wc) == 1 && wc.wr_id == SEND_ID)
			return wc.status;
	return ETIMEDOUT;
}

//// post
static int post(struct ibv_qp *qp, struct ibv_send_wr *wr)
{
	wr->wr_id = SEND_ID;
	wr->send_flags |= IBV_SEND_SIGNALED;
	return ibv_post_send(qp, wr, &wr) ?: wait_for_send(qp);
}

//// post_with_wr_calls
static int post_with_wr_calls(struct ibv_qp *plain, struct ibv_send_wr *wr)
{
	struct ibv_qp_ex *qp = ibv_qp_to_qp_ex(plain);

	ibv_wr_start(qp);
	qp->wr_id = SEND_ID;
	qp->wr_flags = wr->send_flags | IBV_SEND_SIGNALED;
	if (wr->opcode == IBV_WR_BIND_MW)
		ibv_wr_bind_mw(qp, wr->bind_mw.mw, wr->bind_mw.rkey, &wr->bind_mw.bind_info);
	else if (wr->opcode == IBV_WR_LOCAL_INV)
		ibv_wr_local_inv(qp, wr->invalidate_rkey);
	else if (wr->opcode == IBV_WR_RDMA_WRITE)
		ibv_wr_rdma_write(qp, wr->wr.rdma.rkey, wr->wr.rdma.remote_addr);
	else if (wr->opcode == IBV_WR_RDMA_READ)
		ibv_wr_rdma_read(qp, wr->wr.rdma.rkey, wr->wr.rdma.remote_addr);
	else if (wr->opcode == IBV_WR_SEND_WITH_INV)
		ibv_wr_send_inv(qp, wr->invalidate_rkey);
	else
		ibv_wr_send(qp);
	if (wr->send_flags & IBV_SEND_INLINE)
		ibv_wr_set_inline_data(qp, (void *)wr->sg_list->addr, wr->sg_list->length);
	else if (wr->num_sge)
		ibv_wr_set_sge_list(qp, wr->num_sge, wr->sg_list);
	return ibv_wr_complete(qp) ?: wait_for_send(plain);
}

//// find_gpu
/* The minor number of a node of the nth GPU, from 0, that the driver runs. */
static int find_gpu(const char *driver, int nth, int node)
{
	for (int minor = 128; minor < 192; minor++) {
		int fd = drmOpenRender(minor);
		drmVersionPtr version = fd < 0 ? NULL : drmGetVersion(fd);
		bool found = version && !strcmp(version->name, driver) && !nth--;
		char *card = found && node == DRM_NODE_PRIMARY ? drmGetPrimaryDeviceNameFromFd(fd) : NULL;
		int answer = card ? atoi(card + strlen("/dev/dri/card")) : minor;

		free(card);
		drmFreeVersion(version);
		if (fd >= 0)
			close(fd);
		if (found)
			return answer;
	}
	errx(2, "there is no such GPU of %s's", driver);
}

//// open_card
static int open_card(int minor)
{
	char path[32];

	snprintf(path, sizeof(path), "/dev/dri/card%d", minor);
	return open(path, O_RDWR);
}

//// create_on_amdgpu
static int create_on_amdgpu(int gpu, size_t size, bool in_vram, uint32_t *handle)
{
	union drm_amdgpu_gem_create create = {
		.in = { size, 0, in_vram ? AMDGPU_GEM_DOMAIN_VRAM : AMDGPU_GEM_DOMAIN_GTT, 0 }
	};
	int result = drmIoctl(gpu, DRM_IOCTL_AMDGPU_GEM_CREATE, &create);

	*handle = create.out.handle;
	return result;
}

//// create_on_radeon
static int create_on_radeon(int gpu, size_t size, bool in_vram, uint32_t *handle)
{
	struct drm_radeon_gem_create create = {
		.size = size, .initial_domain = in_vram ? RADEON_GEM_DOMAIN_VRAM : RADEON_GEM_DOMAIN_GTT
	};
	int result = drmIoctl(gpu, DRM_IOCTL_RADEON_GEM_CREATE, &create);

	*handle = create.handle;
	return result;
}

//// create_on_i915
static int create_on_i915(int gpu, size_t size, bool in_vram, uint32_t *handle)
{
	struct drm_i915_gem_create create = { .size = size };
	int result = drmIoctl(gpu, DRM_IOCTL_I915_GEM_CREATE, &create);

	(void)in_vram;
	*handle = create.handle;
	return result;
}

//// offset_on_amdgpu
static off_t offset_on_amdgpu(int gpu, uint32_t handle)
{
	union drm_amdgpu_gem_mmap map = { .in.handle = handle };

	return drmIoctl(gpu, DRM_IOCTL_AMDGPU_GEM_MMAP, &map) ? -1 : (off_t)map.out.addr_ptr;
}

//// offset_on_radeon
static off_t offset_on_radeon(int gpu, uint32_t handle)
{
	struct drm_radeon_gem_mmap map = { .handle = handle };

	return drmIoctl(gpu, DRM_IOCTL_RADEON_GEM_MMAP, &map) ? -1 : (off_t)map.addr_ptr;
}

//// offset_on_i915
static off_t offset_on_i915(int gpu, uint32_t handle)
{
	struct drm_i915_gem_mmap_gtt map = { .handle = handle };

	return drmIoctl(gpu, DRM_IOCTL_I915_GEM_MMAP_GTT, &map) ? -1 : (off_t)map.offset;
}

//// offset_on_vgem
/* Any driver's card node answers this too. */
static off_t offset_on_vgem(int gpu, uint32_t handle)
{
	uint64_t offset;

	return drmModeMapDumbBuffer(gpu, handle, &offset) ? -1 : (off_t)offset;
}

//// import_buffer
static int import_buffer(amdgpu_device_handle device, enum amdgpu_bo_handle_type type,
			 uint32_t shared, amdgpu_bo_handle *buffer)
{
	struct amdgpu_bo_import_result result = { NULL, 0 };
	int error = amdgpu_bo_import(device, type, shared, &result);

	*buffer = result.buf_handle;
	return error;
}
