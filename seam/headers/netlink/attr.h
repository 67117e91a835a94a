/*
 * As much of libnl as libibverbs needs to list the devices, and to ask about copy-on-fork.
 * rdma-core, configured without libnl, has a header of this name whose functions all fail; this one
 * takes over a few of them.
 *
 * A *socket* and a *message* are both the one conversation below, and an *attribute* is a place
 * in it.
 */
#ifndef SEAM_LIBNL_ATTR_H
#define SEAM_LIBNL_ATTR_H

#include_next <netlink/attr.h>

#include <string.h>

#include <rdma/rdma_netlink.h>

#include "../../netlink.h"

/* A shared libibverbs also runs where there is no seam. */
#pragma weak seam_netlink_device
#pragma weak seam_copies_on_fork
#pragma weak seam_thread

struct conversation {
	struct netlink_device device;
	unsigned int index; /* of the device that is asked for */
	int command;
	nl_recvmsg_msg_cb_t take;
	void *argument;
	uint64_t values[RDMA_NLDEV_ATTR_MAX];
};

/* Each file that includes this has one for each thread, and the socket's is the one that counts. */
static __thread struct conversation conversations[SEAM_THREADS];
#define own_conversation (conversations[seam_thread ? seam_thread() : 0])

static inline struct nl_sock *conversation_open(void)
{
	return seam_netlink_device && (seam_copies_on_fork() ||
				       seam_netlink_device(0, &own_conversation.device)) ?
		       (struct nl_sock *)&own_conversation :
		       NULL;
}

static inline struct conversation *conversation_ask(int type)
{
	own_conversation.command = RDMA_NL_GET_OP(type);
	own_conversation.index = 0;
	return &own_conversation;
}

static inline int conversation_listen(nl_recvmsg_msg_cb_t take, void *argument)
{
	own_conversation.take = take;
	own_conversation.argument = argument;
	return 0;
}

/* A dump has a message for each device. As in libnl, a callback's positive result is no error. */
static inline int conversation_answer(void)
{
	if (own_conversation.command == RDMA_NLDEV_CMD_SYS_GET) {
		own_conversation.take((struct nl_msg *)&own_conversation,
				      own_conversation.argument);
		return 0;
	}
	while (seam_netlink_device(own_conversation.index, &own_conversation.device)) {
		own_conversation.take((struct nl_msg *)&own_conversation,
				      own_conversation.argument);
		if (own_conversation.command != RDMA_NLDEV_CMD_GET)
			break;
		own_conversation.index = own_conversation.device.index + 1;
	}
	return 0;
}

/* nldev_get_dumpit(), nldev_get_chardev() and nldev_sys_get_doit(). No other has an attribute here.
 */
static inline int conversation_parse(struct conversation *talk, struct nlattr **table)
{
	const struct netlink_device *device = &talk->device;

#define TELL(name, value)                                     \
	(talk->values[RDMA_NLDEV_##name] = (uint64_t)(value), \
	 table[RDMA_NLDEV_##name] = (struct nlattr *)&talk->values[RDMA_NLDEV_##name])
	memset(table, 0, RDMA_NLDEV_ATTR_MAX * sizeof(*table));
	if (talk->command == RDMA_NLDEV_CMD_GET) {
		TELL(ATTR_DEV_INDEX, device->index);
		TELL(ATTR_DEV_NAME, device->name);
		TELL(ATTR_DEV_NODE_TYPE, device->node_type);
		TELL(ATTR_NODE_GUID, device->guid);
		TELL(ATTR_PORT_INDEX, 1);
	} else if (talk->command == RDMA_NLDEV_CMD_GET_CHARDEV) {
		TELL(ATTR_CHARDEV, device->major << 8 | device->minor);
		TELL(ATTR_CHARDEV_NAME, device->node);
		TELL(ATTR_CHARDEV_ABI, device->abi_version);
		TELL(ATTR_UVERBS_DRIVER_ID, device->driver_id);
	} else if (talk->command == RDMA_NLDEV_CMD_SYS_GET && seam_copies_on_fork()) {
		TELL(SYS_ATTR_COPY_ON_FORK, 1);
	}
#undef TELL
	return 0;
}

#define nl_socket_alloc() conversation_open()
#define nl_connect(socket, protocol) ((protocol) != NETLINK_RDMA)
#define nl_send_simple(socket, type, ...) (conversation_ask(type), 0)
#define nlmsg_alloc_simple(type, flags) ((struct nl_msg *)conversation_ask(type))
#define nl_send_auto(socket, message) 0
#define nl_socket_modify_err_cb(...) ({ 0; })
#define nl_socket_modify_cb(socket, type, kind, take, argument) conversation_listen(take, argument)
#define nl_recvmsgs_default(socket) conversation_answer()
#define nlmsg_hdr(message) ((struct nlmsghdr *)(message))
#define nlmsg_parse(header, length, table, ...) conversation_parse((void *)(header), table)
#define nla_get_u64(attribute) (*(uint64_t *)(attribute))
#define nla_get_u32(attribute) ((uint32_t)nla_get_u64(attribute))
#define nla_get_u8(attribute) ((uint8_t)nla_get_u64(attribute))
#define nla_get_string(attribute) ((const char *)nla_get_u64(attribute))

#undef NLA_PUT_U32
#undef NLA_PUT_STRING
/* The only number that is sent is a device's index. */
#define NLA_PUT_U32(message, type, value) (own_conversation.index = (value))
/* The only string that is sent is the kind of node, and a device has just the one. */
#define NLA_PUT_STRING(message, type, value)  \
	do {                                  \
		if (strcmp(value, "uverbs"))  \
			goto nla_put_failure; \
	} while (0)

#endif
