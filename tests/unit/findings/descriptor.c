/* The ledger of descriptors. */
#include <fcntl.h>

#include <infiniband/verbs.h>

#include "tests/unit/findings/scenes.h"

#define DMABUF "fd = dma_heap_alloc()\n"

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

static void export_borrowed(struct step *step)
{
	int fd = object(step, "fd")->fd;

	made_descriptor(step, CALL(step, wrong ? fd : seam_duplicate(fd, 0)));
}

/* ibv_import_device() starts with fstat(), so this runs inside it. */
static int refuse_descriptor(int fd, const char *path, struct stat *status)
{
	if (wrong)
		seam_close(fd);
	return -EIO;
}

SCENE(failed_import)
{
	editable_backend()->stat = refuse_descriptor;
}

const struct scene descriptor_scenes[] = {
	{ FINDING_FD_LEAK, descriptor_leak, "scene()", "teardown" },
	{ FINDING_FD_ERROR_LEAK, descriptor_leak, "scene() -> EIO", "teardown" },
	{ FINDING_DOUBLE_CLOSE, double_close, "scene()", "scene" },
	{ FINDING_CALLERS_CLOSE, close_callers, DMABUF "scene(fd=fd)", "scene" },
	{ FINDING_FOREIGN_CLOSE, close_contexts, DOMAIN "scene(pd)", "ibv_cmd_alloc_async_fd" },
	{ FINDING_FD_NOT_OWNED, export_borrowed, DMABUF "scene_exports(fd)", "scene_exports" },
	{ FINDING_FAILURE_CLOSES_FD, failed_import,
	  CONTEXT "scene()\nibv_import_device(ctx) -> fails", "ibv_import_device" },
	{},
};
