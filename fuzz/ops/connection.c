/* Connecting QPs, and parting them. */
#include "fuzz/ops/connection.h"

#include "seam/state/pool.h"

enum parting {
	PART_BY_ERROR,
	PART_BY_RESET,
	PART_SILENTLY,
};

static int set_state(struct ibv_qp *qp, enum ibv_qp_state state)
{
	return ibv_modify_qp(qp, &(struct ibv_qp_attr){ .qp_state = state }, IBV_QP_STATE);
}

static int bring_up(struct ibv_qp *qp, const struct ibv_qp *peer, const struct ibv_ah_attr *address)
{
	int error = 0;

	for (enum ibv_qp_state state = IBV_QPS_INIT; state <= IBV_QPS_RTS && !error; state++)
		error = qp_move(qp, state, peer, address);
	return error;
}

static int set_both(const struct connection *connection, enum ibv_qp_state state)
{
	return set_state(connection->client->pointer, state) ?:
		       set_state(connection->server->pointer, state);
}

static int join(const struct connection *connection)
{
	struct ibv_qp *client = connection->client->pointer, *server = connection->server->pointer;
	struct ibv_ah_attr address;
	int error = set_both(connection, IBV_QPS_RESET);

	error = error ?: own_address(client->context, &address);
	error = error ?: bring_up(server, client, &address);
	return error || client == server ? error : bring_up(client, server, &address);
}

int connection_restart(struct step *step, struct connection *connection)
{
	int error = CALL(step, join(connection));

	receives_drop(connection);
	connection->state = error ? CONNECTION_LOST : CONNECTION_READY;
	return error;
}

void connection_fail(struct connection *connection)
{
	verify(!CALL_UNFAULTED(set_both(connection, IBV_QPS_ERR)), "refusal of the error state");
	connection->state = CONNECTION_FAILED;
	while (connection->receives)
		verify(receive_take(connection)->completion.status != IBV_WC_SUCCESS,
		       "status of a flushed receive");
}

struct connection *connection_of(struct step *step)
{
	struct connection *connection = object(step, "link")->resource->state;

	if (!device_does_work() &&
	    skip_if(step, !op_suits(step->call->op, setting(SETTING_PROVIDER)),
		    "the fake kernel does no such work for this provider"))
		return NULL;
	if (skip_if(step, seam.device_removed, "a removed device does no work") ||
	    skip_if(step, connection->state == CONNECTION_LOST,
		    "the connection must be made again"))
		return NULL;
	if (connection->state == CONNECTION_FAILED)
		step->facts |= FACT(FLUSHING);
	return connection;
}

static bool can_connect(const struct object *qp)
{
	return ((struct ibv_qp *)qp->pointer)->qp_type == IBV_QPT_RC && !state_of(qp)->connected &&
	       !cq_state_of(state_of(qp)->send_cq)->stale &&
	       !cq_state_of(state_of(qp)->recv_cq)->stale;
}

static bool is_iwarp(const struct object *qp)
{
	return ((struct ibv_qp *)qp->pointer)->context->device->transport_type ==
	       IBV_TRANSPORT_IWARP;
}

static void set_connected(const struct connection *connection, bool connected)
{
	struct qp_state *const ends[] = { state_of(connection->client),
					  state_of(connection->server) };

	for (size_t i = 0; i < ARRAY_SIZE(ends); i++) {
		ends[i]->connected = connected;
		cq_state_of(ends[i]->send_cq)->users += connected ? 1 : -1;
		cq_state_of(ends[i]->recv_cq)->users += connected ? 1 : -1;
	}
}

static void connect_qps(struct step *step)
{
	struct connection *connection = POOL_NEW(struct connection);

	connection->client = object(step, "client");
	connection->server = object(step, "server") ?: connection->client;
	if (skip_if(step, !seam.port, "the device has no active port") ||
	    skip_if(step, seam.backend->machine && is_iwarp(connection->client),
		    "only the connection manager can connect an iWARP QP") ||
	    skip_if(step, !can_connect(connection->client) || !can_connect(connection->server),
		    "a QP is not RC, is already connected, or has a CQ that was abandoned"))
		return;
	/* The older generations of these are iWARP. */
	unsure_if(step, provider_is_in(ONLY(IRDMA) | ONLY(QEDR)) && setting(SETTING_GENERATION));
	state_of(connection->client)->was_connected = true;
	state_of(connection->server)->was_connected = true;
	if (!returned(step, connection_restart(step, connection)))
		return;
	made(step, connection)->resource->state = connection;
	set_connected(connection, true);
}

OP(connect, .number = 62, .summary = "connect two RC QPs, or one to itself, with ibv_modify_qp()",
   .areas = AREA_TRAFFIC, .providers = WITH_CONNECTIONS, .makes = KIND_CONNECTION,
   .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("client", QP, USE_NEEDS), OBJECT("server", QP, USE_OPTIONAL | USE_NEEDS) },
   .source = "$new = { $client, $[server $server$|$client$] };\n"
	     ">connect_qps($=)",
   .run = connect_qps);

static void disconnect(struct step *step)
{
	struct connection *connection = object(step, "link")->resource->state;
	uint64_t how = seam.device_removed ? PART_SILENTLY : number(step, "how");

	if (how == PART_BY_ERROR && connection->state != CONNECTION_LOST)
		connection_fail(connection);
	else if (how != PART_SILENTLY ||
		 (connection->state == CONNECTION_LOST && !seam.device_removed))
		verify(!CALL_UNFAULTED(set_both(connection, IBV_QPS_RESET)),
		       "refusal of the reset state");
	receives_drop(connection);
	set_connected(connection, false);
	returned(step, 0);
}

OP(disconnect, .number = 63,
   .summary = "end a connection, by flushing its QPs, resetting them, or leaving them as they are",
   .areas = AREA_TRAFFIC, .providers = WITH_CONNECTIONS,
   .arguments = { OBJECT("link", CONNECTION, USE_ENDS),
		  CHOICE("how", 2,
			 CONSTANTS({ "FLUSH", PART_BY_ERROR }, { "RESET", PART_BY_RESET },
				   { "LEAVE", PART_SILENTLY }),
			 PART_BY_ERROR) },
   .source = "disconnect_$how{}($link)", .run = disconnect);

static void abandon(struct step *step)
{
	struct connection *connection = object(step, "link")->resource->state;
	struct cq_state *cq = cq_state_of(state_of(connection->server)->recv_cq);

	set_connected(connection, false);
	if (skip_if(step,
		    cq->users || seam.device_removed || !device_does_work() ||
			    connection->state == CONNECTION_LOST,
		    "another connection would get the completions, or there would be none")) {
		set_connected(connection, true);
		return;
	}
	verify(!CALL_UNFAULTED(set_both(connection, IBV_QPS_ERR)), "refusal of the error state");
	cq->stale = true;
	returned(step, 0);
}

OP(abandon, .number = 120,
   .summary = "end a connection by flushing its QPs, and leave the completions in the CQ",
   .areas = AREA_MW, .providers = WHOLLY_MODELLED,
   .arguments = { OBJECT("link", CONNECTION, USE_ENDS) }, .source = "disconnect_flush($link)",
   .run = abandon);

static void reconnect(struct step *step)
{
	returned(step, connection_restart(step, object(step, "link")->resource->state));
}

OP(reconnect, .number = 64,
   .summary = "reset a connection's QPs and connect them again, as after an error",
   .areas = AREA_TRAFFIC, .providers = WITH_CONNECTIONS, .convention = RETURNS_ERRNO,
   .arguments = { LINK }, .source = "connect_qps($link)", .run = reconnect);
