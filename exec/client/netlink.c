/*
 * RDMA netlink, as far as libibverbs and librdmacm use it. The program gets a socket of
 * NETLINK_USERSOCK, and each answer is sent to that from itself.
 */
#include <string.h>

#include <linux/netlink.h>
#include <rdma/rdma_netlink.h>

#include "exec/client/gate.h"
#include "mock/cm/cm.h"

struct answer {
	_Alignas(struct nlmsghdr) char bytes[512];
	size_t used;
	const struct nlmsghdr *question;
	struct nlmsghdr *message; /* that is being added to */
};

static bool describe(unsigned int index, struct netlink_device *device)
{
	if (index >= settings_devices(&board->settings) || board->devices[index].removed)
		return false;
	*device = board->devices[index].netlink;
	device->name = board->devices[index].name;
	device->node = board->devices[index].node;
	return true;
}

/* Our own build of the libraries has no libnl, and looks for these two by name. */
EXPORTED bool seam_copies_on_fork(void)
{
	return gate_is_open() && settings_get(&board->settings, SETTING_COPY_ON_FORK);
}

/* As in mock_netlink_device(), so that a reproducer's faults fall where its program's did. */
static bool is_needed(void)
{
	bool needed = settings_get(&board->settings, SETTING_COPY_ON_FORK);

	for (unsigned int index = 0; index < settings_devices(&board->settings); index++)
		needed |= provider_has(settings_provider(&board->settings, index),
				       CAP(NEEDS_NETLINK));
	return needed;
}

EXPORTED bool seam_netlink_device(unsigned int index, struct netlink_device *device)
{
	if (!gate_is_open() || !is_needed())
		return false;
	board->looked = true;
	while (index < MAX_DEVICES && !describe(index, device))
		index++;
	return index < MAX_DEVICES;
}

static void append(struct answer *answer, const void *data, size_t size)
{
	memcpy(answer->bytes + answer->used, data, size);
	answer->used += NLMSG_ALIGN(size);
	answer->message->nlmsg_len = answer->bytes + answer->used - (char *)answer->message;
}

static void begin(struct answer *answer, uint16_t type, uint16_t flags)
{
	answer->message = (struct nlmsghdr *)(answer->bytes + answer->used);
	append(answer,
	       &(struct nlmsghdr){ 0, type, flags, answer->question->nlmsg_seq,
				   answer->question->nlmsg_pid },
	       sizeof(struct nlmsghdr));
}

static void put(struct answer *answer, uint16_t type, const void *data, size_t size)
{
	append(answer, &(struct nlattr){ NLA_HDRLEN + size, type }, NLA_HDRLEN);
	append(answer, data, size);
}

#define PUT(name, type, value) put(answer, RDMA_NLDEV_##name, &(type){ value }, sizeof(type))
#define PUT_TEXT(name, text) put(answer, RDMA_NLDEV_##name, text, strlen(text) + 1)

/* NULL if the question lacks it. */
static const void *attribute(const struct nlmsghdr *question, uint16_t type)
{
	for (size_t at = NLMSG_HDRLEN; at + NLA_HDRLEN + sizeof(uint32_t) <= question->nlmsg_len;) {
		const struct nlattr *each = (const struct nlattr *)((const char *)question + at);

		if (each->nla_type == type)
			return each + 1;
		at += NLA_ALIGN(MAX(each->nla_len, NLA_HDRLEN));
	}
	return NULL;
}

/* nldev_get_dumpit() */
static void list_devices(struct answer *answer)
{
	struct netlink_device device;

	for (unsigned int index = 0; index < MAX_DEVICES; index++) {
		if (!describe(index, &device))
			continue;
		begin(answer, answer->question->nlmsg_type, NLM_F_MULTI);
		PUT(ATTR_DEV_INDEX, uint32_t, device.index);
		PUT_TEXT(ATTR_DEV_NAME, device.name);
		PUT(ATTR_PORT_INDEX, uint32_t, 1);
		PUT(ATTR_NODE_GUID, uint64_t, device.guid);
		PUT(ATTR_DEV_NODE_TYPE, uint8_t, device.node_type);
	}
	begin(answer, NLMSG_DONE, NLM_F_MULTI);
	append(answer, &(int){ 0 }, sizeof(int));
}

