/* In the guest: what "rdma link add TYPE0 type TYPE netdev dummy0" does, without iproute2. */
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

int main(int count, char **arguments)
{
	struct {
		struct nlmsghdr header;
		struct text_attribute attributes[3];
	} request = {
		{ sizeof(request), RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_NEWLINK),
		  NLM_F_REQUEST | NLM_F_ACK },
		{ TEXT(DEV_NAME, ""), TEXT(LINK_TYPE, ""), TEXT(NDEV_NAME, "dummy0") },
	};
	struct {
		struct nlmsghdr header;
		struct nlmsgerr result;
	} reply;
	int fd = socket(AF_NETLINK, SOCK_RAW, NETLINK_RDMA);

	if (count != 2) {
		fputs("usage: add-link TYPE\n", stderr);
		return 2;
	}
	snprintf(request.attributes[0].text, sizeof(request.attributes[0].text), "%s0",
		 arguments[1]);
	snprintf(request.attributes[1].text, sizeof(request.attributes[1].text), "%s",
		 arguments[1]);
	if (fd < 0 || send(fd, &request, sizeof(request), 0) < 0 ||
	    recv(fd, &reply, sizeof(reply), 0) < 0) {
		perror("RDMA netlink");
		return 1;
	}
	if (reply.result.error)
		fprintf(stderr, "cannot add %s0: %s\n", arguments[1],
			strerror(-reply.result.error));
	return !!reply.result.error;
}
