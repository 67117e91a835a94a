/* Binding, listening, and resolving addresses and routes. Every host is given by its number. */
#include "fuzz/ops/cm/cm.h"

#define PORT_BEFORE_FIRST 7470
#define TIMEOUT 2000

KIND(ADDRINFO, .noun = "rdma_addrinfo", .prefix = "res", .c_type = "struct rdma_addrinfo *");

const struct constant hosts[] = {
	{ "LOOPBACK", 0 }, { "ANY", 1 },    { "LOOPBACK6", 2 },
	{ "ANY6", 3 },	   { "GROUP", 4 },  { "UNREACHABLE", 5 },
	{ "GROUP2", 6 },   { "GROUP6", 7 }, {},
};

const char *host_of(struct step *step)
{
	static const char *const texts[] = { "127.0.0.1", "0.0.0.0",   "::1",	    "::",
					     "224.1.1.1", "192.0.2.1", "224.1.1.2", "ff0e::1" };
	const char *text = texts[number(step, "host") % ARRAY_SIZE(texts)];

	BIND("host", "\"%s\"", text);
	return text;
}

/* 0 leaves the choice to the kernel. */
int port_of(struct step *step)
{
	int port = number(step, "port") ? PORT_BEFORE_FIRST + (int)number(step, "port") : 0;

	BIND("port", "%d", port);
	BIND("service", "\"%d\"", port);
	return port;
}

static void bind_addr(struct step *step)
{
	struct sockaddr *address = IP_ADDRESS(host_of(step), port_of(step));

	unsure_if(step, true);
	if (cm_begin(step) &&
	    cm_returned(step, CALL(step, rdma_bind_addr(pointer(step, "id"), address))))
		verify(!port_of(step) ||
			       ntohs(rdma_get_src_port(pointer(step, "id"))) == port_of(step),
		       "source port");
}

CM_OP(rdma_bind_addr, .number = 410, .summary = "bind an id; ports 1 to 3 stand for 7471 to 7473",
      .reaches = MAKES_PD, .convention = RETURNS_MINUS_ONE, .arguments = { CM_ID, HOST, CM_PORT },
      .source = "rdma_bind_addr($id, IP_ADDRESS($host, $port))", .run = bind_addr);

static void listen_on(struct step *step)
{
	const struct object *id = object(step, "id");

	unsure_if(step, true);
	if (cm_begin(step))
		id_state_of(id)->listens |=
			cm_returned(step, CALL(step, rdma_listen(id->pointer, 4)));
}

CM_OP(rdma_listen, .number = 411, .summary = "listen for requests", .convention = RETURNS_MINUS_ONE,
      .arguments = { CM_ID }, .source = "rdma_listen($id, 4)", .run = listen_on);

static void resolve_addr(struct step *step)
{
	struct sockaddr *address = IP_ADDRESS(host_of(step), port_of(step));

	unsure_if(step, true);
	if (cm_begin(step))
		cm_returned(step, CALL(step, rdma_resolve_addr(pointer(step, "id"), NULL, address,
							       TIMEOUT)));
}

CM_OP(rdma_resolve_addr, .number = 412, .summary = "find the device that leads to an address",
      .reaches = MAKES_PD, .convention = RETURNS_MINUS_ONE, .arguments = { CM_ID, HOST, CM_PORT },
      .source = "rdma_resolve_addr($id, NULL, IP_ADDRESS($host, $port), 2000)",
      .run = resolve_addr);

static void resolve_route(struct step *step)
{
	unsure_if(step, true);
	if (cm_begin_bound(step))
		cm_returned(step, CALL(step, rdma_resolve_route(pointer(step, "id"), TIMEOUT)));
}

CM_OP(rdma_resolve_route, .number = 413, .summary = "find the path to it",
      .convention = RETURNS_MINUS_ONE, .arguments = { CM_ID },
      .source = "rdma_resolve_route($id, 2000)", .run = resolve_route);

