/* The uverbs device file: which requests exist, and who answers them. */
#include <rdma/rdma_user_ioctl_cmds.h>

#include "mock/providers/driver.h"

static verb_handler *const handlers[VERB_COUNT] = {
	[VERB_GET_CONTEXT] = get_context,
	[VERB_QUERY_CONTEXT] = query_context,
	[VERB_OPEN_EVENT_FILE] = open_event_file,
	[VERB_QUERY_DEVICE] = query_device,
	[VERB_QUERY_PORT] = query_port,
	[VERB_DESTROY] = destroy_object,
	[VERB_ALLOC_PD] = alloc_pd,
	[VERB_REG_MR] = reg_mr,
	[VERB_REREG_MR] = rereg_mr,
	[VERB_QUERY_MR] = query_mr,
	[VERB_ADVISE_MR] = advise_mr,
	[VERB_ALLOC_MW] = alloc_mw,
	[VERB_CREATE_CQ] = create_cq,
	[VERB_CREATE_QP] = create_qp,
	[VERB_MODIFY_QP] = modify_qp,
	[VERB_QUERY_GID] = query_gid,
	[VERB_ALLOC_DM] = alloc_dm,
	[VERB_EXPORT_DMABUF] = export_dmabuf,
	[VERB_ALLOC_DMAH] = alloc_dmah,
	[VERB_QUERY_QP] = query_qp,
	[VERB_QUERY_GID_TABLE] = query_gid_table,
	[VERB_QUERY_SPEED] = query_speed,
	[VERB_CREATE_SRQ] = create_srq,
	[VERB_CREATE_AH] = create_ah,
	[VERB_OPEN_CHANNEL] = open_channel,
	[VERB_ARM_CQ] = arm_cq,
	[VERB_RESIZE_CQ] = resize_cq,
	[VERB_MODIFY_CQ] = modify_cq,
	[VERB_MODIFY_SRQ] = modify_srq,
	[VERB_QUERY_SRQ] = query_srq,
	[VERB_OPEN_XRCD] = open_xrcd,
	[VERB_OPEN_QP] = open_qp,
	[VERB_ATTACH_MCAST] = attach_mcast,
	[VERB_DETACH_MCAST] = detach_mcast,
	[VERB_CREATE_WQ] = create_wq,
	[VERB_MODIFY_WQ] = modify_wq,
	[VERB_CREATE_RWQ_TABLE] = create_rwq_table,
	[VERB_CREATE_FLOW] = create_flow,
	[VERB_CREATE_COUNTERS] = create_counters,
	[VERB_READ_COUNTERS] = read_counters,
};

static struct uverbs_file *uverbs_file_of(struct file *file)
{
	return CONTAINER_OF(file, struct uverbs_file, file);
}

static verb_handler *handler_of(const struct device *device, const struct uverbs_command *command)
{
	return device->driver->methods[command->verb] ?: handlers[command->verb];
}

static bool has_verb(const struct device *device, enum verb verb)
{
	static const uint64_t needs[VERB_COUNT] = {
		[VERB_MODIFY_CQ] = CAP(MODIFY_CQ),	[VERB_OPEN_XRCD] = CAP(XRC),
		[VERB_ATTACH_MCAST] = CAP(MULTICAST),	[VERB_DETACH_MCAST] = CAP(MULTICAST),
		[VERB_CREATE_COUNTERS] = CAP(COUNTERS),
	};
	const struct driver *driver = device->driver;

	if (!provider_has(device->provider, needs[verb]))
		return false;
	if ((verb == VERB_ALLOC_MW && !driver->window_types) ||
	    (verb == VERB_ALLOC_DM && !driver->alloc_dm) ||
	    ((verb == VERB_ALLOC_DMAH || verb == VERB_EXPORT_DMABUF) && !driver->alloc_dmah))
		return false;
	return !driver->has_verb || driver->has_verb(device, verb);
}

/* What the kernel answers before it looks at the request's contents, or 0. */
static int refusal(const struct device *device, const struct uverbs_request *request)
{
	bool is_method = request->transport == TRANSPORT_METHOD;

	if (request->transport != TRANSPORT_WRITE) {
		if (!kernel_since(4, 17))
			return -ENOTTY;
		if (request->provider != device->provider)
			return -EINVAL;
	}
	/* Until 4.19 a removed device answered nothing, not even a destroy. */
	if (device->removed && !kernel_since(4, 19))
		return -EIO;
	if (request->since > kernel.release)
		return -EPROTONOSUPPORT;
	if (request->command &&
	    (!handler_of(device, request->command) || !has_verb(device, request->command->verb)))
		return is_method ? -EPROTONOSUPPORT : -EOPNOTSUPP;
	return 0;
}

