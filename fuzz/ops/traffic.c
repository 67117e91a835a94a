/* The ops that move bytes: sends, receives, reads and writes. */
#include "fuzz/ops/connection.h"
#include "fuzz/ops/mr.h"
#include "seam/state/pool.h"

#define USUAL_BYTES 64

#define NUM_SGE                                                                           \
	{                                                                                 \
		.name = "num_sge", .alias = "pieces", .type = ARGUMENT_NUMBER, .bits = 2, \
		.fallback = 1                                                             \
	}
#define DATA_ARGUMENTS                                                         \
	IMPLIED("length", 32, "64, or as much as fits"), OFFSET, API, NUM_SGE, \
		NUMBER("repeat", 8, 1)
#define REMOTE_ARGUMENTS                                               \
	LINK, OBJECT("mr", MR, 0), OBJECT("remote", MR, USE_OPTIONAL), \
		OBJECT("mw", MW, USE_OPTIONAL), NUMBER("remote_offset", 64, 0), DATA_ARGUMENTS

#define SGES_IN_C ".sg_list = SGES($address, $length, $mr->lkey, $num_sge), .num_sge = $num_sge"
#define REMOTE_IN_C(opcode)                                       \
	POST_IN_C("client", ".opcode = " opcode ",\n\t" SGES_IN_C \
			    ",\n\t.wr.rdma = { $remote_address, $rkey }")

static void say_repeated(const struct step *step, uint64_t turns)
{
	if (turns > 1)
		SAY_CALL("REPEAT(%s, %s)", c_number(turns), step->call->op->source);
}

/* The local side of a call. Its key is NULL if the call is to be skipped. */
static struct key_use local_use(struct step *step, const struct object *qp, uint64_t remote_room)
{
	struct key *key = mr_key(object(step, "mr"));
	uint64_t offset = number(step, "offset"), length;

	if (skip_if(step, !key, "the MR's key cannot be tried safely"))
		return (struct key_use){};
	length = number_or(
		step, "length",
		MIN(MIN(USUAL_BYTES, remote_room), key->length - MIN(offset, key->length)));
	if (skip_if(step, length > MAX_TRANSFER_BYTES, "a transfer may have at most 64 KiB"))
		return (struct key_use){};
	return use_of(key, qp, offset, length);
}

static void repeat_transfer(struct step *step, struct connection *connection,
			    struct transfer *transfer)
{
	uint64_t turns = MAX(number(step, "repeat"), 1), length = transfer->local.length;
	int error = 0;

	transfer->num_sge = number(step, "num_sge");
	transfer->through_wr_calls = number(step, "api");
	/* Many small turns are what wrap a queue; many large ones would only take time. */
	if (length)
		turns = MIN(turns, (MAX_TRANSFER_BYTES + length - 1) / length);
	say_repeated(step, turns);
	while (turns--) {
		error = transfer_run(step, connection, transfer);
		if (error || step->status == STATUS_SKIPPED)
			break;
	}
	if (step->status != STATUS_SKIPPED)
		returned(step, error);
}

static void access_remotely(struct step *step, enum ibv_wr_opcode opcode, bool is_inline)
{
	const struct object *window = object(step, "mw");
	struct key *key = window ? window->resource->state :
				   mr_key(object(step, "remote") ?: object(step, "mr"));
	struct connection *connection = connection_of(step);
	struct transfer transfer = { .opcode = opcode, .is_inline = is_inline };
	uint64_t offset = number(step, "remote_offset");

	if (!connection || skip_if(step, !key || key->obscure || key_is_reused(key),
				   "the remote key cannot be tried safely"))
		return;
	transfer.local = local_use(step, connection->client,
				   offset < key->length ? key->length - offset : 1);
	transfer.remote = use_of(key, connection->server, offset, transfer.local.length);
	BIND("remote_address", "%s", c_address(transfer.remote.address));
	BIND("rkey", "$%s->rkey", window ? "mw" : given(step, "remote") ? "remote" : "mr");
	if (transfer.local.key)
		repeat_transfer(step, connection, &transfer);
}

static void rdma_write(struct step *step)
{
	access_remotely(step, IBV_WR_RDMA_WRITE, number(step, "inline"));
}

OP(rdma_write, .number = 67,
   .summary = "write from mr through the key of mw, of remote, or of mr itself",
   .areas = AREA_TRAFFIC, .needs = CAP(DATA_PATH), .convention = RETURNS_ERRNO,
   .arguments = { REMOTE_ARGUMENTS, NUMBER("inline", 1, 0) },
   .source = REMOTE_IN_C("IBV_WR_RDMA_WRITE"), .run = rdma_write);

