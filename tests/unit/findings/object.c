/* The ledger of kernel objects. */
#include <infiniband/verbs.h>
#include <radeon_bo.h>
#include <radeon_bo_int.h>

#include "tests/unit/findings/scenes.h"

#define RADEON                                        \
	"gpu = open_gpu(driver=RADEON)\n"             \
	"manager = radeon_bo_manager_gem_ctor(gpu)\n" \
	"rbo = radeon_bo_open(manager)\n"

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

static void pretended_make(struct step *step)
{
	static struct ibv_pd bare;

	made_in_kernel(step, CALL(step, wrong ? &bare : ibv_alloc_pd(pointer(step, "ctx"))),
		       OBJECT_PD);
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

/* A PD is made through an imported context, and destroyed through the original. */
SCENE(close_twin_early)
{
	struct ibv_context *original = ((struct ibv_pd *)pointer(step, "pd"))->context;
	struct ibv_context *twin = ibv_import_device(seam_duplicate(original->cmd_fd, 0));
	struct ibv_pd *pd = ibv_alloc_pd(twin);

	pd->context = original;
	if (wrong)
		ibv_close_device(twin);
	ibv_dealloc_pd(pd);
	if (!wrong)
		ibv_close_device(twin);
}

static struct radeon_bo_int *first_buffer;

static struct radeon_bo *open_first_again(struct radeon_bo_manager *manager, uint32_t name,
					  uint32_t size, uint32_t alignment, uint32_t domains,
					  uint32_t flags)
{
	static struct radeon_bo_int copy;

	first_buffer->cref++;
	copy = *first_buffer;
	return (struct radeon_bo *)(wrong ? &copy : first_buffer);
}

/* The manager's next buffer has the GEM handle of this one. */
SCENE(share_handle)
{
	static struct radeon_bo_funcs functions;

	first_buffer = pointer(step, "rbo");
	functions = *first_buffer->bom->funcs;
	functions.bo_open = open_first_again;
	first_buffer->bom->funcs = &functions;
}

const struct scene object_scenes[] = {
	{ FINDING_NO_WRAPPER, object_leak, DOMAIN "scene(pd)", "scene" },
	{ FINDING_UNRELATED_DESTROY, unrelated_destroy, DOMAIN "scene(pd)", "ibv_cmd_dealloc_pd" },
	{ FINDING_STALE_DESTROY, stale_destroy, DOMAIN "scene(pd)", "ibv_cmd_dealloc_pd" },
	{ FINDING_OUTLIVES_WRAPPER, pretended_destroy, DOMAIN "scene_destroys(pd)",
	  "scene_destroys" },
	{ FINDING_NO_KERNEL_OBJECT, pretended_make, CONTEXT "scene_makes(ctx)", "scene_makes" },
	{ FINDING_OUTLIVES_OWNER, keep_companion,
	  CONTEXT "pd = scene_makes(ctx)\nscene_destroys(pd)", "scene_destroys" },
	{ FINDING_OUTLIVES_CONTEXT, close_twin_early, DOMAIN "scene(pd)", "ibv_cmd_alloc_pd" },
	{ FINDING_SECOND_WRAPPER, share_handle, RADEON "scene(rbo=rbo)\nradeon_bo_open(manager)",
	  "radeon_bo_open" },
	{},
};
