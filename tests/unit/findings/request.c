/* Whether the kernel is asked for what the caller meant, and is believed. */
#include <errno.h>
#include <fcntl.h>
#include <linux/dma-heap.h>

#include <infiniband/verbs.h>

#include "tests/unit/findings/scenes.h"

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

static int register_twice(struct step *step, bool refusal_between, int result)
{
	register_and_release(step, 100);
	if (refusal_between)
		allocate_carelessly(0);
	allocate_carelessly(PAGE_BYTES);
	register_and_release(step, 200);
	return result;
}

static void play_two_requests(struct step *step, bool refusal_between, int result)
{
	intend(VERB_REG_MR);
	intend_field(FIELD_LENGTH, 100);
	unsure_if(step, true);
	returned(step, CALL(step, register_twice(step, refusal_between, result)));
}

static void undone_without_cause(struct step *step)
{
	play_two_requests(step, !wrong, EINVAL);
}

static void undone_yet_successful(struct step *step)
{
	play_two_requests(step, true, wrong ? 0 : EINVAL);
}

static void ignored_refusal(struct step *step)
{
	returned_negative(step, CALL(step, allocate_carelessly(wrong ? 0 : PAGE_BYTES)));
}

const struct scene request_scenes[] = {
	{ FINDING_FIELD_DIFFERS, altered_field, MEMORY "scene(pd, mem)", "scene" },
	{ FINDING_FIELD_DIFFERS, undone_without_cause, MEMORY "scene(pd, mem)", "scene" },
	{ FINDING_FALSE_SUCCESS, undone_yet_successful, MEMORY "scene(pd, mem)", "scene" },
	{ FINDING_EXTRA_FIELD, extra_field, MEMORY "scene(pd, mem)", "scene" },
	{ FINDING_FALSE_SUCCESS, no_request, MEMORY "scene(pd, mem)", "scene" },
	{ FINDING_FALSE_SUCCESS, ignored_refusal, "scene()", "scene" },
	{},
};
