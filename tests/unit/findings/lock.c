/* The ledger of locks. */
#include "tests/unit/findings/scenes.h"

static char locks[MAX_HELD_LOCKS + 1];

SCENE(keep_lock)
{
	seam_lock(&locks[0]);
	if (!wrong)
		seam_unlock(&locks[0]);
}

/* To destroy one lock does not release another. */
SCENE(destroy_other_lock)
{
	seam_lock(&locks[0]);
	seam_destroy_lock(&locks[1]);
	if (!wrong)
		seam_unlock(&locks[0]);
}

SCENE(destroy_lock)
{
	seam_lock(&locks[0]);
	if (!wrong)
		seam_unlock(&locks[0]);
	seam_destroy_lock(&locks[0]);
}

SCENE(lock_twice)
{
	seam_lock(&locks[0]);
	seam_lock(&locks[wrong ? 0 : 1]);
	seam_unlock(&locks[1]);
	seam_unlock(&locks[0]);
}

SCENE(unlock_twice)
{
	seam_lock(&locks[0]);
	for (int i = 0; i <= wrong; i++)
		seam_unlock(&locks[0]);
}

SCENE(lock_many)
{
	int count = MAX_HELD_LOCKS + wrong;

	for (int i = 0; i < count; i++)
		seam_lock(&locks[i]);
	for (int i = 0; i < count; i++)
		seam_unlock(&locks[i]);
}

const struct scene lock_scenes[] = {
	{ FINDING_LOCK_KEPT, keep_lock, "scene()", "scene" },
	{ FINDING_LOCK_KEPT, destroy_other_lock, "scene()", "scene" },
	{ FINDING_HELD_LOCK_DESTROYED, destroy_lock, "scene()", "scene" },
	{ FINDING_DEADLOCK, lock_twice, "scene()", "scene" },
	{ FINDING_LOCK_NOT_HELD, unlock_twice, "scene()", "scene" },
	{ FINDING_LOCKS_PILE_UP, lock_many, "scene()", "scene" },
	{},
};
