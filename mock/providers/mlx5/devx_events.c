/* mlx5: the files from which DEVX events, and the answers to asynchronous queries, are read. */
#include <string.h>

#include "mock/providers/mlx5/devx.h"

#define EQE_BYTES 64
#define MAX_EVENT_TYPES 16
#define MAX_ANSWER_BYTES (1 << 20) /* that a file may have waiting */
#define EVENT_PORT_CHANGE 0x09
/* is_legacy_obj_event_num() */
#define EVENTS_OF_OBJECTS                                                                    \
	(BIT(0x00) | BIT(0x01) | BIT(0x02) | BIT(0x03) | BIT(0x04) | BIT(0x05) | BIT(0x07) | \
	 BIT(0x10) | BIT(0x11) | BIT(0x12) | BIT(0x13) | BIT(0x14) | BIT(0x18) | BIT(0x1c) | \
	 BIT(0x1d))

/* The user's cookie or wr_id, and then @size bytes that start with @body. */
struct message {
	uint64_t cookie;
	size_t size;
	struct mailbox body;
	struct subscription *source;
	struct message *next;
};

struct devx_file {
	struct file file;
	const struct device *device;
	bool omits_data;
	size_t waiting; /* bytes */
	struct message *first, **end;
};

struct subscription {
	struct devx_file *file;
	const struct uobject *object; /* NULL for the port's events */
	uint16_t type;
	uint64_t cookie;
	bool is_queued;
	struct subscription *next;
};

static ssize_t take_message(struct file *base, uint8_t *data, size_t size, int too_small)
{
	struct devx_file *file = CONTAINER_OF(base, struct devx_file, file);
	const struct message *message = file->first;

	if (!message || file->device->removed)
		return file->device->removed ? -EIO : -EAGAIN;
	if (size < sizeof(message->cookie) + message->size)
		return too_small;
	file->first = message->next;
	file->waiting -= message->size;
	if (message->source)
		message->source->is_queued = false;
	memcpy(data, &message->cookie, sizeof(message->cookie));
	data += sizeof(message->cookie);
	memset(data, 0, message->size);
	memcpy(data, &message->body, MIN(message->size, sizeof(message->body)));
	return (ssize_t)(sizeof(message->cookie) + message->size);
}

/* devx_async_cmd_event_read() */
static ssize_t read_answer(struct file *file, void *data, size_t size)
{
	return take_message(file, data, size, -ENOSPC);
}

/* devx_async_event_read() */
static ssize_t read_event(struct file *file, void *data, size_t size)
{
	return take_message(file, data, size, -EINVAL);
}

static bool is_readable(struct file *base)
{
	const struct devx_file *file = CONTAINER_OF(base, struct devx_file, file);

	return file->first || file->device->removed;
}

static const struct file_operations answer_operations = { .read = read_answer,
							  .is_readable = is_readable };
static const struct file_operations event_operations = { .read = read_event,
							 .is_readable = is_readable };

static void enqueue(struct devx_file *file, const struct message *message)
{
	struct message *copy = POOL_NEW(struct message);

	*copy = *message;
	*(file->first ? file->end : &file->first) = copy;
	file->end = &copy->next;
	file->waiting += copy->size;
	file_wake(&file->file);
}

static int open_file(const struct device *device, struct uverbs_request *request,
		     const struct file_operations *operations)
{
	struct devx_file *file = POOL_NEW(struct devx_file);
	int fd = file_install(file_init(&file->file, operations));

	if (fd < 0)
		return fd;
	file->device = device;
	file->omits_data = request_get(request, FIELD_FLAGS);
	request_put(request, FIELD_NEW_FD, fd);
	return 0;
}

static struct devx_file *file_of(const struct uverbs_request *request,
				 const struct file_operations *operations)
{
	struct file *file = file_lookup((int)request_get(request, FIELD_CHANNEL));

	return file && file->operations == operations ? CONTAINER_OF(file, struct devx_file, file) :
							NULL;
}

int fake_mlx5_open_command_file(struct uverbs_file *file, struct uverbs_request *request)
{
	return open_file(file->device, request, &answer_operations);
}

int fake_mlx5_open_event_file(struct uverbs_file *file, struct uverbs_request *request)
{
	if (request_get(request, FIELD_FLAGS) & ~MLX5_IB_UAPI_DEVX_CR_EV_CH_FLAGS_OMIT_DATA)
		return -EINVAL;
	return open_file(file->device, request, &event_operations);
}

/* The firmware answers at once. */
int fake_mlx5_query_async(struct uverbs_file *file, struct uverbs_request *request)
{
	struct message message = { request_get(request, FIELD_USER_HANDLE),
				   request_get(request, FIELD_LENGTH) };
	struct devx_file *answers = file_of(request, &answer_operations);
	int error;

	if (!answers)
		return -EBADF;
	if (message.size > UINT16_MAX)
		return -EINVAL;
	error = mlx5_object_command(file, request, &message.body);
	if (error)
		return error;
	if (answers->waiting + message.size > MAX_ANSWER_BYTES)
		return -EAGAIN;
	enqueue(answers, &message);
	return 0;
}

static bool is_valid_event(unsigned int type, const struct uobject *object)
{
	return object ? type < 64 && EVENTS_OF_OBJECTS & BIT(type) : type == EVENT_PORT_CHANGE;
}

/* eventfd_ctx_fdget(). No file of the fake kernel is an eventfd, though a real one may be. */
static int refuse_eventfd(int fd)
{
	if (file_lookup(fd))
		return -EINVAL;
	return fd >= 0 && caller->descriptors ?
		       unmodelled(-EBADF, "DEVX events through an eventfd") :
		       -EBADF;
}

int fake_mlx5_subscribe(struct uverbs_file *file, struct uverbs_request *request)
{
	struct devx_file *events = file_of(request, &event_operations);
	struct mlx5_device *data = file->device->driver_data;
	size_t size = request_size(request, FIELD_BODY);
	const struct uobject *object = NULL;
	uint16_t types[MAX_EVENT_TYPES];
	int error = events ? 0 : -EBADF;

	if (!error && request_has(request, FIELD_HANDLE))
		error = uobject_find(file, request, FIELD_HANDLE, OBJECT_DEVX, &object);
	if (error || !mlx5_file(file)->devx || size % sizeof(*types) || size > sizeof(types))
		return error ?: -EINVAL;
	request_read(request, FIELD_BODY, types, sizeof(types));
	for (size_t i = 0; i < size / sizeof(*types); i++)
		if (!is_valid_event(types[i], object))
			return -EINVAL;
	if (request_has(request, FIELD_FD))
		return refuse_eventfd((int)request_get(request, FIELD_FD));
	for (size_t i = 0; i < size / sizeof(*types); i++) {
		struct subscription *added = POOL_NEW(struct subscription);

		*added = (struct subscription){ events, object, types[i],
						request_get(request, FIELD_USER_HANDLE),
						.next = data->subscriptions };
		data->subscriptions = added;
	}
	return 0;
}

/* deliver_event(): without their data, the events of one subscription are merged. */
void fake_mlx5_raise_event(struct device *device, const struct uobject *object)
{
	const struct mlx5_device *data = device->driver_data;

	for (struct subscription *each = data->subscriptions; each; each = each->next) {
		struct devx_file *file = each->file;

		if (each->object != object || !file->file.references || each->is_queued)
			continue;
		each->is_queued = file->omits_data;
		enqueue(file, &(struct message){ each->cookie,
						 file->omits_data ? 0 : EQE_BYTES,
						 { { 0, each->type } },
						 each });
	}
}