/* nldev_get_chardev() */
static int name_node(struct answer *answer)
{
	const char *type = attribute(answer->question, RDMA_NLDEV_ATTR_CHARDEV_TYPE);
	const uint32_t *index = attribute(answer->question, RDMA_NLDEV_ATTR_DEV_INDEX);
	struct netlink_device device = {
		.node = "rdma_cm", .abi_version = RDMA_USER_CM_ABI_VERSION, CM_MAJOR, CM_MINOR
	};

	if (!type || (index && !describe(*index, &device)))
		return -EINVAL;
	if (strcmp(type, index ? "uverbs" : "rdma_cm") != 0)
		return -ENOENT;
	begin(answer, answer->question->nlmsg_type, 0);
	PUT(ATTR_CHARDEV, uint64_t, device.major << 8 | device.minor);
	PUT(ATTR_CHARDEV_ABI, uint64_t, device.abi_version);
	PUT_TEXT(ATTR_CHARDEV_NAME, device.node);
	if (index)
		PUT(ATTR_UVERBS_DRIVER_ID, uint32_t, device.driver_id);
	return 0;
}

static int respond(struct answer *answer)
{
	unsigned int command = RDMA_NL_GET_OP(answer->question->nlmsg_type);
	struct passage passage;

	if (command == RDMA_NLDEV_CMD_GET_CHARDEV)
		return name_node(answer);
	if (command == RDMA_NLDEV_CMD_GET && answer->question->nlmsg_flags & NLM_F_DUMP) {
		list_devices(answer);
		return 0;
	}
	if (command == RDMA_NLDEV_CMD_SYS_GET) {
		begin(answer, answer->question->nlmsg_type, 0);
		PUT(SYS_ATTR_NETNS_MODE, uint8_t, 1);
		PUT(SYS_ATTR_COPY_ON_FORK, uint8_t, seam_copies_on_fork());
		return 0;
	}
	passage = gate_enter();
	record_here("unmodelled", "an RDMA netlink command that the libraries do not use");
	gate_leave(passage);
	return -EOPNOTSUPP;
}

/* False if it is not for us. */
static bool take_question(int fd, const struct nlmsghdr *question, size_t size)
{
	struct answer answer = { .question = question };
	struct sockaddr_nl own = {};
	int protocol = 0, error;

	RAW(getsockopt, fd, SOL_SOCKET, SO_PROTOCOL, &protocol, &(socklen_t){ sizeof(protocol) });
	if (protocol != NETLINK_USERSOCK || size < NLMSG_HDRLEN || question->nlmsg_len > size ||
	    RDMA_NL_GET_CLIENT(question->nlmsg_type) != RDMA_NL_NLDEV || !gate_is_open())
		return false;
	error = respond(&answer);
	if (error || (question->nlmsg_flags & NLM_F_ACK && !(question->nlmsg_flags & NLM_F_DUMP))) {
		begin(&answer, NLMSG_ERROR, 0);
		append(&answer, &(struct nlmsgerr){ error, *question }, sizeof(struct nlmsgerr));
	}
	RAW(getsockname, fd, &own, &(socklen_t){ sizeof(own) });
	RAW(sendto, fd, answer.bytes, answer.used, MSG_DONTWAIT, &own, sizeof(own));
	return true;
}

static bool is_to_kernel(const struct sockaddr_nl *address, socklen_t size)
{
	return address && size >= sizeof(*address) && address->nl_family == AF_NETLINK &&
	       !address->nl_pid;
}

/* Before 5.3 it could not name a device's node, and the libraries go on to read sysfs. */
INTERPOSE(int, socket, int domain, int type, int protocol)
{
	if (domain != AF_NETLINK || protocol != NETLINK_RDMA || !gate_is_open())
		return NEXT(socket)(domain, type, protocol);
	board->looked = true;
	if (settings_release(&board->settings) < RELEASE(5, 3))
		return (int)with_errno(-EPROTONOSUPPORT);
	return NEXT(socket)(domain, type, NETLINK_USERSOCK);
}

INTERPOSE(ssize_t, sendmsg, int fd, const struct msghdr *message, int flags)
{
	if (is_to_kernel(message->msg_name, message->msg_namelen) && message->msg_iovlen == 1 &&
	    take_question(fd, message->msg_iov->iov_base, message->msg_iov->iov_len))
		return (ssize_t)message->msg_iov->iov_len;
	return NEXT(sendmsg)(fd, message, flags);
}

INTERPOSE(ssize_t, sendto, int fd, const void *data, size_t size, int flags, const void *to,
	  socklen_t to_size)
{
	return is_to_kernel(to, to_size) && take_question(fd, data, size) ?
		       (ssize_t)size :
		       NEXT(sendto)(fd, data, size, flags, to, to_size);
}
