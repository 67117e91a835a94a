/* Each scenario is right, or with a second argument makes one mistake. */
#include <malloc.h>
#include <rdma/rdma_cma.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <xf86drm.h>

#include "verbs.h"

#define LARGE (64 * PAGE)

static bool wrong;
static char source[PAGE], target[PAGE];
static struct ibv_mr *from, *to;
static struct ibv_qp *qp;

static void write_from(struct ibv_sge sge)
{
	post(qp, IBV_WR_RDMA_WRITE, sge, place_of(qp, to));
	await(qp);
}

/* As a cache does: the MR stays while its pages go, and is either dropped later or used again. */
static void cached(char *memory, void (*lose)(char *memory))
{
	struct ibv_mr *mr = NEED(ibv_reg_mr(pd, memory, LARGE, LOCAL));
	struct ibv_sge sge = { (uintptr_t)memory + LARGE - 2 * PAGE, 8, mr->lkey };

	lose(memory);
	if (wrong)
		write_from(sge);
	NEED(!ibv_dereg_mr(mr));
}

static void by_munmap(char *memory)
{
	NEED(!munmap(memory, LARGE));
}

static void by_madvise(char *memory)
{
	NEED(!madvise(memory, LARGE, MADV_DONTNEED));
}

static void by_mremap(char *memory)
{
	NEED(mremap(memory, LARGE, PAGE, 0) == memory);
}

static void by_shmat(char *memory)
{
	int id = shmget(IPC_PRIVATE, LARGE, 0600);

	NEED(shmat(id, memory, SHM_REMAP) == memory && !shmctl(id, IPC_RMID, NULL));
}

static void by_sbrk(char *memory)
{
	NEED(sbrk(-(intptr_t)LARGE) == memory + LARGE);
}

static void by_free(char *memory)
{
	free(memory);
}

static void by_trim(char *memory)
{
	void *volatile fence = malloc(LARGE);

	free(memory);
	malloc_trim(0);
	free(fence);
}

static void unmapped(void)
{
	cached(map_pages(NULL, LARGE), by_munmap);
}

static void advised(void)
{
	cached(map_pages(NULL, LARGE), by_madvise);
}

static void remapped(void)
{
	cached(map_pages(NULL, LARGE), by_mremap);
}

static void attached(void)
{
	cached(map_pages(NULL, LARGE), by_shmat);
}

static void lowered(void)
{
	cached(sbrk(LARGE), by_sbrk);
}

static void freed(void)
{
	mallopt(M_MMAP_THRESHOLD, LARGE / 2);
	cached(malloc(LARGE), by_free);
}

static void trimmed(void)
{
	mallopt(M_MMAP_THRESHOLD, 4 * LARGE);
	cached(malloc(LARGE), by_trim);
}

/* Shared memory keeps its pages, and so does the rest of an MR. */
static void partly(void)
{
	char *shared =
		mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct ibv_mr *mr = NEED(ibv_reg_mr(pd, shared, 2 * PAGE, LOCAL));

	NEED(!madvise(shared, PAGE, MADV_DONTNEED) && !munmap(shared + PAGE, PAGE));
	write_from(sge_of(mr, wrong ? 2 * PAGE : PAGE));
	NEED(!ibv_dereg_mr(mr));
}

/* A cache that hooks munmap() gets to the kernel by syscall(), and may keep any idle entry. */
static void hooked(void)
{
	char *memory = map_pages(NULL, PAGE);
	struct ibv_mr *mr = NEED(ibv_reg_mr(pd, memory, PAGE, REMOTE));

	NEED(!(wrong ? munmap(memory, PAGE) : syscall(SYS_munmap, memory, PAGE)));
	NEED(!ibv_dereg_mr(mr));
}

static void dead_lkey(void)
{
	struct ibv_sge old = sge_of(from, 8);

	NEED(!ibv_dereg_mr(from));
	from = NEED(ibv_reg_mr(pd, source, PAGE, REMOTE));
	write_from(wrong ? old : sge_of(from, 8));
}

static void dead_rkey(void)
{
	struct place old = place_of(qp, to);

	NEED(!ibv_dereg_mr(to));
	to = NEED(ibv_reg_mr(pd, target, PAGE, REMOTE));
	post(qp, IBV_WR_RDMA_READ, sge_of(from, 8), wrong ? old : place_of(qp, to));
	await(qp);
}

static void dead_object(void)
{
	struct ibv_mr *mr = NEED(ibv_reg_mr(pd, source, PAGE, LOCAL));

	ibv_dereg_mr(mr);
	if (wrong)
		ibv_dereg_mr(mr);
}

static void dead_descriptor(void)
{
	int fd = new_dmabuf(0);

	if (wrong)
		close(fd);
	if (mmap(NULL, PAGE, PROT_READ, MAP_SHARED, fd, 0) != MAP_FAILED)
		close(fd);
}

static void overrun(void)
{
	struct ibv_qp *small = looped(new_qp(IBV_QPT_RC, 3, NULL, NULL));

	for (int i = 0; i < 10; i++) {
		post(small, IBV_WR_RDMA_WRITE, sge_of(from, 8), place_of(qp, to));
		if (!wrong)
			await(small);
	}
	destroy_qp(small);
}

static void child_destroys(void)
{
	struct ibv_cq *cq = NEED(ibv_create_cq(context, 1, NULL, NULL, 0));
	pid_t child = fork();

	if (!child)
		exit(ibv_destroy_cq(wrong ? cq : ibv_create_cq(context, 1, NULL, NULL, 0)));
	await_child(child);
	ibv_destroy_cq(cq);
}

