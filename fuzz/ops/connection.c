/* Connecting QPs, and parting them. */
#include "fuzz/ops/connection.h"

#include "seam/state/pool.h"

KIND(CONNECTION, .noun = "connection", .prefix = "link", .c_type = "struct qp_pair ",
     .in_context = true, .checker = "check_keys");

enum parting {
	PART_BY_ERROR,
	PART_BY_RESET,
	PART_SILENTLY,
};

static struct qp_pair pair_of(const struct connection *connection)
{
	return (struct qp_pair){ connection->client->pointer, connection->server->pointer };
}

static void reset_both(const struct connection *connection)
{
	SAY("move_both($link, IBV_QPS_RESET);");
	verify(!CALL_UNFAULTED(move_both(pair_of(connection), IBV_QPS_RESET)),
	       "refusal of the reset state");
}

static void flush_both(const struct connection *connection)
{
	SAY("move_both($link, IBV_QPS_ERR);");
	verify(!CALL_UNFAULTED(move_both(pair_of(connection), IBV_QPS_ERR)),
	       "refusal of the error state");
}

int connection_restart(struct step *step, struct connection *connection)
{
	int error = CALL(step, connect_pair(pair_of(connection), chosen_port()));

	receives_drop(connection);
	connection->state = error ? CONNECTION_LOST : CONNECTION_READY;
	return error;
}

void connection_fail(struct connection *connection)
{
	flush_both(connection);
	connection->state = CONNECTION_FAILED;
	while (connection->receives)
		verify(receive_take(connection)->completion.status != IBV_WC_SUCCESS,
		       "status of a flushed receive");
}

struct connection *connection_of(struct step *step)
{
	struct connection *connection = object(step, "link")->resource->state;

	if (!device_does_work() && skip_if(step, !op_suits(step->call->op, current->provider),
					   "the fake kernel does no such work for this provider"))
		return NULL;
	if (skip_if(step, device_is_removed(), "a removed device does no work") ||
	    skip_if(step, connection->state == CONNECTION_LOST,
		    "the connection must be made again"))
		return NULL;
	if (connection->state == CONNECTION_FAILED)
		step->facts |= FACT(FLUSHING);
	return connection;
}

static bool is_free(const struct object *cq)
{
	return !cq_state_of(cq)->stale && !cq_state_of(cq)->tracked;
}

static bool can_connect(const struct object *qp)
{
	const struct qp_state *state = state_of(qp);

	return ((struct ibv_qp *)qp->pointer)->qp_type == IBV_QPT_RC && !state->connected &&
	       !state->srq && is_free(state->send_cq) && is_free(state->recv_cq);
}

static void claim(const struct object *qp)
{
	struct qp_state *state = state_of(qp);

	state->was_connected = true;
	cq_state_of(state->send_cq)->foreign = cq_state_of(state->recv_cq)->foreign = true;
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
	if (skip_if(step, !seam.backend->host->port, "the device has no active port") ||
	    skip_if(step, seam.backend->is_real && is_iwarp(connection->client),
		    "only the connection manager can connect an iWARP QP") ||
	    skip_if(step, !can_connect(connection->client) || !can_connect(connection->server),
		    "a QP is not RC, is already connected, has an SRQ, or has a CQ with other work"))
		return;
	BIND("server", "%s", c_variable(connection->server));
	unsure_if(step, device_has(CAP(OLDER_IS_IWARP)) && setting(SETTING_GENERATION));
	claim(connection->client);
	claim(connection->server);
	if (!returned(step, connection_restart(step, connection)))
		return;
	made(step, connection)->resource->state = connection;
	set_connected(connection, true);
}

OP(connect, .number = 62, .summary = "connect two RC QPs, or one to itself, with ibv_modify_qp()",
   .areas = AREA_TRAFFIC, .needs = CAP(RC), .makes = KIND_CONNECTION, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("client", QP, USE_NEEDS), OBJECT("server", QP, USE_OPTIONAL | USE_NEEDS) },
   .source = "$new = { $client, $server };\n"
	     ">connect_pair($=, PORT)",
   .run = connect_qps);

static void disconnect(struct step *step)
{
	struct connection *connection = object(step, "link")->resource->state;
	uint64_t how = device_is_removed() ? PART_SILENTLY : number(step, "how");

	SAY_CALL("/* $link has ended. */");
	if (how == PART_BY_ERROR && connection->state != CONNECTION_LOST)
		connection_fail(connection);
	else if (how != PART_SILENTLY ||
		 (connection->state == CONNECTION_LOST && !device_is_removed()))
		reset_both(connection);
	receives_drop(connection);
	set_connected(connection, false);
	returned(step, 0);
}

OP(disconnect, .number = 63,
   .summary = "end a connection, by flushing its QPs, resetting them, or leaving them as they are",
   .areas = AREA_TRAFFIC, .needs = CAP(RC),
   .arguments = { OBJECT("link", CONNECTION, USE_ENDS),
		  CHOICE("how", 2,
			 CONSTANTS({ "FLUSH", PART_BY_ERROR }, { "RESET", PART_BY_RESET },
				   { "LEAVE", PART_SILENTLY }),
			 PART_BY_ERROR) },
   .source = "move_both($link, IBV_QPS_ERR)", .run = disconnect);

static void abandon(struct step *step)
{
	struct connection *connection = object(step, "link")->resource->state;
	struct cq_state *cq = cq_state_of(state_of(connection->server)->recv_cq);

	set_connected(connection, false);
	if (skip_if(step,
		    cq->users || device_is_removed() || !device_does_work() ||
			    connection->state == CONNECTION_LOST,
		    "another connection would get the completions, or there would be none")) {
		set_connected(connection, true);
		return;
	}
	flush_both(connection);
	cq->stale = true;
	returned(step, 0);
}

OP(abandon, .number = 120,
   .summary = "end a connection by flushing its QPs, and leave the completions in the CQ",
   .areas = AREA_MW, .needs = CAP(DATA_PATH), .arguments = { OBJECT("link", CONNECTION, USE_ENDS) },
   .source = "/* The completions stay in the CQ. */", .run = abandon);

static void reconnect(struct step *step)
{
	returned(step, connection_restart(step, object(step, "link")->resource->state));
}

OP(reconnect, .number = 64,
   .summary = "reset a connection's QPs and connect them again, as after an error",
   .areas = AREA_TRAFFIC, .needs = CAP(RC), .convention = RETURNS_ERRNO, .arguments = { LINK },
   .source = "connect_pair($link, PORT)", .run = reconnect);
