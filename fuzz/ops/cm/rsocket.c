/*
 * rsockets, as far as they get with no thread of their own: a socket makes its whole endpoint, with
 * queues and buffers, before it learns that nobody listens.
 */
#include <rdma/rsocket.h>

#include "fuzz/ops/cm/cm.h"

#define DISCARD_PORT 9

KIND(RSOCKET, .noun = "rsocket", .prefix = "rs", .c_type = "int ");

#define SOCKET OBJECT("socket", RSOCKET, 0)

static void open_socket(struct step *step)
{
	int family = number(step, "ipv6") ? AF_INET6 : AF_INET, fd;

	BIND("family", "%s", family == AF_INET ? "AF_INET" : "AF_INET6");
	if (!cm_begin(step))
		return;
	fd = CALL(step, rsocket(family, SOCK_STREAM, 0));
	step->result->fd = fd;
	made(step, fd < 0 ? NULL : step->result);
}

CM_OP(rsocket, .number = 460, .summary = "create a stream socket", .reaches = OPENS_DEVICES,
      .makes = KIND_RSOCKET, .convention = RETURNS_FD, .arguments = { NUMBER("ipv6", 1, 0) },
      .source = "rsocket($family, SOCK_STREAM, 0)", .run = open_socket);

static void close_socket(struct step *step)
{
	if (cm_begin(step))
		cm_returned(step, CALL(step, rclose(object(step, "socket")->fd)));
}

CM_OP(rclose, .number = 461, .summary = "close it",
      .reaches = "ibv_dereg_mr ibv_destroy_qp ibv_destroy_cq ibv_dealloc_pd",
      .convention = RETURNS_MINUS_ONE, .arguments = { OBJECT("socket", RSOCKET, USE_ENDS) },
      .source = "rclose($socket)", .run = close_socket);

static void with_address(struct step *step, int (*call)(int, const struct sockaddr *, socklen_t),
			 int port)
{
	struct sockaddr *address = IP_ADDRESS(host_of(step), port);

	unsure_if(step, true);
	if (cm_begin(step))
		cm_returned(step, CALL(step, call(object(step, "socket")->fd, address,
						  sizeof(struct sockaddr_in6))));
}

static void bind_socket(struct step *step)
{
	with_address(step, rbind, port_of(step));
}

CM_OP(rbind, .number = 462, .summary = "bind it", .convention = RETURNS_MINUS_ONE,
      .arguments = { SOCKET, HOST, CM_PORT },
      .source = "rbind($socket, IP_ADDRESS($host, $port), sizeof(struct sockaddr_in6))",
      .run = bind_socket);

static void connect_socket(struct step *step)
{
	invalid_if(step, true, "nobody listens on that port");
	with_address(step, rconnect, DISCARD_PORT);
}

CM_OP(rconnect, .number = 463, .summary = "connect it to a port on which nobody listens",
      .reaches = MAKES_PD " " MAKES_QP " ibv_reg_mr", .convention = RETURNS_MINUS_ONE,
      .arguments = { SOCKET, HOST },
      .source = "rconnect($socket, IP_ADDRESS($host, 9), sizeof(struct sockaddr_in6))",
      .run = connect_socket);

static void set_socket_option(struct step *step)
{
	int option = (int)number(step, "option"), value = (int)number(step, "value");

	unsure_if(step, true);
	if (cm_begin(step))
		cm_returned(step, CALL(step, rsetsockopt(object(step, "socket")->fd, SOL_RDMA,
							 option, &value, sizeof(value))));
}

CM_OP(rsetsockopt, .number = 464, .summary = "size its queues", .convention = RETURNS_MINUS_ONE,
      .arguments = { SOCKET,
		     CHOICE("option", 2,
			    CONSTANTS({ "SQSIZE", RDMA_SQSIZE }, { "RQSIZE", RDMA_RQSIZE },
				      { "INLINE", RDMA_INLINE }, { "IOMAPSIZE", RDMA_IOMAPSIZE }),
			    RDMA_SQSIZE),
		     NUMBER("value", 10, 16) },
      .source = "rsetsockopt($socket, SOL_RDMA, $option{RDMA_}, &(int){ $value }, sizeof(int))",
      .run = set_socket_option);