static void child_posts(void)
{
	pid_t child = fork();

	if (!child) {
		if (wrong)
			post_receive(qp, sge_of(to, 8));
		exit(0);
	}
	await_child(child);
}

static void changed(void)
{
	post(qp, IBV_WR_RDMA_WRITE, sge_of(from, 8), place_of(qp, to));
	source[wrong ? 0 : 8]++;
	await(qp);
	source[0]++;
}

static void freed_receive(void)
{
	char *buffer = malloc(64);
	struct ibv_mr *mr = NEED(ibv_reg_mr(pd, buffer, 64, LOCAL));

	post_receive(qp, sge_of(mr, 64));
	if (!wrong)
		NEED(!ibv_modify_qp(qp, &(struct ibv_qp_attr){ IBV_QPS_ERR }, IBV_QP_STATE));
	free(buffer);
	NEED(!ibv_dereg_mr(mr));
}

static void early_ah(void)
{
	struct ibv_qp *datagrams = looped(new_qp(IBV_QPT_UD, 4, NULL, NULL));
	struct ibv_ah_attr path = path_to(place_of(datagrams, NULL));
	struct ibv_sge sge = sge_of(from, 8);
	struct ibv_send_wr *bad,
		wr = { .sg_list = &sge,
		       .num_sge = 1,
		       .opcode = IBV_WR_SEND,
		       .wr.ud = { NEED(ibv_create_ah(pd, &path)), datagrams->qp_num } };

	NEED(!ibv_post_send(datagrams, &wr, &bad));
	if (!wrong)
		await(datagrams);
	NEED(!ibv_destroy_ah(wr.wr.ud.ah));
	destroy_qp(datagrams);
}

static void undrained(void)
{
	struct ibv_srq *srq =
		NEED(ibv_create_srq(pd, &(struct ibv_srq_init_attr){ .attr = { 4, 1 } }));
	struct ibv_qp *user = looped(new_qp(IBV_QPT_RC, 4, srq, NULL));

	post_receive(user, sge_of(to, 64));
	post(user, IBV_WR_SEND, sge_of(from, 8), (struct place){});
	for (int i = 0; i < 2 && !wrong; i++)
		await(user);
	destroy_qp(user);
	NEED(!ibv_destroy_srq(srq));
}

static void unacknowledged(void)
{
	struct ibv_comp_channel *channel = NEED(ibv_create_comp_channel(context));
	struct ibv_qp *loud = looped(new_qp(IBV_QPT_RC, 4, NULL, channel));
	struct ibv_cq *cq;

	NEED(!ibv_req_notify_cq(loud->send_cq, 0));
	post(loud, IBV_WR_RDMA_WRITE, sge_of(from, 8), place_of(qp, to));
	NEED(!ibv_get_cq_event(channel, &cq, &(void *){ NULL }));
	ibv_ack_cq_events(cq, !wrong);
	destroy_qp(loud);
	NEED(!ibv_destroy_comp_channel(channel));
}

static void channel(void)
{
	struct ibv_comp_channel *made = NEED(ibv_create_comp_channel(context));

	if (!wrong)
		ibv_destroy_comp_channel(made);
}

static void list(void)
{
	struct ibv_device **devices = ibv_get_device_list(NULL);

	if (!wrong)
		ibv_free_device_list(devices);
}

static void cm_id(void)
{
	struct rdma_event_channel *events = NEED(rdma_create_event_channel());
	struct rdma_cm_id *id;

	NEED(!rdma_create_id(events, &id, NULL, RDMA_PS_TCP));
	if (!wrong)
		rdma_destroy_id(id);
	rdma_destroy_event_channel(events);
}

static void gem_handle(void)
{
	int gpu = open("/dev/dri/renderD128", O_RDWR), fd = new_dmabuf(0);
	uint32_t handle;

	NEED(!drmPrimeFDToHandle(gpu, fd, &handle));
	if (!wrong)
		drmCloseBufferHandle(gpu, handle);
	close(fd);
	close(gpu);
}

int main(int count, char **arguments)
{
	static const struct scenario scenarios[] = {
		SCENARIO(unmapped),
		SCENARIO(advised),
		SCENARIO(remapped),
		SCENARIO(attached),
		SCENARIO(lowered),
		SCENARIO(freed),
		SCENARIO(trimmed),
		SCENARIO(partly),
		SCENARIO(hooked),
		SCENARIO(dead_lkey),
		SCENARIO(dead_rkey),
		SCENARIO(dead_object),
		SCENARIO(dead_descriptor),
		SCENARIO(overrun),
		SCENARIO(child_destroys),
		SCENARIO(child_posts),
		SCENARIO(changed),
		SCENARIO(freed_receive),
		SCENARIO(early_ah),
		SCENARIO(undrained),
		SCENARIO(unacknowledged),
		SCENARIO(channel),
		SCENARIO(list),
		SCENARIO(cm_id),
		SCENARIO(gem_handle),
		{},
	};

	wrong = count > 2;
	open_device();
	from = NEED(ibv_reg_mr(pd, source, PAGE, REMOTE));
	to = NEED(ibv_reg_mr(pd, target, PAGE, REMOTE));
	qp = looped(new_qp(IBV_QPT_RC, 8, NULL, NULL));
	run_named(scenarios, arguments[1]);
	destroy_qp(qp);
	NEED(!ibv_dereg_mr(from) && !ibv_dereg_mr(to));
	close_device();
	return 0;
}
