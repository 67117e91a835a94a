/* Handles, and the dependencies between objects: the kernel's rdma_core.c. */
#include <string.h>

#include "mock/providers/driver.h"

struct hold {
	struct uobject *object;
	struct hold *next;
};

void *uobject_new(struct uverbs_file *file, enum object_type type, size_t size)
{
	struct uobject *object = pool_allocate(size);

	object->type = type;
	object->file = file;
	object->device = file->device;
	return object;
}

uint32_t uobject_next_number(struct device *device, enum object_type type)
{
	return ++device->numbers[type];
}

struct uobject *uobject_at(const struct uverbs_file *file, uint64_t handle)
{
	return handle < file->capacity ? file->handles[handle] : NULL;
}

void *uobject_hold(struct uobject *object, void *held)
{
	struct hold *hold;

	if (!held)
		return NULL;
	hold = POOL_NEW(struct hold);
	*hold = (struct hold){ held, object->holds };
	hold->object->users++;
	object->holds = hold;
	return held;
}

void uobject_set_pd(struct uobject *object, struct pd *pd)
{
	if (object->pd)
		object->pd->object.users--;
	object->pd = pd;
	if (pd)
		pd->object.users++;
}

static void release(struct uobject *object)
{
	if (object->release)
		object->release(object);
	uobject_set_pd(object, NULL);
	for (; object->holds; object->holds = object->holds->next)
		object->holds->object->users--;
	for (size_t i = 0; i < ARRAY_SIZE(object->pins); i++)
		pin_release(object->pins[i]);
	for (size_t i = 0; i < ARRAY_SIZE(object->entries); i++)
		map_entry_remove(object->entries[i]);
	object->dead = true;
}

int uobject_commit(struct uobject *object, struct uverbs_request *request, int error)
{
	const struct device *device = object->device;
	struct uverbs_file *file = object->file;

	if (!error && file->starved)
		error = -ENOMEM;
	if (!error && file->device->object_count >= device_setting(device, SETTING_MAX_OBJECTS))
		error = past_limit(SETTING_MAX_OBJECTS, -ENOMEM);
	file->starved = false;
	if (error) {
		release(object);
		return error;
	}
	while (file->lowest_free < file->capacity && file->handles[file->lowest_free])
		file->lowest_free++;
	object->handle = file->lowest_free;
	file->handles = pool_grow(file->handles, &file->capacity, object->handle, sizeof(void *));
	file->handles[object->handle] = object;
	file->device->object_count++;
	request_put(request, FIELD_NEW_HANDLE, object->handle);
	return 0;
}

/* rdma_lookup_get_uobject() */
int uobject_find(const struct uverbs_file *file, const struct uverbs_request *request,
		 enum field field, enum object_type type, void *result)
{
	uint64_t handle = request_get(request, field);
	struct uobject *object = uobject_at(file, handle);

	if (!request_has(request, field) || handle > INT64_MAX)
		return -EINVAL;
	/* Most write() commands have always turned every failed lookup into EINVAL. */
	if (!object)
		return request->transport == TRANSPORT_METHOD || kernel_since(6, 15) ? -ENOENT :
										       -EINVAL;
	if (object->type != type)
		return -EINVAL;
	memcpy(result, &object, sizeof(void *));
	return 0;
}

/* The events that were read for it, which the library waits to see acknowledged. */
static void report_events(const struct uobject *object, struct uverbs_request *request)
{
	if (object->type == OBJECT_CQ)
		request_write(
			request, FIELD_OUT_BODY,
			&(struct ib_uverbs_destroy_cq_resp){
				((const struct cq *)object)->events_read, object->events_read },
			sizeof(struct ib_uverbs_destroy_cq_resp));
	else
		request_put(request, FIELD_OUT_BODY, object->events_read);
	request_put(request, FIELD_OUT_REPLY_LENGTH, request->reply_size);
}

int destroy_object(struct uverbs_file *file, struct uverbs_request *request)
{
	struct uobject *object;
	int error = uobject_find(file, request, FIELD_HANDLE, request->command->type, &object);

	if (error)
		return error;
	if (object->users ||
	    (object->type == OBJECT_QP && !object->dead && ((struct qp *)object)->groups))
		return -EBUSY;
	/* Only a driver that counts bound windows has any here. */
	if (object->type == OBJECT_MR && ((struct mr *)object)->windows)
		return -EINVAL;
	if (!object->dead) {
		release(object);
		file->device->object_count--;
	}
	file->handles[object->handle] = NULL;
	file->lowest_free = MIN(file->lowest_free, object->handle);
	report_events(object, request);
	return 0;
}

/* uverbs_destroy_ufile_hw(). The handles stay, so that they can still be destroyed. */
void uobjects_destroy_all(struct uverbs_file *file)
{
	for (bool waiting = true; waiting;) {
		waiting = false;
		for (size_t handle = file->capacity; handle--;) {
			struct uobject *object = file->handles[handle];

			if (!object || object->dead)
				continue;
			if (object->users) {
				waiting = true;
				continue;
			}
			release(object);
			file->device->object_count--;
		}
	}
}

int uobject_pin_queues(struct uobject *object, const struct uverbs_request *request)
{
	const struct device *device = object->device;
	struct event event = { .object = object->type };
	int error = 0;

	if (!device->driver->pins_own_queues)
		uverbs_queue_pins(request, &event);
	for (unsigned int i = 0; i < event.pin_count && !error; i++)
		error = pin_memory(&object->pins[i], event.pins[i].start, event.pins[i].length,
				   IB_UVERBS_ACCESS_LOCAL_WRITE);
	return error;
}
