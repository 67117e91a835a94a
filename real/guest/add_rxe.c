/* In the guest: what "rdma link add rxe0 type rxe netdev dummy0" does, without iproute2. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

#include <linux/netlink.h>
#include <rdma/rdma_netlink.h>

struct text_attribute {
	struct nlattr header;
	char text[8];
};

#define TEXT(name, value)                                                        \
	{                                                                        \
		{ sizeof(struct text_attribute), RDMA_NLDEV_ATTR_##name }, value \
	}

int main(void)
{
	struct {
		struct nlmsghdr header;
		struct text_attribute attributes[3];
	} request = {
		{ sizeof(request), RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_NEWLINK),
		  NLM_F_REQUEST | NLM_F_ACK },
		{ TEXT(DEV_NAME, "rxe0"), TEXT(LINK_TYPE, "rxe"), TEXT(NDEV_NAME, "dummy0") },
	};
	struct {
		struct nlmsghdr header;
		struct nlmsgerr result;
	} reply;
	int fd = socket(AF_NETLINK, SOCK_RAW, NETLINK_RDMA);

	if (fd < 0 || send(fd, &request, sizeof(request), 0) < 0 ||
	    recv(fd, &reply, sizeof(reply), 0) < 0) {
		perror("RDMA netlink");
		return 1;
	}
	if (reply.result.error)
		fprintf(stderr, "cannot add rxe0: %s\n", strerror(-reply.result.error));
	return !!reply.result.error;
}
