/* Pinned memory, and its protection from fork(). */
#include <sys/mman.h>

#include <infiniband/verbs.h>

#include "tests/unit/findings/scenes.h"

#define FORK "env RDMAV_FORK_SAFE=1\n"
#define REGISTER "ibv_reg_mr(pd, mem)\n"
#define OTHER_GONE "second_provider mlx5\n" DOMAIN "remove_device(device=1)\n"
#define UMEM_TWINS                                     \
	FORK "ctx = mlx5dv_open_device()\n"            \
	     "mem = memory()\n"                        \
	     "umem = mlx5dv_devx_umem_reg(ctx, mem)\n" \
	     "twin = mlx5dv_devx_umem_import(ctx, umem)\n"

int ibv_dontfork_range(void *base, size_t size);
int ibv_dofork_range(void *base, size_t size);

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

SCENE(overprotect)
{
	seam_madvise(pointer(step, "mem"), PAGE_BYTES, wrong ? MADV_DONTFORK : MADV_DOFORK);
}

SCENE(release_twice)
{
	void *page = map_pages(1);

	ibv_dontfork_range(page, PAGE_BYTES);
	for (int i = 0; i <= wrong; i++)
		ibv_dofork_range(page, PAGE_BYTES);
	seam_munmap(page, PAGE_BYTES);
}

SCENE(release_protected)
{
	void *address = map_pages(1);

	seam_madvise(address, PAGE_BYTES, MADV_DONTFORK);
	if (!wrong)
		seam_madvise(address, PAGE_BYTES, MADV_DOFORK);
	seam_munmap(address, PAGE_BYTES);
}

/* A new page is mapped over one that is registered. */
SCENE(replace_page)
{
	void *address = pointer(step, "mem");

	seam_mmap(&address, PAGE_BYTES, PROT_READ | PROT_WRITE,
		  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
	if (!wrong)
		seam_madvise(address, PAGE_BYTES, MADV_DONTFORK);
}

const struct scene page_scenes[] = {
	{ FINDING_PINNED_RELEASE, free_pinned_pages, DOMAIN "scene(pd)", "scene" },
	{ FINDING_PINNED_RELEASE, free_pinned_block, DOMAIN "scene(pd)", "scene" },
	{ FINDING_PINNED_RELEASE, free_pinned_pages, OTHER_GONE "scene(pd)", "scene" },
	{ FINDING_PINNED_RELEASE, free_pinned_block, OTHER_GONE "scene(pd)", "scene" },
	{ FINDING_PAGE_UNPROTECTED, unprotect, FORK MEMORY REGISTER "scene(mem=mem)", "scene" },
	{ FINDING_PAGE_OVERPROTECTED, overprotect, FORK MEMORY "scene(mem=mem)", "scene" },
	{ FINDING_PAGE_MISCOUNTED, release_twice, FORK CONTEXT "scene()", "teardown" },
	{ FINDING_PROTECTED_RELEASE, release_protected, "scene()", "scene" },
	{ FINDING_REMAP_UNPROTECTED, replace_page, FORK MEMORY REGISTER "scene(mem=mem)\n" REGISTER,
	  "ibv_reg_mr" },
	{ FINDING_PAGES_STAY_PROTECTED, NULL,
	  UMEM_TWINS "mlx5dv_devx_umem_dereg(twin)\nmlx5dv_devx_umem_unimport(umem)",
	  "mlx5dv_devx_umem_unimport",
	  .quiet_text =
		  UMEM_TWINS "mlx5dv_devx_umem_dereg(umem)\nmlx5dv_devx_umem_unimport(twin)" },
	{},
};
