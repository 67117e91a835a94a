#include "real/netlink.h"

#include <sys/socket.h>
#include <unistd.h>

#include <linux/netlink.h>
#include <rdma/rdma_netlink.h>

bool kernel_copies_on_fork(void)
{
	const struct nlmsghdr request = { sizeof(request),
					  RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_SYS_GET),
					  NLM_F_REQUEST };
	struct {
		struct nlmsghdr header;
		char attributes[1024];
	} reply;
	int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_RDMA);
	ssize_t size = -1;

	if (fd < 0)
		return false;
	if (send(fd, &request, sizeof(request), 0) > 0)
		size = recv(fd, &reply, sizeof(reply), MSG_DONTWAIT);
	close(fd);
	if (size < NLMSG_HDRLEN || reply.header.nlmsg_type != request.nlmsg_type)
		return false;
	for (ssize_t at = 0; at + NLA_HDRLEN < size - NLMSG_HDRLEN;) {
		const struct nlattr *attribute = (const void *)&reply.attributes[at];

		if (attribute->nla_type == RDMA_NLDEV_SYS_ATTR_COPY_ON_FORK)
			return reply.attributes[at + NLA_HDRLEN];
		at += NLA_ALIGN(attribute->nla_len ?: 1);
	}
	return false;
}
