#include "fuzz/executor/borrows.h"

#include "seam/frame.h"

static void add_links(struct borrows *borrows, const struct link *link);

/* Whoever makes a thread domain, or a single-threaded CQ, promises that one thread at a time is in
 * it. */
static void add(struct borrows *borrows, const struct object *object, enum borrow_mode mode)
{
	struct borrow *borrow = borrows->all;

	if (!object || !object->resource)
		return;
	if (object->kind == KIND_TD || object->single_threaded) {
		mode = BORROW_EXCLUSIVE;
		borrows->is_serialised = true;
	}
	/* librdmacm keeps an id's queues in the id, and has no lock for those. */
	if (object->kind == KIND_CM_ID)
		mode = MAX(mode, BORROW_WORKING);
	while (borrow < borrows->all + borrows->count && borrow->resource != object->resource)
		borrow++;
	if (borrow < borrows->all + borrows->count) {
		borrow->mode = MAX(borrow->mode, mode);
		return;
	}
	if (borrows->count == MAX_BORROWS) {
		borrows->sharing = SHARING_NONE;
		return;
	}
	borrows->all[borrows->count++] = (struct borrow){ object->resource, mode };
	add(borrows, object->context, BORROW_SHARED);
	add_links(borrows, object->links);
	add_links(borrows, object->resource->links);
}

static void add_links(struct borrows *borrows, const struct link *link)
{
	for (; link; link = link->next)
		add(borrows, link->object, BORROW_SHARED);
}

static enum borrow_mode mode_of(enum sharing sharing, unsigned int argument, unsigned int use)
{
	if (use & (USE_ENDS | USE_UNIMPORTS | USE_REWIRES) ||
	    (!argument && (sharing == SHARING_OWNS || sharing == SHARING_RESIZES)))
		return BORROW_EXCLUSIVE;
	return (argument && sharing != SHARING_MOVES) || sharing == SHARING_USES ? BORROW_SHARED :
										   BORROW_WORKING;
}

/* ibv_open_device(3) forbids taking an event beside a destroy that may pass over EIO. */
static bool settings_forbid_sharing(const struct op *op)
{
	return setting(SETTING_SINGLE_THREADED) ||
	       (setting(SETTING_DISASSOC_DESTROY) && op_sharing(op) == SHARING_HEARS);
}

void borrows_of(struct borrows *borrows, const struct call *call)
{
	enum sharing sharing = op_sharing(call->op);

	borrows->sharing = settings_forbid_sharing(call->op) ? SHARING_NONE : sharing;
	borrows->count = 0;
	borrows->is_serialised = false;
	for_each_argument(i, call->op)
		if (call_reference(call, i) >= 0)
			add(borrows, model_object(call->values[i]),
			    mode_of(sharing, i, call->op->arguments[i].use));
}

static bool gives_work(const struct borrows *borrows)
{
	return borrows->sharing == SHARING_POSTS || borrows->sharing == SHARING_MOVES;
}

bool borrows_conflict(const struct borrows *one, const struct borrows *other)
{
	if (!one->sharing || !other->sharing || (gives_work(one) && gives_work(other)))
		return true;
	for (const struct borrow *mine = one->all; mine < one->all + one->count; mine++)
		for (const struct borrow *theirs = other->all; theirs < other->all + other->count;
		     theirs++)
			if (mine->resource == theirs->resource &&
			    mine->mode + theirs->mode >= BORROW_EXCLUSIVE)
				return true;
	return false;
}
