/* The keys check. Each scene makes the model and the device disagree about one MR's key. */
#include "fuzz/executor/keys.h"

#include "fuzz/ops/mr.h"
#include "tests/unit/support.h"

static const char traffic[] =
	DOMAIN "cq = ibv_create_cq(ctx)\n"
	       "qp = ibv_create_qp(pd, cq)\n"
	       "link = connect(qp)\n"
	       "source = memory()\n"
	       "local = ibv_reg_mr(pd, source)\n"
	       "cpu_write(mem=source)\n"
	       "mem = memory()\n"
	       "mr = ibv_reg_mr(pd, mem, length=4096, access=LOCAL_WRITE|REMOTE_WRITE)\n"
	       "cpu_write(mem=mem)\n"
	       "scene(mr=mr)\n"
	       "rdma_write(link, local, remote=mr, length=64)\n";

#define SCENE(name, mistake)                                                               \
	static void name(struct step *step)                                                \
	{                                                                                  \
		struct key *key =                                                          \
			((struct registration *)object(step, "mr")->resource->state)->key; \
		if (wrong)                                                                 \
			(mistake);                                                         \
		returned(step, 0);                                                         \
	}

SCENE(dead, key->alive = false)
SCENE(shorter, key->length--)
SCENE(longer, key->length++)
SCENE(fewer_rights, key->access &= ~IBV_ACCESS_REMOTE_WRITE)
SCENE(other_domain, key->pd = NULL)
SCENE(shifted, key->offset++)

static const struct row {
	scene_function *scene;
	const char *title;
} rows[] = {
	{ dead, "keys: access through a dead key in ibv_reg_mr" },
	{ shorter, "keys: access outside the key's range in ibv_reg_mr" },
	{ longer, "keys: valid access refused in ibv_reg_mr" },
	{ fewer_rights, "keys: access without the right in ibv_reg_mr" },
	{ other_domain, "keys: access from another PD in ibv_reg_mr" },
	{ shifted, "keys: wrong bytes in ibv_reg_mr" },
};

static void check_row(void **state)
{
	const struct row *row = *state;

	assert_only_wrong_fires(row->scene, traffic, row->title);
}

int main(void)
{
	struct CMUnitTest tests[ARRAY_SIZE(rows)];

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		tests[i] = (struct CMUnitTest){ rows[i].title, check_row,
						.initial_state = (void *)&rows[i] };
	return cmocka_run_group_tests(tests, NULL, NULL);
}
