#include "fuzz/executor/model.h"

#include "seam/seam.h"
#include "seam/state/pool.h"

#define OF_RESOURCE (USE_KERNEL_HOLDS | USE_MAY_HOLD | USE_BACKS)

static struct object *objects[MAX_STEPS];
static PROGRAM_STATE size_t declared;

struct object *model_declare(size_t index, enum kind kind)
{
	declared = index + 1;
	objects[index] = kind ? POOL_NEW(struct object) : NULL;
	if (kind)
		*objects[index] = (struct object){ kind, (int)index };
	return objects[index];
}

struct object *model_object(size_t index)
{
	return objects[index];
}

void model_save(struct snapshot *snapshot, size_t calls)
{
	snapshot_keep(snapshot, objects, calls * sizeof(void *));
}

struct object *model_find(enum kind kind, const void *wrapper)
{
	for (struct object **earlier = objects; earlier < &objects[declared]; earlier++)
		if (*earlier && (*earlier)->alive && (*earlier)->kind == kind &&
		    (*earlier)->pointer == wrapper)
			return *earlier;
	return NULL;
}

const struct object *model_previous(const struct object *object)
{
	for (int index = object->call; index--;)
		if (objects[index] && objects[index]->kind == object->kind &&
		    objects[index]->resource)
			return objects[index];
	return object;
}

static void count_for_wrapper(const struct link *link, int change)
{
	if (link->use & USE_NEEDS)
		link->object->needers += change;
	if (link->use & USE_LIBRARY_HOLDS)
		link->object->library_holders += change;
	if (link->use & USE_KERNEL_HOLDS)
		link->object->pointers += change;
}

static void count_for_resource(const struct link *link, int change)
{
	if (link->use & USE_KERNEL_HOLDS)
		link->object->in_kernel->holders += change;
	if (link->use & USE_MAY_HOLD)
		link->object->resource->possible_holders += change;
	if (link->use & USE_BACKS)
		link->object->resource->backed += change;
}

static void add_link(struct link **end, struct link link, void (*count)(const struct link *, int))
{
	while (*end)
		end = &(*end)->next;
	*end = POOL_NEW(struct link);
	**end = link;
	count(&link, 1);
}

static void drop_links(struct link **at, enum kind kind, void (*count)(const struct link *, int))
{
	while (*at) {
		if (kind && (*at)->object->kind != kind) {
			at = &(*at)->next;
			continue;
		}
		count(*at, -1);
		*at = (*at)->next;
	}
}

struct object *model_linked(const struct object *object, enum kind kind)
{
	const struct link *link = object->links;

	while (link && link->object->kind != kind)
		link = link->next;
	return link ? link->object : NULL;
}

void model_link(struct object *object, struct object *used, unsigned int use)
{
	add_link(&object->links, (struct link){ used, use }, count_for_wrapper);
	if (use & OF_RESOURCE && object->resource->original == object)
		add_link(&object->resource->links, (struct link){ used, use }, count_for_resource);
}

void model_unlink(struct object *object, enum kind kind)
{
	drop_links(&object->links, kind, count_for_wrapper);
	drop_links(&object->resource->links, kind, count_for_resource);
}

void model_make(struct object *object, const struct call *call)
{
	for_each_argument(i, call->op) {
		struct object *used = call_reference(call, i) < 0 ? NULL : objects[call->values[i]];

		if (!used)
			continue;
		if (!object->context && kinds[object->kind].in_context)
			object->context = used->context;
		if (call->op->arguments[i].use & USE_TWIN) {
			object->resource = used->resource;
			used->facts |= FACT(SHARED);
			object->facts |= FACT(SHARED) | FACT(IMPORTED);
		}
	}
	if (!object->resource) {
		object->resource = POOL_NEW(struct resource);
		object->resource->original = object;
		object->resource->map_offset = current->map_offset;
	}
	object->resource->wrappers++;
	object->in_kernel = object->resource;
	object->alive = true;
	object->device = current->device;
	if (object->context)
		object->context->needers++;
	if (object->kind == KIND_CONTEXT)
		object->context = object;
	for_each_argument(i, call->op)
		if (call_reference(call, i) >= 0 && call->op->arguments[i].use & USE_DEPENDS)
			model_link(object, objects[call->values[i]], call->op->arguments[i].use);
}

/* An original learns that its twin destroyed the object only when it is unimported. */
static void make_orphan(struct object *original)
{
	pages_linger(original->resource->kernel, 1);
	for (struct link *link = original->links; link; link = link->next) {
		if (link->use & USE_BACKS) {
			link->use |= USE_NEEDS;
			link->object->needers++;
		}
	}
}

void model_release(struct object *object, unsigned int use)
{
	struct resource *resource = object->resource;

	object->alive = false;
	resource->wrappers--;
	drop_links(&object->links, KIND_NONE, count_for_wrapper);
	if (kinds[object->kind].in_context)
		object->context->needers--;
	if (resource->destroyed && resource->original == object)
		pages_linger(resource->kernel, -1);
	/* Twins of something without a kernel object share it by counting. */
	if (use & USE_UNIMPORTS || (!resource->kernel && resource->wrappers))
		return;
	resource->destroyed = true;
	if (resource->original->alive)
		make_orphan(resource->original);
	drop_links(&resource->links, KIND_NONE, count_for_resource);
}

bool model_is_held(const struct object *object)
{
	return object->library_holders || object->resource->holders;
}

static const char *objection_to_destroy(const struct object *object)
{
	if (object->library_holders)
		return NULL;
	if (object->resource->holders && !(removed_devices() & BIT(object->device)))
		return NULL;
	if (object->needers || object->pointers || object->resource->holders ||
	    object->resource->backed)
		return "other objects still need it, and nothing would refuse the call";
	return NULL;
}

static const char *objection_to_unimport(const struct object *object)
{
	if (object->needers || object->pointers || object->library_holders)
		return "objects that were made through it still point to it";
	if (!object->resource->destroyed && object->resource->wrappers == 1)
		return "no twin would be left to destroy the object";
	return NULL;
}

const char *model_objection(const struct object *object, unsigned int use)
{
	if (!object->alive)
		return object->resource ? "an argument has been released" :
					  "an argument was never made";
	if (use & USE_UNIMPORTS)
		return objection_to_unimport(object);
	if (use & USE_ENDS ? object->resource->destroyed : object->in_kernel->destroyed)
		return "a twin has destroyed the kernel object";
	if (use & USE_ENDS && object->needers)
		return "other objects still need it";
	return use & USE_ENDS ? objection_to_destroy(object) : NULL;
}
