/* Each check, with a scene in which it fires and the same scene put right. */
#include <fcntl.h>
#include <linux/dma-heap.h>
#include <pthread.h>
#include <sys/mman.h>

#include <infiniband/verbs.h>

#include "seam/libc/libc.h"
#include "tests/unit/support.h"

#define FORK "env RDMAV_FORK_SAFE=1\n"

/* Defines a scene whose body runs as the library. */
#define SCENE(name)                                 \
	static void name##_body(struct step *step); \
	static void name(struct step *step)         \
	{                                           \
		CALL_VOID(step, name##_body(step)); \
	}                                           \
	static void name##_body(struct step *step)

void library_assert(const char *, const char *, unsigned int,
		    const char *) __asm__("__wrap___assert_fail");
int library_wait(pthread_cond_t *, pthread_mutex_t *) __asm__("__wrap_pthread_cond_wait");

static void *map_pages(size_t count)
{
	void *address = NULL;

	seam_mmap(&address, count * PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
		  -1, 0);
	return address;
}

SCENE(heap_leak)
{
	void *block = seam_allocate(10, 0, 0);

	if (!wrong)
		seam_free(block, 0);
}

SCENE(double_free)
{
	void *block = seam_allocate(10, 0, 0);

	seam_free(block, 0);
	seam_free(wrong ? block : NULL, 0);
}

SCENE(wrong_allocator)
{
	seam_free(seam_allocate(10, 0, ALLOCATE_FOR_CALLBACK), wrong ? 0 : ALLOCATE_FOR_CALLBACK);
}

SCENE(inner_free)
{
	seam_free((char *)seam_allocate(PAGE_BYTES, PAGE_BYTES, 0) + wrong, 0);
}

SCENE(descriptor_leak)
{
	int fd = seam_open(AT_FDCWD, "/dev/null", O_RDONLY);

	seam_close(wrong ? -1 : fd);
}

SCENE(double_close)
{
	int fd = seam_open(AT_FDCWD, "/dev/null", O_RDONLY);

	seam_close(fd);
	seam_close(wrong ? fd : -1);
}

SCENE(close_callers)
{
	seam_close(wrong ? object(step, "fd")->fd : seam_duplicate(object(step, "fd")->fd, 0));
}

SCENE(close_contexts)
{
	const struct ibv_pd *pd = pointer(step, "pd");

	seam_close(wrong ? pd->context->async_fd : -1);
}

SCENE(mapping_leak)
{
	void *address = map_pages(1);

	if (!wrong)
		seam_munmap(address, PAGE_BYTES);
}

SCENE(double_unmap)
{
	void *address = map_pages(1);

	for (int i = 0; i <= wrong; i++)
		seam_munmap(address, PAGE_BYTES);
}

SCENE(short_unmap)
{
	seam_munmap(map_pages(2), wrong ? PAGE_BYTES : PAGE_BYTES + 1);
}

SCENE(offset_unmap)
{
	seam_munmap((char *)map_pages(2) + wrong * PAGE_BYTES, 2 * PAGE_BYTES);
}

SCENE(segment_leak)
{
	int id = seam_shmget(PAGE_BYTES, 0600);

	if (!wrong)
		seam_shmremove(id);
}

SCENE(object_leak)
{
	struct ibv_pd *pd = ibv_alloc_pd(((struct ibv_pd *)pointer(step, "pd"))->context);

	if (!wrong)
		ibv_dealloc_pd(pd);
}

SCENE(unrelated_destroy)
{
	struct ibv_pd *other = pointer(step, "pd"), *pd = ibv_alloc_pd(other->context);

	pd->handle = wrong ? other->handle : pd->handle;
	ibv_dealloc_pd(pd);
}

SCENE(stale_destroy)
{
	struct ibv_pd *pd = ibv_alloc_pd(((struct ibv_pd *)pointer(step, "pd"))->context);
	struct ibv_pd *twin = ibv_import_pd(pd->context, pd->handle);

	ibv_dealloc_pd(pd);
	if (wrong)
		ibv_dealloc_pd(twin);
	else
		ibv_unimport_pd(twin);
}

SCENE(pretended_destroy)
{
	if (wrong)
		ibv_unimport_pd(pointer(step, "pd"));
	else
		ibv_dealloc_pd(pointer(step, "pd"));
}

static void free_around_mr(struct step *step, size_t alignment)
{
	void *block = seam_allocate(100, alignment, 0);
	struct ibv_mr *mr = ibv_reg_mr(pointer(step, "pd"), block, 100, 0);

	if (wrong)
		seam_free(block, 0);
	ibv_dereg_mr(mr);
	seam_free(block, 0);
}

SCENE(free_pinned_pages)
{
	free_around_mr(step, PAGE_BYTES);
}

SCENE(free_pinned_block)
{
	free_around_mr(step, 0);
}

SCENE(unprotect)
{
	seam_madvise(pointer(step, "mem"), PAGE_BYTES, wrong ? MADV_DOFORK : MADV_DONTFORK);
}

int ibv_dontfork_range(void *base, size_t size);
int ibv_dofork_range(void *base, size_t size);

SCENE(release_twice)
{
	void *page = map_pages(1);

	ibv_dontfork_range(page, PAGE_BYTES);
	for (int i = 0; i <= wrong; i++)
		ibv_dofork_range(page, PAGE_BYTES);
	seam_munmap(page, PAGE_BYTES);
}

SCENE(overprotect)
{
	seam_madvise(pointer(step, "mem"), PAGE_BYTES, wrong ? MADV_DONTFORK : MADV_DOFORK);
}

SCENE(release_protected)
{
	void *address = map_pages(1);

	seam_madvise(address, PAGE_BYTES, MADV_DONTFORK);
	if (!wrong)
		seam_madvise(address, PAGE_BYTES, MADV_DOFORK);
	seam_munmap(address, PAGE_BYTES);
}

SCENE(keep_lock)
{
	seam_lock(&wrong);
	if (!wrong)
		seam_unlock(&wrong);
}

SCENE(destroy_lock)
{
	seam_lock(&wrong);
	seam_destroy_lock(wrong ? (void *)&program : &wrong);
}

SCENE(lock_twice)
{
	seam_lock(&wrong);
	seam_lock(wrong ? (void *)&wrong : &program);
	seam_unlock(&program);
	seam_unlock(&wrong);
}

SCENE(unlock_twice)
{
	seam_lock(&wrong);
	for (int i = 0; i <= wrong; i++)
		seam_unlock(&wrong);
}

SCENE(assertion)
{
	if (wrong)
		library_assert("false", "file.c", 1, "function");
}

SCENE(endless_wait)
{
	if (wrong)
		library_wait(NULL, NULL);
}

SCENE(null_pointer)
{
	volatile bool *place = wrong ? NULL : &wrong;

	*place = false; // NOLINT(clang-analyzer-core.NullDereference)
}

SCENE(spin)
{
	crashes_limit_time(wrong);
	while (*(volatile bool *)&wrong)
		;
}

static void valid_fails(struct step *step)
{
	invalid_if(step, !wrong, "it is invalid");
	returned(step, CALL(step, EINVAL));
}

static void invalid_succeeds(struct step *step)
{
	invalid_if(step, true, "it is invalid");
	returned(step, CALL(step, wrong ? 0 : EINVAL));
}

static void negative_errno(struct step *step)
{
	unsure_if(step, true);
	returned(step, CALL(step, wrong ? -EINVAL : EINVAL));
}

static void no_errno(struct step *step)
{
	unsure_if(step, true);
	made(step, CALL(step, (errno = wrong ? 0 : ENOMEM, NULL)));
}

static void other_errno(struct step *step)
{
	returned(step, CALL(step, wrong ? EIO : EBUSY));
}

static void destroy_and_fail(struct step *step)
{
	returned(step, CALL(step, ibv_dealloc_pd(pointer(step, "pd")) ?: wrong * EIO));
}

/* The PD's maker also makes one for itself. */
static void keep_companion(struct step *step)
{
	static struct ibv_pd *own;

	if (step->call->op->makes) {
		own = CALL(step, ibv_alloc_pd(pointer(step, "ctx")));
		made_in_kernel(step, CALL(step, ibv_alloc_pd(pointer(step, "ctx"))), OBJECT_PD);
		return;
	}
	returned(step, CALL(step, ibv_dealloc_pd(pointer(step, "pd")) ?:
					  wrong			      ? (seam_free(own, 0), 0) :
									ibv_dealloc_pd(own)));
}

static void wrong_member(struct step *step)
{
	returned(step, CALL(step, 0));
	verify(!wrong, "member");
}

static int register_and_release(struct step *step, size_t length)
{
	return ibv_dereg_mr(ibv_reg_mr(pointer(step, "pd"), pointer(step, "mem"), length, 0));
}

static void altered_field(struct step *step)
{
	intend(VERB_REG_MR);
	intend_field(FIELD_LENGTH, 100);
	returned(step, CALL(step, register_and_release(step, 100 + wrong)));
}

static void extra_field(struct step *step)
{
	intend(VERB_REG_MR);
	intend_no_field(wrong ? FIELD_IOVA : FIELD_FD);
	returned(step, CALL(step, register_and_release(step, 100)));
}

static void no_request(struct step *step)
{
	intend(VERB_REG_MR);
	returned(step, CALL(step, wrong ? 0 : register_and_release(step, 100)));
}

static int allocate_carelessly(size_t length)
{
	struct dma_heap_allocation_data args = { .len = length, .fd_flags = O_RDWR };
	int heap = seam_open(AT_FDCWD, "/dev/dma_heap/system", O_RDONLY);

	if (!seam_buffer_ioctl(heap, DMA_HEAP_IOCTL_ALLOC, &args))
		seam_close(args.fd);
	return seam_close(heap);
}

static void ignored_refusal(struct step *step)
{
	returned_negative(step, CALL(step, allocate_carelessly(wrong ? 0 : PAGE_BYTES)));
}

static const struct row {
	scene_function *scene;
	const char *text, *title;
} rows[] = {
	{ heap_leak, "scene()", "heap: leak in teardown" },
	{ double_free, "scene()", "heap: double free in scene" },
	{ wrong_allocator, "scene()", "heap: free through the wrong allocator in scene" },
	{ inner_free, "scene()", "heap: free of a wrong pointer in scene" },
	{ descriptor_leak, "scene()", "descriptors: leak in teardown" },
	{ double_close, "scene()", "descriptors: double close in scene" },
	{ close_callers, "fd = dma_heap_alloc()\nscene(fd=fd)",
	  "descriptors: close of the caller's descriptor in scene" },
	{ close_contexts, DOMAIN "scene(pd)",
	  "descriptors: close of another's descriptor in ibv_cmd_alloc_async_fd" },
	{ mapping_leak, "scene()", "mappings: leak in teardown" },
	{ double_unmap, "scene()", "mappings: double unmap in scene" },
	{ short_unmap, "scene()", "mappings: unmap of a wrong length in scene" },
	{ offset_unmap, "scene()", "mappings: unmap at a wrong address in scene" },
	{ segment_leak, "scene()", "mappings: shared memory segment never removed in teardown" },
	{ object_leak, DOMAIN "scene(pd)", "kernel objects: object left with no wrapper in scene" },
	{ keep_companion, CONTEXT "pd = scene_makes(ctx)\nscene_destroys(pd)",
	  "kernel objects: object outlives what it was made for in scene_destroys" },
	{ unrelated_destroy, DOMAIN "scene(pd)",
	  "kernel objects: destroy of an unrelated object in ibv_cmd_dealloc_pd" },
	{ stale_destroy, DOMAIN "scene(pd)",
	  "kernel objects: destroy of a stale handle in ibv_cmd_dealloc_pd" },
	{ pretended_destroy, DOMAIN "scene_destroys(pd)",
	  "kernel objects: object outlives its wrapper in scene_destroys" },
	{ free_pinned_pages, DOMAIN "scene(pd)",
	  "pinned memory: release of memory that the device can reach in scene" },
	{ free_pinned_block, DOMAIN "scene(pd)",
	  "pinned memory: release of memory that the device can reach in scene" },
	{ unprotect, FORK MEMORY "ibv_reg_mr(pd, mem)\nscene(mem=mem)",
	  "fork protection: pinned page is not protected in scene" },
	{ overprotect, FORK MEMORY "scene(mem=mem)",
	  "fork protection: page stays protected with no registration in scene" },
	{ release_twice, FORK CONTEXT "scene()",
	  "fork protection: page is left miscounted in teardown" },
	{ release_protected, "scene()",
	  "fork protection: release of memory that is still protected in scene" },
	{ keep_lock, "scene()", "locks: lock still held after the call in scene" },
	{ destroy_lock, "scene()", "locks: lock still held after the call in scene" },
	{ lock_twice, "scene()", "locks: deadlock in scene" },
	{ unlock_twice, "scene()", "locks: release of a lock that is not held in scene" },
	{ assertion, "scene()", "assertion: failed in scene" },
	{ endless_wait, "scene()", "hang: endless wait in scene" },
	{ spin, "scene()", "hang: no return in scene" },
	{ null_pointer, "scene()", "sanitizer: null dereference in scene" },
	{ valid_fails, "scene()", "results: valid call fails in scene" },
	{ invalid_succeeds, "scene()", "results: invalid call succeeds in scene" },
	{ negative_errno, "scene()", "results: result that is no errno in scene" },
	{ no_errno, CONTEXT "scene_makes(ctx)", "results: failure without errno in scene_makes" },
	{ other_errno, "scene() -> EBUSY", "results: not the stated result in scene" },
	{ destroy_and_fail, DOMAIN "scene_destroys(pd)",
	  "results: failure that cannot be retried in scene_destroys" },
	{ wrong_member, "scene()", "results: wrong member in scene" },
	{ altered_field, MEMORY "scene(pd, mem)",
	  "requests: field differs from what the caller passed in scene" },
	{ extra_field, MEMORY "scene(pd, mem)",
	  "requests: field that the caller did not ask for in scene" },
	{ no_request, MEMORY "scene(pd, mem)",
	  "requests: success that the kernel never gave in scene" },
	{ ignored_refusal, "scene()", "requests: success that the kernel never gave in scene" },
};

static void check_row(void **state)
{
	const struct row *row = *state;

	assert_only_wrong_fires(row->scene, row->text, row->title);
}

int main(void)
{
	struct CMUnitTest tests[ARRAY_SIZE(rows)];

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		tests[i] = (struct CMUnitTest){ rows[i].title, check_row,
						.initial_state = (void *)&rows[i] };
	return cmocka_run_group_tests(tests, NULL, NULL);
}
