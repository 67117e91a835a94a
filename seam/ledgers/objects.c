/* The ledger of kernel objects. */
#include <inttypes.h>
#include <string.h>

#include "base/sanitizer.h"
#include "seam/frame.h"
#include "seam/ledgers/ledgers.h"
#include "seam/state/pool.h"

/* The kernel orders a destroy before the making of another object, which may get its number. */
static uint64_t numbers_of[OBJECT_TYPE_COUNT];

/* The library makes these for itself, and may keep them for as long as the context lives. */
static bool is_internal(enum object_type type)
{
	return type == OBJECT_UAR;
}

struct kernel_object *object_find(const struct open_file *file, uint64_t handle)
{
	return handle < file->capacity ? file->objects[handle] : NULL;
}

static bool may_destroy(const struct kernel_object *object)
{
	if (object == current->target || current->any_target || object->made.call == current->index)
		return true;
	if (object->owner && object->owner == current->polled)
		return true;
	/* An unimport has no target, and takes with it what its own wrapper kept. */
	if (object->owner && (current->target || !object->kept))
		return object->owner == current->target;
	return current->releases && !object->claimed;
}

struct kernel_object *objects_check_destroy(const struct open_file *file, enum object_type type,
					    uint64_t handle)
{
	struct kernel_object *object = object_find(file, handle);

	if (object && !object->alive && current->stale_target)
		return object;
	if (!object)
		finding_assert(FINDING(STALE_DESTROY, .fatal = true),
			       "handle %" PRIu64 " never named a %s", handle,
			       object_type_name(type));
	else if (!object->alive)
		finding_assert(FINDING(STALE_DESTROY, .made = &object->made,
				       .released = &object->released, .fatal = true),
			       "the %s with handle %" PRIu64 " is already gone",
			       object_type_name(object->type), handle);
	else if (object->type != type || !may_destroy(object))
		finding_assert(FINDING(UNRELATED_DESTROY, .made = &object->made, .fatal = true),
			       "handle %" PRIu64
			       " names a %s that is in use, not the %s that was meant",
			       handle, object_type_name(object->type), object_type_name(type));
	return object;
}

static void change(struct kernel_object *object, const struct event *event)
{
	if (event->sets_paging)
		object->on_demand = event->on_demand;
	if (!event->sets_pins && !event->moves_ring)
		return;
	pages_unpin(object);
	if (event->moves_ring) {
		object->pin_count = MAX(object->pin_count, 1);
		object->pins[0] = event->pins[0];
	} else {
		object->pin_count = object->on_demand ? 0 : event->pin_count;
		memcpy(object->pins, event->pins, sizeof(object->pins));
	}
	pages_pin(object);
}

static void retire(struct kernel_object *object)
{
	pages_unpin(object);
	object->alive = false;
	order_release(&numbers_of[object->type]);
	if (object->owner)
		object->owner->companions--;
	origin_capture(&object->released);
}

static struct kernel_object *add(const struct descriptor *descriptor, const struct event *event)
{
	struct kernel_object *object = POOL_NEW(struct kernel_object);
	struct open_file *file = descriptor->file;

	object->type = event->object;
	object->handle = event->handle;
	object->alive = true;
	order_acquire(&numbers_of[object->type]);
	object->through = descriptor;
	origin_capture(&object->made);
	file->objects = pool_grow(file->objects, &file->capacity, event->handle, sizeof(void *));
	file->objects[event->handle] = object;
	object->made_before = current->made;
	current->made = object;
	return object;
}

void objects_apply(const struct descriptor *descriptor, const struct event *event)
{
	struct kernel_object *object = object_find(descriptor->file, event->handle);

	/* Importing a buffer again gives its existing handle, and counts nothing. */
	if (event->type == EVENT_MADE && event->object == OBJECT_GEM && object && object->alive)
		return;
	if (event->type == EVENT_MADE)
		change(add(descriptor, event), event);
	else if (event->type == EVENT_CHANGED && object)
		change(object, event);
	else if (event->type == EVENT_DESTROYED && object && object->alive)
		retire(object);
}

struct kernel_object *objects_claim(enum object_type type)
{
	for (struct kernel_object *object = current->made; object; object = object->made_before) {
		if (object->alive && object->type == type && !object->claimed) {
			object->claimed = true;
			return object;
		}
	}
	return NULL;
}

void objects_keep(enum object_type type, struct kernel_object *owner)
{
	for (struct kernel_object **at = &current->made, *object; (object = *at);) {
		if (!object->alive || object->type != type) {
			at = &object->made_before;
			continue;
		}
		*at = object->made_before;
		object->kept = true;
		object->owner = owner;
		if (owner)
			owner->companions++;
	}
}

void objects_check_unclaimed(bool opened)
{
	struct kernel_object *result = current->made;

	while (result && !result->claimed)
		result = result->made_before;
	for (struct kernel_object *object = current->made; object; object = object->made_before) {
		if (current->any_target)
			object->claimed = !is_internal(object->type);
		if (!object->alive || object->claimed || is_internal(object->type) || opened)
			continue;
		if (!result)
			finding_assert_fatal(
				FINDING(NO_WRAPPER, .made = &object->made, .of_call = true),
				"the call made a %s, handle %u, that the caller can never destroy",
				object_type_name(object->type), object->handle);
		object->owner = result;
		result->companions++;
	}
}

void objects_check_companions(const struct kernel_object *owner)
{
	const struct open_file *file = owner->through->file;

	for (size_t handle = 0; owner->companions && handle < file->capacity; handle++) {
		const struct kernel_object *object = file->objects[handle];

		if (object && object->alive && object->owner == owner)
			finding_assert(
				FINDING(OUTLIVES_OWNER, .made = &object->made, .of_call = true),
				"the %s is gone, but its %s, handle %zu, is still there",
				object_type_name(owner->type), object_type_name(object->type),
				handle);
	}
}

void objects_check_kept(const struct open_file *file)
{
	for (size_t handle = 0; handle < file->capacity; handle++) {
		const struct kernel_object *object = file->objects[handle];

		/* Whatever else is lost shows as a leak of its wrapper. This one stays reachable.
		 */
		if (object && object->alive && object->type == OBJECT_PD)
			finding_assert(
				FINDING(OUTLIVES_OWNER, .made = &object->made,
					.function = stack_culprit(&object->made.stack)),
				"nothing uses the library's own PD any more, but it is still there");
	}
}

void objects_close(const struct descriptor *descriptor)
{
	const struct open_file *file = descriptor->file;

	for (size_t handle = 0; handle < file->capacity; handle++) {
		struct kernel_object *object = file->objects[handle];

		if (!object || !object->alive)
			continue;
		/* With the last descriptor the kernel destroys all, so nothing is lost. */
		if (!file->references)
			retire(object);
		else if (object->through == descriptor && !object->claimed)
			finding_assert(
				FINDING(OUTLIVES_CONTEXT, .made = &object->made,
					.function = stack_culprit(&object->made.stack)),
				"a %s, handle %zu, stays in a file that another context keeps open",
				object_type_name(object->type), handle);
	}
}
