/*
 * The calls of program.vf as straight C: the libraries' own work, and so the limit of our speed.
 *
 * It has the targets' sanitizers and their fake kernel. The linker leads the libraries' calls past
 * the seam, so there are no faults, no ledgers and no checks.
 *
 * Usage: straight cold|warm|reused -runs=N
 *   cold    opens and closes a context around the 16 calls
 *   warm    restores a snapshot of an open one, and closes it
 *   reused  makes only the 16 calls
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include <rdma/rdma_user_ioctl_cmds.h>

#include "fuzz/ops/compat.h"
#include "mock/backend.h"
#include "seam/libc/wrap.h"
#include "seam/state/pool.h"

/* The fake kernel frees nothing by itself, so it starts afresh after this many runs. */
#define RUNS_ON_A_MACHINE 64
#define MEMORY_BYTES (4 * PAGE_BYTES)
#define LARGE_BYTES (32 << 10)

#define NEED(expression)                            \
	({                                          \
		__auto_type needed_ = (expression); \
		if (!needed_) {                     \
			perror(#expression);        \
			exit(1);                    \
		}                                   \
		needed_;                            \
	})

/* The context: malloc() would ask the real kernel for it each time, which the targets do not. */
static struct range large;
/* Blocks that are made on the way to the snapshot lie here, and so come back with it. */
static char lasting[16 << 10] __attribute__((aligned(16)));
static size_t lasting_used;
static bool recording;

WRAP(void *, seam_allocate, size_t size, size_t alignment, unsigned int flags)
{
	(void)alignment;
	if (size >= LARGE_BYTES) {
		large = (struct range){
			(uintptr_t)mock_backend.allocate_pages(size, PAGE_BYTES, false), size
		};
		return memset(to_pointer(large.start), 0, size);
	}
	if (!recording)
		return flags ? calloc(1, size) : malloc(size);
	lasting_used += align_up(size, 16);
	return lasting_used <= sizeof(lasting) ? &lasting[lasting_used - align_up(size, 16)] : NULL;
}

WRAP(void, seam_free, void *pointer, unsigned int flags)
{
	(void)flags;
	if (pointer && pointer == to_pointer(large.start))
		mock_backend.free_pages(pointer, large.length);
	else if ((uintptr_t)pointer - (uintptr_t)lasting >= sizeof(lasting))
		free(pointer);
}

WRAP(int, seam_open, int directory, const char *path, int flags)
{
	return mock_backend.open(directory, path, flags);
}

WRAP(int, seam_close, int fd)
{
	return mock_backend.close(fd);
}

WRAP(int, seam_ioctl, int fd, unsigned long number, void *argument)
{
	struct uverbs_request request;

	uverbs_decode_ioctl(&request, argument, RELEASE(7, 2));
	return mock_backend.ioctl(fd, number, argument, &request);
}

WRAP(int, seam_mmap, void **address, size_t length, int protection, int flags, int fd, off_t offset)
{
	return mock_backend.mmap(address, length, protection, flags, fd, offset);
}

WRAP(int, seam_munmap, void *address, size_t length)
{
	return mock_backend.munmap(address, length);
}

WRAP(void, seam_lock, const volatile void *lock)
{
	(void)lock;
}
ALIAS(seam_unlock, seam_lock);

static struct ibv_context *open_context(void)
{
	struct ibv_device **list = NEED(ibv_get_device_list(NULL));
	struct ibv_context *context = NEED(ibv_open_device(NEED(*list)));

	ibv_free_device_list(list);
	return context;
}

static void make_and_destroy(struct ibv_context *context, char *memory)
{
	const int access = IBV_ACCESS_LOCAL_WRITE;
	struct ibv_mr_init_attr whole = {
		.addr = memory, .length = MEMORY_BYTES, .access = access, .comp_mask = REG_MR_ADDR
	};
	struct ibv_pd *pd = NEED(ibv_alloc_pd(context));
	struct ibv_mr *first = NEED((ibv_reg_mr)(pd, memory, PAGE_BYTES, access));
	struct ibv_mr *second = NEED((ibv_reg_mr)(pd, memory + PAGE_BYTES, 2 * PAGE_BYTES, access));
	struct ibv_mr *extended = NEED(ibv_reg_mr_ex(pd, &whole));
	struct ibv_mw *mw = NEED(ibv_alloc_mw(pd, IBV_MW_TYPE_1));
	struct ibv_dm *dm =
		NEED(ibv_alloc_dm(context, &(struct ibv_alloc_dm_attr){ .length = 256 }));
	struct ibv_mr *dm_mr = NEED(ibv_reg_dm_mr(pd, dm, 0, 256, access | IBV_ACCESS_ZERO_BASED));
	struct mlx5dv_devx_umem *umem =
		NEED(mlx5dv_devx_umem_reg(context, memory, MEMORY_BYTES, access));

	NEED(!mlx5dv_devx_umem_dereg(umem));
	NEED(!ibv_dereg_mr(dm_mr));
	NEED(!ibv_free_dm(dm));
	NEED(!ibv_dealloc_mw(mw));
	NEED(!ibv_dereg_mr(extended));
	NEED(!ibv_dereg_mr(second));
	NEED(!ibv_dereg_mr(first));
	NEED(!ibv_dealloc_pd(pd));
}

/* Returns the memory to register. */
static char *start_machine(void)
{
	static const struct settings settings;
	void *memory;

	seam.backend = &mock_backend;
	seam.settings = &settings;
	mock_backend.begin(&settings);
	NEED(!mock_backend.mmap(&memory, MEMORY_BYTES, PROT_READ | PROT_WRITE,
				MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
	return memory;
}

static void run_on_a_machine(bool cold)
{
	struct ibv_context *context = NULL;
	char *memory = start_machine();

	for (int run = 1; run <= RUNS_ON_A_MACHINE; run++) {
		context = context ?: open_context();
		make_and_destroy(context, memory);
		if (cold || run == RUNS_ON_A_MACHINE) {
			NEED(!ibv_close_device(context));
			context = NULL;
		}
	}
	seam_end();
}

static void run_warm(long runs)
{
	struct snapshot *snapshot = snapshot_new();
	char *memory = start_machine();
	struct ibv_context *context;

	recording = true;
	context = open_context();
	recording = false;
	snapshot_keep(snapshot, lasting, lasting_used);
	NEED(seam_save(snapshot));
	while (runs--) {
		make_and_destroy(context, memory);
		NEED(!ibv_close_device(context));
		seam_end();
		seam.backend = &mock_backend;
		snapshot_restore(snapshot);
	}
}

int main(int count, char **arguments)
{
	long runs;

	if (count != 3 || sscanf(arguments[2], "-runs=%ld", &runs) != 1) {
		fputs("usage: straight cold|warm|reused -runs=N\n", stderr);
		return 2;
	}
	if (!strcmp(arguments[1], "warm"))
		run_warm(runs);
	else
		for (; runs > 0; runs -= RUNS_ON_A_MACHINE)
			run_on_a_machine(!strcmp(arguments[1], "cold"));
	return 0;
}