bool uverbs_implements(int fd, const struct uverbs_request *request)
{
	return !refusal(uverbs_file_of(file_lookup(fd))->device, request) && !request->incomplete;
}

void uverbs_fail_in_firmware(int fd, const struct uverbs_request *request)
{
	struct uverbs_file *file = uverbs_file_of(file_lookup(fd));
	const struct device *device = file->device;
	enum verb verb = request->command->verb;
	struct uobject *object;

	if (device->driver->after_failure && (verb == VERB_DESTROY || verb == VERB_REREG_MR) &&
	    !uobject_find(file, request, FIELD_HANDLE,
			  verb == VERB_DESTROY ? request->command->type : OBJECT_MR, &object) &&
	    !object->dead)
		device->driver->after_failure(object, verb);
}

static int dispatch(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	int error = refusal(device, request);
	char text[100];

	if (error)
		return error;
	if (request->incomplete || (!request->command && !request->error)) {
		uverbs_describe(request, text, sizeof(text));
		return unmodelled(request->transport == TRANSPORT_METHOD ? -EPROTONOSUPPORT :
									   -EOPNOTSUPP,
				  "%s", text);
	}
	if (request->error)
		return request->error;
	if (!file->has_context && request->command->verb != VERB_GET_CONTEXT)
		return -EINVAL;
	/* rdma_lookup_get_uobject() lets only a destroy through to a removed device. */
	if (device->removed && request->command->verb != VERB_DESTROY)
		return -EIO;
	return handler_of(device, request->command)(file, request);
}

static int handle_ioctl(struct file *file, unsigned long number, void *argument,
			struct uverbs_request *request)
{
	(void)argument;
	return number == RDMA_VERBS_IOCTL && request ? dispatch(uverbs_file_of(file), request) :
						       -ENOTTY;
}

static ssize_t handle_write(struct file *file, const void *data, size_t size,
			    struct uverbs_request *request)
{
	(void)data;
	return (request ? dispatch(uverbs_file_of(file), request) : -EINVAL) ?: (ssize_t)size;
}

/* ib_uverbs_mmap() */
static int handle_mmap(struct file *base, struct map_request *request)
{
	struct uverbs_file *file = uverbs_file_of(base);
	struct map_entry *entry = map_entry_find(file, request->offset);

	if (file->device->removed)
		return -EIO;
	if (!file->has_context)
		return -EINVAL;
	if (!entry)
		return file->device->driver->mmap ? file->device->driver->mmap(file, request) :
						    -EINVAL;
	/* rdma_user_mmap_io() maps all or nothing. */
	if ((entry->special || entry->exact) && request->length != entry->buffer->size)
		return -EINVAL;
	if (entry->read_only && request->writable)
		return -EFAULT;
	request->buffer = entry->buffer;
	request->special = entry->special;
	if (entry->once)
		entry->offset = NO_OFFSET;
	return 0;
}

static void release(struct file *file)
{
	uobjects_destroy_all(uverbs_file_of(file));
	for_each_listed(entry, struct map_entry, &uverbs_file_of(file)->entries)
		map_entry_remove(entry);
	list_remove(&uverbs_file_of(file)->node);
}

static const struct file_operations operations = {
	.write = handle_write,
	.ioctl = handle_ioctl,
	.mmap = handle_mmap,
	.release = release,
};

bool file_is_uverbs(const struct file *file)
{
	return file->operations == &operations;
}

struct file *uverbs_open(struct device *device)
{
	struct uverbs_file *file = POOL_NEW(struct uverbs_file);

	file->device = device;
	list_add(&device->files, &file->node);
	return file_init(&file->file, &operations);
}

/* ib_uverbs_remove_one(). A driver that is not removable makes the removal wait for its users. */
int uverbs_remove_device(struct device *device)
{
	if (!device->driver->removable)
		return -EOPNOTSUPP;
	device->removed = true;
	event_broadcast(device, ASYNC_DEVICE_FATAL);
	for_each_listed(file, struct uverbs_file, &device->files)
		uobjects_destroy_all(file);
	return 0;
}
