/* Keys and work requests. Each scene makes the model and the device disagree about a write. */
#include "fuzz/executor/keys.h"
#include "fuzz/ops/mr.h"
#include "mock/backend.h"
#include "tests/unit/findings/scenes.h"

#define CONNECTED(access)                                                   \
	DOMAIN "cq = ibv_create_cq(ctx)\n"                                  \
	       "qp = ibv_create_qp(pd, cq)\n"                               \
	       "idle = ibv_create_qp(pd, cq)\n"                             \
	       "link = connect(qp)\n"                                       \
	       "source = memory()\n"                                        \
	       "local = ibv_reg_mr(pd, source)\n"                           \
	       "cpu_write(mem=source)\n"                                    \
	       "mem = memory()\n"                                           \
	       "mr = ibv_reg_mr(pd, mem, length=4096, access=" access ")\n" \
	       "cpu_write(mem=mem)\n"
#define WRITABLE CONNECTED("LOCAL_WRITE|REMOTE_WRITE")
#define WRITE "rdma_write(link, local, remote=mr, length=64)"
#define SCENE_AND_WRITE WRITABLE "scene(mr=mr)\n" WRITE

static struct key *key_of(const struct step *step)
{
	return ((struct registration *)object(step, "mr")->resource->state)->key;
}

/* Changes what the model knows of the MR's key. */
#define KEY_SCENE(name, mistake)                \
	SCENE(name)                             \
	{                                       \
		struct key *key = key_of(step); \
		if (wrong)                      \
			(mistake);              \
	}

KEY_SCENE(dead, key->alive = false)
KEY_SCENE(shorter, key->length--)
KEY_SCENE(longer, key->length++)
KEY_SCENE(fewer_rights, key->access &= ~IBV_ACCESS_REMOTE_WRITE)
KEY_SCENE(other_pd, key->pd = NULL)
KEY_SCENE(shifted, key->offset++)

/* As a type 2 window is. */
SCENE(tie_to_qp)
{
	key_of(step)->qp = object(step, "qp")->resource;
}

static char *target;

static void work_and_scribble(void)
{
	mock_backend.progress();
	if (wrong)
		target[0]++;
}

SCENE(careless_device)
{
	target = pointer(step, "mem");
	editable_backend()->progress = work_and_scribble;
}

static void work_unless_wrong(void)
{
	if (!wrong)
		mock_backend.progress();
}

SCENE(stalled_device)
{
	editable_backend()->progress = work_unless_wrong;
}

const struct scene traffic_scenes[] = {
	{ FINDING_DEAD_KEY, dead, SCENE_AND_WRITE, "ibv_reg_mr" },
	{ FINDING_OUTSIDE_KEY, shorter, SCENE_AND_WRITE, "ibv_reg_mr" },
	{ FINDING_ACCESS_REFUSED, longer, SCENE_AND_WRITE, "ibv_reg_mr" },
	{ FINDING_NO_RIGHT, fewer_rights, SCENE_AND_WRITE, "ibv_reg_mr" },
	{ FINDING_OTHER_PD, other_pd, SCENE_AND_WRITE, "ibv_reg_mr" },
	{ FINDING_WRONG_BYTES, shifted, SCENE_AND_WRITE, "ibv_reg_mr" },
	{ FINDING_OTHER_QP, tie_to_qp, WRITABLE "scene(mr=mr, qp=idle)\n" WRITE, "ibv_reg_mr",
	  .quiet_text = WRITABLE "scene(mr=mr, qp=qp)\n" WRITE },
	{ FINDING_REFUSED_WRITE_LANDS, careless_device,
	  CONNECTED("LOCAL_WRITE") "scene(mem=mem)\n" WRITE " -> fails", "ibv_reg_mr" },
	{ FINDING_NO_COMPLETION, stalled_device, SCENE_AND_WRITE, "rdma_write" },
	{ FINDING_WORK_STAYS_POSTED, NULL, "provider rxe\n" WRITABLE WRITE " fail write:1",
	  "rdma_write", .quiet_text = "provider rxe\n" WRITABLE WRITE },
	{},
};
