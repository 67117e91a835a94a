/* The file of a channel: which commands exist, and who answers them. */
#include <string.h>

#include "mock/cm/cm.h"

#define NO_ID SIZE_MAX

static int destroy_id(struct cm_request *request)
{
	cm_destroy(request->id);
	return cm_reply(request, request->in.destroy.response, &request->id->events_read,
			sizeof(struct rdma_ucm_destroy_id_resp));
}

/* ucma_migrate_id(). It is written to the new channel, and names the old. */
static int migrate_id(struct cm_request *request)
{
	const struct rdma_ucm_migrate_id *in = &request->in.migrate;
	struct file *old = file_lookup((int)in->fd);
	struct cm_id *id = in->id < kernel.ports->capacity ? kernel.ports->ids[in->id] : NULL;

	if (!old || !id)
		return -ENOENT;
	if (old != &id->channel->file || id->listener)
		return -EINVAL;
	cm_move_events(id, NULL, request->channel);
	id->channel = request->channel;
	return cm_reply(request, in->response, &id->events_read,
			sizeof(struct rdma_ucm_migrate_resp));
}

#define ID_IN(member) offsetof(struct rdma_ucm_##member, id)
#define COMMAND(name, ...) [RDMA_USER_CM_CMD_##name] = { __VA_ARGS__ }

static const struct command {
	cm_handler *handler;
	size_t id; /* where it names one */
} commands[] = {
	COMMAND(CREATE_ID, cm_create_id, NO_ID),
	COMMAND(DESTROY_ID, destroy_id, ID_IN(destroy_id)),
	COMMAND(BIND_IP, cm_bind_ip, ID_IN(bind_ip)),
	COMMAND(BIND, cm_bind, ID_IN(bind)),
	COMMAND(RESOLVE_IP, cm_resolve_ip, ID_IN(resolve_ip)),
	COMMAND(RESOLVE_ADDR, cm_resolve_addr, ID_IN(resolve_addr)),
	COMMAND(RESOLVE_ROUTE, cm_resolve_route, ID_IN(resolve_route)),
	COMMAND(QUERY_ROUTE, cm_query_route, ID_IN(query)),
	COMMAND(QUERY, cm_query, ID_IN(query)),
	COMMAND(CONNECT, cm_connect, ID_IN(connect)),
	COMMAND(LISTEN, cm_listen, ID_IN(listen)),
	COMMAND(ACCEPT, cm_accept, ID_IN(accept)),
	COMMAND(REJECT, cm_reject, ID_IN(reject)),
	COMMAND(DISCONNECT, cm_disconnect, ID_IN(disconnect)),
	COMMAND(INIT_QP_ATTR, cm_init_qp_attr, ID_IN(init_qp_attr)),
	COMMAND(GET_EVENT, cm_get_event, NO_ID),
	COMMAND(SET_OPTION, cm_set_option, ID_IN(set_option)),
	COMMAND(NOTIFY, cm_notify, ID_IN(notify)),
	COMMAND(JOIN_IP_MCAST, cm_join_ip, ID_IN(join_ip_mcast)),
	COMMAND(JOIN_MCAST, cm_join, ID_IN(join_mcast)),
	COMMAND(LEAVE_MCAST, cm_leave, NO_ID),
	COMMAND(MIGRATE_ID, migrate_id, NO_ID),
	[CM_WRITE_EVENT] = { cm_write_event, 0 },
};

static const struct command *command_in(const void *data, size_t size)
{
	const struct rdma_ucm_cmd_hdr *header = data;

	return size >= sizeof(*header) && header->cmd < ARRAY_SIZE(commands) &&
			       commands[header->cmd].handler ?
		       &commands[header->cmd] :
		       NULL;
}

/* _ucma_find_context() */
static int find_id(struct cm_request *request, const struct command *command)
{
	uint32_t handle;

	if (command->id == NO_ID)
		return 0;
	memcpy(&handle, (const char *)&request->in + command->id, sizeof(handle));
	request->id = handle < kernel.ports->capacity ? kernel.ports->ids[handle] : NULL;
	if (!request->id || request->id->listener)
		return -ENOENT;
	if (request->id->channel != request->channel)
		return -EINVAL;
	return request->id->state == ID_REMOVED && command->handler != destroy_id ? -ENXIO : 0;
}

/* ucma_write() */
static ssize_t handle_write(struct file *file, const void *data, size_t size,
			    struct uverbs_request *unused)
{
	struct cm_request request = { CONTAINER_OF(file, struct cm_channel, file) };
	const struct command *command = command_in(data, size);
	const struct rdma_ucm_cmd_hdr *header = data;

	(void)unused;
	if (size < sizeof(*header) || sizeof(*header) + header->in > size)
		return -EINVAL;
	if (header->cmd > RDMA_USER_CM_CMD_JOIN_MCAST && !kernel_since(6, 18))
		return -EINVAL;
	if (!command)
		return unmodelled(-ENOSYS, "rdma_cm command %u", header->cmd);
	request.room = header->out;
	memcpy(&request.in, header + 1, MIN(header->in, sizeof(request.in)));
	return find_id(&request, command) ?: command->handler(&request) ?: (ssize_t)size;
}

static bool is_readable(struct file *file)
{
	return CONTAINER_OF(file, struct cm_channel, file)->first;
}

static void release(struct file *file)
{
	for_each_id(id)
		if (&id->channel->file == file)
			cm_destroy(id);
}

static const struct file_operations operations = {
	.write = handle_write,
	.is_readable = is_readable,
	.release = release,
};

struct file *cm_open(struct device *unused)
{
	(void)unused;
	kernel.ports = kernel.ports ?: POOL_NEW(struct cm_ports);
	return file_init(&POOL_NEW(struct cm_channel)->file, &operations);
}

bool file_is_cm_channel(const struct file *file)
{
	return file->operations == &operations;
}
