#include "abi/cm.h"

#include <rdma/rdma_user_cm.h>

#define COMMAND(name, allocates) [RDMA_USER_CM_CMD_##name] = { #name, allocates }

static const struct command {
	const char *name;
	bool allocates;
} commands[] = {
	COMMAND(CREATE_ID, true),
	COMMAND(DESTROY_ID, false),
	COMMAND(BIND_IP, true),
	COMMAND(BIND, true),
	COMMAND(RESOLVE_IP, true),
	COMMAND(RESOLVE_ADDR, true),
	COMMAND(RESOLVE_ROUTE, true),
	COMMAND(QUERY_ROUTE, false),
	COMMAND(QUERY, false),
	COMMAND(CONNECT, true),
	COMMAND(LISTEN, true),
	COMMAND(ACCEPT, true),
	COMMAND(REJECT, false),
	COMMAND(DISCONNECT, false),
	COMMAND(INIT_QP_ATTR, false),
	COMMAND(GET_EVENT, false),
	COMMAND(SET_OPTION, false),
	COMMAND(NOTIFY, false),
	COMMAND(JOIN_IP_MCAST, true),
	COMMAND(JOIN_MCAST, true),
	COMMAND(LEAVE_MCAST, false),
	COMMAND(MIGRATE_ID, false),
	[CM_WRITE_EVENT] = { "WRITE_CM_EVENT", true },
};

static struct command command_in(const void *data, size_t size)
{
	const struct rdma_ucm_cmd_hdr *header = data;

	return size >= sizeof(*header) && header->cmd < ARRAY_SIZE(commands) ?
		       commands[header->cmd] :
		       (struct command){};
}

const char *cm_command_name(const void *data, size_t size)
{
	return command_in(data, size).name ?: "command";
}

bool cm_command_allocates(const void *data, size_t size)
{
	return command_in(data, size).allocates;
}