#define QUESTION HOST, CM_PORT, NUMBER("passive", 1, 0), NUMBER("datagram", 1, 0)
#define HINTS_IN_C \
	"struct rdma_addrinfo $.hints = { .ai_flags = $flags, .ai_qp_type = $type, .ai_port_space = $space };\n"

struct question {
	const char *node;
	char service[8];
	struct rdma_addrinfo hints;
};

/* With such hints, getaddrinfo() has one answer and asks nobody. */
static struct question question_of(struct step *step)
{
	bool passive = number(step, "passive"), datagram = number(step, "datagram");
	struct question question = {
		host_of(step),
		.hints = { RAI_NUMERICHOST | (passive ? RAI_PASSIVE : 0),
			   .ai_qp_type = datagram ? IBV_QPT_UD : IBV_QPT_RC,
			   .ai_port_space = datagram ? RDMA_PS_UDP : RDMA_PS_TCP },
	};

	snprintf(question.service, sizeof(question.service), "%d", port_of(step));
	BIND("flags", "RAI_NUMERICHOST%s", passive ? " | RAI_PASSIVE" : "");
	BIND("type", "IBV_QPT_%s", datagram ? "UD" : "RC");
	BIND("space", "RDMA_PS_%s", datagram ? "UDP" : "TCP");
	return question;
}

static void get_addrinfo(struct step *step)
{
	struct question asked = question_of(step);
	struct rdma_addrinfo *info;

	if (!cm_begin(step) ||
	    !cm_returned(step, CALL(step, rdma_getaddrinfo(asked.node, asked.service, &asked.hints,
							   &info))))
		return;
	made(step, info);
	verify(number(step, "passive") ? info->ai_src_addr : info->ai_dst_addr, "the address");
}

CM_OP(rdma_getaddrinfo, .number = 414, .summary = "describe one end of a connection",
      .reaches = OPENS_DEVICES, .makes = KIND_ADDRINFO, .convention = RETURNS_MINUS_ONE,
      .arguments = { QUESTION },
      .source = HINTS_IN_C "$new;\n>rdma_getaddrinfo($host, $service, &$.hints, &$=)",
      .run = get_addrinfo);

static void free_addrinfo(struct step *step)
{
	if (cm_begin(step))
		CALL_VOID(step, rdma_freeaddrinfo(pointer(step, "res")));
}

CM_OP(rdma_freeaddrinfo, .number = 415, .summary = "free that",
      .arguments = { OBJECT("res", ADDRINFO, USE_ENDS) }, .source = "rdma_freeaddrinfo($res)",
      .run = free_addrinfo);

static void resolve_addrinfo(struct step *step)
{
	struct question asked = question_of(step);

	unsure_if(step, true);
	if (cm_begin_completing(step))
		cm_returned(step, CALL(step, rdma_resolve_addrinfo(pointer(step, "id"), asked.node,
								   asked.service, &asked.hints)));
}

CM_OP(rdma_resolve_addrinfo, .number = 416, .summary = "the same, with an event when it is done",
      .convention = RETURNS_MINUS_ONE, .arguments = { CM_ID, QUESTION },
      .source = HINTS_IN_C ">rdma_resolve_addrinfo($id, $host, $service, &$.hints)",
      .run = IF_HAVE(rdma_resolve_addrinfo, resolve_addrinfo));

static void query_addrinfo(struct step *step)
{
	struct rdma_addrinfo *info = NULL;

	unsure_if(step, true);
	if (cm_begin(step) &&
	    cm_returned(step, CALL(step, rdma_query_addrinfo(pointer(step, "id"), &info))))
		verify(made(step, info), "info");
}

CM_OP(rdma_query_addrinfo, .number = 417, .summary = "take its answer", .makes = KIND_ADDRINFO,
      .convention = RETURNS_MINUS_ONE, .arguments = { CM_ID },
      .source = "$new;\n>rdma_query_addrinfo($id, &$=)",
      .run = IF_HAVE(rdma_resolve_addrinfo, query_addrinfo));
