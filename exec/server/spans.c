/*
 * The memory that each client has pinned, and what happens when it gives some of that back. A
 * *span* is the range of one pin. The client keeps a copy of them, so that it need not ask at each
 * free().
 */
#include <inttypes.h>

#include "exec/server/traffic.h"

#define REACHES_PEERS                                                   \
	(IB_UVERBS_ACCESS_REMOTE_READ | IB_UVERBS_ACCESS_REMOTE_WRITE | \
	 IB_UVERBS_ACCESS_REMOTE_ATOMIC | IB_UVERBS_ACCESS_MW_BIND)

struct span {
	struct interval where;
	struct pin *pin;
	const struct uobject *object;
	struct span *next; /* of the same object */
	uint64_t serial;
	struct range
		blamed; /* the last release that was reported, which the allocator may then unmap */
};

struct tracked {
	const struct uobject *object;
	uint32_t key; /* or 0 */
	struct span *spans;
};

struct untold {
	struct pin_change change;
	struct untold *next;
};

static void tell_later(struct client *client, const struct span *span, bool pinned)
{
	struct untold *untold = POOL_NEW(struct untold);

	*untold = (struct untold){ { { span->pin->start, span->pin->length }, pinned },
				   client->untold };
	client->untold = untold;
}

/* The latest come first. Whatever is pinned is told at once, so no removal can overtake it. */
void spans_tell(struct client *client)
{
	struct reply *reply = &serving.reply;

	for (; client->untold && reply->change_count < ARRAY_SIZE(reply->changes);
	     client->untold = client->untold->next)
		reply->changes[reply->change_count++] = client->untold->change;
}

static struct handle *handle_of(const struct kernel_object *record)
{
	return CONTAINER_OF(record->through, struct handle, descriptor);
}

/* The ledger of objects calls these two whenever one is made, changed or destroyed. */
void pages_pin(const struct kernel_object *record)
{
	struct handle *handle = handle_of(record);
	const struct uobject *object = handle->opened.is_uverbs ?
					       uobject_at(uverbs_file_in(handle), record->handle) :
					       NULL;
	struct tracked *tracked;

	if (!object)
		return;
	tracked = POOL_NEW(struct tracked);
	tracked->object = object;
	if (object->type == OBJECT_MR || object->type == OBJECT_MW)
		tracked->key = ((const struct key_holder *)object)->key;
	handle->tracked =
		pool_grow(handle->tracked, &handle->capacity, record->handle, sizeof(void *));
	handle->tracked[record->handle] = tracked;
	for (size_t i = 0; i < ARRAY_SIZE(object->pins); i++) {
		struct pin *pin = object->pins[i];
		struct span *span;

		if (!pin || !pin->owner || pin->on_demand || !pin->length)
			continue;
		span = POOL_NEW(struct span);
		*span = (struct span){
			.pin = pin, object, tracked->spans, client_of(pin->owner)->span_count++
		};
		tracked->spans = span;
		intervals_add(&client_of(pin->owner)->spans, &span->where, pin->start,
			      pin->start + pin->length);
		tell_later(client_of(pin->owner), span, true);
	}
}

void pages_unpin(const struct kernel_object *record)
{
	struct handle *handle = handle_of(record);
	const struct tracked *tracked =
		record->handle < handle->capacity ? handle->tracked[record->handle] : NULL;

	if (!tracked)
		return;
	handle->tracked[record->handle] = NULL;
	if (tracked->key && serving.client && !handle->is_wrecked)
		misuse_bury_key(tracked->object->device,
				(struct dead_key){ tracked->key, record->type,
						   site_of(&record->made), serving.call.site });
	for (struct span *span = tracked->spans; span; span = span->next) {
		struct client *owner = client_of(span->pin->owner);

		intervals_remove(&owner->spans, &span->where);
		if (!owner->is_gone)
			tell_later(owner, span, false);
	}
}

static void lose_pages(const struct span *span, struct range range)
{
	struct lost_pages *lost;
	struct loss *loss;

	for (lost = span->pin->lost; lost; lost = lost->next)
		if (lost->start <= range.start && lost->end >= range.start + range.length)
			return;
	loss = POOL_NEW(struct loss);
	*loss = (struct loss){ birth_of(span->object), serving.call.site };
	lost = POOL_NEW(struct lost_pages);
	*lost = (struct lost_pages){ range.start, range.start + range.length, loss,
				     span->pin->lost };
	span->pin->lost = lost;
}

/*
 * An MR that only this side's own work can use is harmless until that does. So is an idle one in a
 * cache, whose key no peer is given again.
 */
static bool report_release(struct span *span, enum release how, struct range range)
{
	const struct key_holder *mr =
		span->object->type == OBJECT_MR ? (const struct key_holder *)span->object : NULL;
	bool has_cache = serving.call.values[4];

	if (pin_lost_in(span->pin, range.start - span->pin->start, range.length) ||
	    (how == RELEASE_UNMAP && span->blamed.start - range.start < range.length))
		return false;
	if (how != RELEASE_DROP && (!mr || (mr->access & REACHES_PEERS && !has_cache)))
		report(serving.host,
		       &(struct report){ how == RELEASE_FREE ? FINDING_FREED_WHILE_REGISTERED :
							       FINDING_UNMAPPED_WHILE_REGISTERED,
					 NULL, serving.call.site, birth_of(span->object) },
		       "%" PRIu64
		       " bytes are given back while the device can reach them through a live %s",
		       range.length, object_type_name(span->object->type));
	else if (mr && how != RELEASE_DROP && holds_use_memory(mr, range))
		report(serving.host,
		       REPORT(RELEASED_IN_FLIGHT, "buffer", serving.call.site,
			      birth_of(span->object)),
		       "%" PRIu64
		       " bytes are given back, but work that names them has not completed",
		       range.length);
	else
		return false;
	span->blamed = range;
	return true;
}

int64_t serve_release(void)
{
	struct range range = { serving.call.values[1], serving.call.values[2] };
	enum release how = serving.call.values[0];
	bool reported = false;

	for_each_overlap(where, &serving.client->spans, range.start, range.start + range.length) {
		struct span *span = CONTAINER_OF(where, struct span, where);

		/* Another thread may have had the address anew, and pinned it, before this call. */
		if (span->serial >= serving.call.values[3] || span->object->dead ||
		    (how == RELEASE_FREE && !block_holds_pin(range, where)))
			continue;
		reported = reported || report_release(span, how, range);
		if (how != RELEASE_FREE)
			lose_pages(span, range);
	}
	return 0;
}