static void rdma_read(struct step *step)
{
	access_remotely(step, IBV_WR_RDMA_READ, false);
}

OP(rdma_read, .number = 68,
   .summary = "read into mr through the key of mw, of remote, or of mr itself",
   .areas = AREA_TRAFFIC, .needs = CAP(DATA_PATH), .convention = RETURNS_ERRNO,
   .arguments = { REMOTE_ARGUMENTS }, .source = REMOTE_IN_C("IBV_WR_RDMA_READ"), .run = rdma_read);

static void send_message(struct step *step)
{
	struct connection *connection = connection_of(step);
	struct transfer transfer = { .invalidated = object(step, "invalidate"),
				     .is_inline = number(step, "inline") };

	if (!connection)
		return;
	for (const struct receive *receive = connection->receives; receive; receive = receive->next)
		if (skip_if(step, key_is_reused(receive->use.key),
			    "a receive's key has been given to another registration"))
			return;
	transfer.opcode = transfer.invalidated ? IBV_WR_SEND_WITH_INV : IBV_WR_SEND;
	BIND("opcode", "%s",
	     transfer.invalidated ? "IBV_WR_SEND_WITH_INV, .invalidate_rkey = $invalidate->rkey" :
				    "IBV_WR_SEND");
	transfer.local = local_use(step, connection->client, USUAL_BYTES);
	if (transfer.local.key)
		repeat_transfer(step, connection, &transfer);
}

OP(send, .number = 66,
   .summary = "send from mr to the oldest receive, and perhaps invalidate a window",
   .areas = AREA_TRAFFIC, .needs = CAP(DATA_PATH), .convention = RETURNS_ERRNO,
   .arguments = { LINK, OBJECT("mr", MR, 0), OBJECT("invalidate", MW, USE_OPTIONAL), DATA_ARGUMENTS,
		  NUMBER("inline", 1, 0) },
   .source = POST_IN_C("client", ".opcode = $opcode,\n\t" SGES_IN_C), .run = send_message);

static int post_receive(struct step *step, struct connection *connection, const struct key_use *use)
{
	struct ibv_sge sge = { use->address, use->length, use->key->local_value };
	struct receive *receive = POOL_NEW(struct receive), **end = &connection->receives;
	struct ibv_recv_wr wr = { .wr_id = (uintptr_t)receive,
				  .sg_list = &sge,
				  .num_sge = !!use->length };
	const struct qp_state *server = state_of(connection->server);
	int error;

	unsure_if(step, connection->receive_count >= server->capacity.max_recv_wr ||
				!server->capacity.max_recv_sge);
	error = CALL(step, post_recv(connection->server->pointer, &wr));
	if (error)
		return error;
	receive->use = *use;
	while (*end)
		end = &(*end)->next;
	*end = receive;
	connection->receive_count++;
	cq_state_of(server->recv_cq)->reserved++;
	return 0;
}

static void post_on_server(struct step *step)
{
	struct connection *connection = connection_of(step);
	uint64_t count = MAX(number(step, "repeat"), 1);
	const struct object *cq;
	struct key_use use;
	int error = 0;

	if (!connection || skip_if(step, connection->state != CONNECTION_READY,
				   "devices differ in when they flush a late receive"))
		return;
	cq = state_of(connection->server)->recv_cq;
	use = local_use(step, connection->server, USUAL_BYTES);
	use.right = IBV_ACCESS_LOCAL_WRITE;
	if (!use.key ||
	    skip_if(step,
		    cq_state_of(cq)->reserved + (int)count > ((struct ibv_cq *)cq->pointer)->cqe,
		    "the CQ has no room for the completions"))
		return;
	BIND("address", "%s", c_address(use.address));
	BIND("num_sge", "%d", !!use.length);
	say_repeated(step, count);
	while (count-- && !error)
		error = post_receive(step, connection, &use);
	returned(step, error);
}

OP(ibv_post_recv, .number = 65, .summary = "post receives into mr on the server",
   .areas = AREA_TRAFFIC, .needs = CAP(DATA_PATH), .convention = RETURNS_ERRNO,
   .arguments = { LINK, OBJECT("mr", MR, 0), IMPLIED("length", 32, "64, or as much as fits"),
		  OFFSET, NUMBER("repeat", 8, 1) },
   .source = "post_recv($link.server, &(struct ibv_recv_wr){\n\t" SGES_IN_C " })",
   .run = post_on_server);
