#include "fuzz/executor/keys.h"

#include <rdma/ib_user_ioctl_verbs.h>

#include "seam/seam.h"
#include "seam/state/pool.h"

static PROGRAM_STATE struct key *newest;

struct key *key_add(const struct key *key)
{
	struct key *added = POOL_NEW(struct key);

	*added = *key;
	added->alive = true;
	added->device = current->device;
	added->since = key->under ? key->under->since : current->index;
	added->maker = current->name;
	added->older = newest;
	newest = added;
	return added;
}

void key_end(struct key *key)
{
	if (key)
		key->alive = false;
}

struct key *keys_newest(void)
{
	return newest;
}

bool key_is_reused(const struct key *key)
{
	for (const struct key *other = newest; other && !key->alive; other = other->older)
		if (other->alive && other->device == key->device && other->value == key->value)
			return true;
	return false;
}

enum finding_kind key_objection(const struct key_use *use)
{
	const struct key *key = use->key;

	if (!key->alive || (key->under && !key->under->alive))
		return FINDING_DEAD_KEY;
	if (key->pd != use->pd)
		return FINDING_OTHER_PD;
	if (key->qp && key->qp != use->qp)
		return FINDING_OTHER_QP;
	if ((key->access & use->right) != use->right)
		return FINDING_NO_RIGHT;
	if (use->address < key->iova ||
	    !range_fits(use->address - key->iova, use->length, key->length))
		return FINDING_OUTSIDE_KEY;
	return FINDING_NONE;
}

static bool is_on_demand(const struct key *key)
{
	return (key->under ?: key)->access & IB_UVERBS_ACCESS_ON_DEMAND;
}

bool key_is_doubtful(const struct key_use *use)
{
	const struct key *key = use->key;

	/*
	 * No key need be looked at for no bytes. A receive's key may have been revoked since it was
	 * posted, and a window may follow its MR through a change.
	 */
	if (!use->length || key->obscure ||
	    (key->under && (key->under->obscure || key_is_reused(key->under))))
		return true;
	if (key_objection(use))
		return false;
	/* An exporter may take its memory back, and an on-demand key needs the pages to be there.
	 */
	return key->store->untracked ||
	       (is_on_demand(key) && !store_view(key->store, key_place(use), use->length, true));
}

bool key_shows_store(const struct key_use *use)
{
	return is_on_demand(use->key) ||
	       !store_replaced_since(use->key->store, key_place(use), use->length, use->key->since);
}
