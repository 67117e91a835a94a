/* Asynchronous events: the kernel's ib_uverbs_async_handler(). */
#include <string.h>

#include "mock/providers/driver.h"

struct queued_event {
	struct uobject *queue; /* NULL if it is the device's or the port's */
	enum async_event type;
	struct queued_event *next;
};

struct event_file {
	struct file file;
	const struct device *device;
	struct queued_event *first, **end;
};

/* A destroy takes its object's unread events away. */
static struct queued_event *first_event(struct event_file *file)
{
	while (file->first && file->first->queue && file->first->queue->dead)
		file->first = file->first->next;
	return file->first;
}

static bool is_readable(struct file *base)
{
	struct event_file *file = CONTAINER_OF(base, struct event_file, file);

	return first_event(file) || file->device->removed;
}

static ssize_t read_event(struct file *base, void *data, size_t size)
{
	struct event_file *file = CONTAINER_OF(base, struct event_file, file);
	struct ib_uverbs_async_event_desc reply = { .element = 1 };
	struct queued_event *event = first_event(file);

	if (size < sizeof(reply))
		return -EINVAL;
	if (!event)
		return file->device->removed ? -EIO : -EAGAIN;
	file->first = event->next;
	if (event->queue) {
		event->queue->events_read++;
		reply.element = event->queue->user_handle;
	}
	reply.event_type = event->type;
	memcpy(data, &reply, sizeof(reply));
	return sizeof(reply);
}

static const struct file_operations operations = { .read = read_event, .is_readable = is_readable };

int event_file_open(struct uverbs_file *file)
{
	struct event_file *events = POOL_NEW(struct event_file);
	int fd = file_install(file_init(&events->file, &operations));

	events->device = file->device;
	if (fd >= 0 && !(file->events && file->events->file.references))
		file->events = events;
	return fd;
}

int open_event_file(struct uverbs_file *file, struct uverbs_request *request)
{
	int fd = event_file_open(file);

	if (fd < 0)
		return fd;
	request_put(request, FIELD_NEW_FD, fd);
	return 0;
}

/* ib_uverbs_get_async_event() */
int events_subscribe(struct uobject *queue, const struct uverbs_request *request)
{
	struct file *file;

	queue->user_handle = request_get(request, FIELD_USER_HANDLE);
	queue->events = queue->file->events;
	if (!request_has(request, FIELD_EVENT_FD))
		return 0;
	file = file_lookup((int)request_get(request, FIELD_EVENT_FD));
	if (!file || file->operations != &operations)
		return -EBADF;
	queue->events = CONTAINER_OF(file, struct event_file, file);
	return 0;
}

static void enqueue(struct event_file *file, struct uobject *queue, enum async_event type)
{
	struct queued_event *event = POOL_NEW(struct queued_event);

	if (!file)
		return;
	*event = (struct queued_event){ queue, type };
	*(file->first ? file->end : &file->first) = event;
	file->end = &event->next;
	file_wake(&file->file);
}

void event_raise(struct uobject *queue, enum async_event type)
{
	if (!(queue->device->driver->missing_events & BIT(type)))
		enqueue(queue->events, queue, type);
}

void event_broadcast(const struct device *device, enum async_event type)
{
	for_each_listed(file, struct uverbs_file, &device->files)
		enqueue(file->events, NULL, type);
}
