/* Moving bytes through keys, and holding each move to the model. */
#include <inttypes.h>

#include "fuzz/ops/connection.h"

/* How far around a move the memory is checked for stray writes. */
#define MARGIN 64

struct key_use use_of(struct key *key, const struct object *qp, uint64_t offset, uint64_t length)
{
	return (struct key_use){ key, state_of(qp)->pd->in_kernel, qp->resource, key->iova + offset,
				 length };
}

static void check_memory(const struct key_use *use, enum finding_kind kind)
{
	const struct store *store = use->key->store;
	uint64_t start, end;
	const uint8_t *view;

	if (!store || !range_fits(key_place(use), 0, store->size))
		return;
	start = key_place(use) - MIN(key_place(use), MARGIN);
	end = MIN(key_place(use) + use->length + MARGIN, store->size);
	view = store_view(store, start, end - start, false);
	if (view && !store_agrees(store, start, view, end - start))
		finding_assert_fatal(&(struct finding){ kind, .function = use->key->maker },
				     "after %" PRIu64 " bytes at offset %" PRIu64
				     " of the key, the memory is not as it should be",
				     use->length, use->address - use->key->iova);
}

static void record_move(const struct key_use *from, const struct key_use *to, bool is_inline)
{
	static uint8_t bytes[MAX_TRANSFER_BYTES];
	bool overlap = from->key->store == to->key->store &&
		       key_place(from) < key_place(to) + to->length &&
		       key_place(to) < key_place(from) + to->length;
	bool known = !overlap && (is_inline || key_shows_store(from)) && key_shows_store(to);

	if (known)
		store_recall(from->key->store, key_place(from), bytes, to->length);
	store_record(to->key->store, key_place(to), known ? bytes : NULL, to->length);
	check_memory(to, FINDING_WRONG_BYTES);
}

/* A device checks a remote key before it writes anything, but a local one packet by packet. */
static void record_failure(const struct key_use *to)
{
	bool surely_refused =
		to->right == IBV_ACCESS_REMOTE_WRITE && key_objection(to) && !key_is_doubtful(to);

	if (surely_refused)
		check_memory(to, FINDING_REFUSED_WRITE_LANDS);
	else if (to->key->store)
		store_record(to->key->store, key_place(to), NULL, to->length);
}

static void check_granted(const struct key_use *use)
{
	enum finding_kind objection = key_is_doubtful(use) ? FINDING_NONE : key_objection(use);

	if (!objection)
		return;

	finding_assert_fatal(&(struct finding){ objection, .function = use->key->maker },
			     "%s of %" PRIu64 " bytes at offset %" PRId64
			     " succeeds; the key %s %" PRIu64 " bytes",
			     use->right & ~IBV_ACCESS_REMOTE_READ ? "a write" : "a read",
			     use->length, (int64_t)(use->address - use->key->iova),
			     use->key->alive ? "has" : "had", use->key->length);
}

static bool may_be_refused(const struct key_use *use)
{
	return key_is_doubtful(use) || key_objection(use);
}

static void build_request(struct request *request, const struct transfer *transfer,
			  const uint8_t *inline_data)
{
	const struct key_use *local = &transfer->local;
	uint64_t start = inline_data ? (uintptr_t)inline_data : local->address;

	*request = (struct request){ .through_wr_calls = transfer->through_wr_calls };
	request->wr = (struct ibv_send_wr){ .opcode = transfer->opcode,
					    .send_flags = inline_data ? IBV_SEND_INLINE : 0 };
	/* No SGE is empty, since to some devices a length of 0 means 2 GiB. */
	request->wr.num_sge = (int)MIN(MAX(transfer->num_sge, 1), local->length);
	request->wr.sg_list = split(request->sges, start, local->length, local->key->local_value,
				    request->wr.num_sge);
	BIND("address", "%s", c_address(start));
	BIND("num_sge", "%d", request->wr.num_sge);
	if (transfer->invalidated) {
		request->wr.invalidate_rkey =
			((struct key *)transfer->invalidated->resource->state)->value;
	} else if (transfer->opcode != IBV_WR_SEND && transfer->remote.key) {
		request->wr.wr.rdma.remote_addr = transfer->remote.address;
		request->wr.wr.rdma.rkey = transfer->remote.key->value;
	}
}

/* A send's far end is the oldest receive. Returns whether it may fail for that or its window. */
static bool aim_send(const struct connection *connection, struct transfer *transfer)
{
	const struct key *window =
		transfer->invalidated ? transfer->invalidated->resource->state : NULL;
	const struct receive *receive = connection->receives;

	transfer->remote.key = NULL;
	if (!receive)
		return true;
	transfer->remote = receive->use;
	transfer->remote.length = MIN(transfer->local.length, receive->use.length);
	if (window &&
	    (!window->alive || window->obscure || window->qp != connection->server->resource))
		return true;
	return receive->use.length < transfer->local.length || may_be_refused(&receive->use);
}

static int take_receive(struct connection *connection, const struct transfer *transfer,
			uint32_t invalidated_key)
{
	bool plain = !cq_state_of(state_of(connection->server)->recv_cq)->extended;
	const struct ibv_wc *completion;

	verify(connection->receives, "success of a send with no receive");
	completion = &receive_take(connection)->completion;
	if (completion->status)
		return COMPLETION_ERROR(completion->status);
	verify(transfer->remote.length == transfer->local.length,
	       "success of a send that its receive cannot hold");
	verify(completion->opcode == IBV_WC_RECV, "opcode of a completion");
	verify(!plain || completion->byte_len == transfer->local.length,
	       "byte_len of a completion");
	if (transfer->invalidated) {
		verify(!plain || completion->invalidated_rkey == invalidated_key,
		       "invalidated_rkey of a completion");

		verify(!plain || completion->wc_flags & IBV_WC_WITH_INV ||
			       device_has(CAP(OWN_WC_WITH_INV)),
		       "wc_flags of a completion");
		window_release(transfer->invalidated);
	}
	return 0;
}

static void judge(struct step *step, const struct transfer *transfer, int error, bool may_fail)
{
	bool reading = transfer->opcode == IBV_WR_RDMA_READ;
	const struct key_use *from = reading ? &transfer->remote : &transfer->local,
			     *to = reading ? &transfer->local : &transfer->remote;

	if (error) {
		if (!may_fail && transfer->remote.key)
			finding_assert_fatal(
				FINDING(ACCESS_REFUSED, .function = transfer->remote.key->maker),
				"%" PRIu64 " bytes at offset %" PRIu64 " of a key of %" PRIu64
				" bytes give %s",
				transfer->remote.length,
				transfer->remote.address - transfer->remote.key->iova,
				transfer->remote.key->length, error_name(error));
		unsure_if(step, true);
		if (to->key)
			record_failure(to);
		return;
	}
	verify(from->key && to->key, "success of a send with no receive");
	if (!transfer->is_inline)
		check_granted(from);
	check_granted(to);
	if (!to->length || !to->key->store)
		return;
	/* What a doubtful key really reached is anybody's guess. */
	if (key_objection(to))
		to->key->store->untracked = true;
	else if (!transfer->is_inline && key_objection(from))
		record_failure(to);
	else
		record_move(from, to, transfer->is_inline);
}

int transfer_run(struct step *step, struct connection *connection, struct transfer *transfer)
{
	bool sending = transfer->opcode == IBV_WR_SEND || transfer->opcode == IBV_WR_SEND_WITH_INV;
	struct key_use *local = &transfer->local;
	const uint8_t *inline_data = NULL;
	struct request request;
	bool may_fail;
	int error;

	local->right = transfer->opcode == IBV_WR_RDMA_READ ? IBV_ACCESS_LOCAL_WRITE : 0;
	transfer->remote.right = transfer->opcode == IBV_WR_RDMA_READ ? IBV_ACCESS_REMOTE_READ :
									IBV_ACCESS_REMOTE_WRITE;
	if (transfer->is_inline) {
		inline_data = store_view(local->key->store, key_place(local), local->length, false);
		if (skip_if(step, !inline_data, "inline data must be in the processor's reach"))
			return 0;
		unsure_if(step,
			  local->length > state_of(connection->client)->capacity.max_inline_data);
	}
	may_fail = sending ? aim_send(connection, transfer) : may_be_refused(&transfer->remote);
	may_fail |=
		connection->state != CONNECTION_READY || (!inline_data && may_be_refused(local));
	build_request(&request, transfer, inline_data);
	if (skip_if(step, seam.backend->host->cautious && may_fail && transfer->invalidated,
		    RISKY) ||
	    !request_is_possible(step, connection->client, &request))
		return 0;

	error = request_perform(step, connection, connection->client, &request);
	if (connection->state == CONNECTION_LOST) {
		/* It may run at any moment until the QPs are reset. */
		local->key->store->untracked = true;
		if (transfer->remote.key && transfer->remote.key->store)
			transfer->remote.key->store->untracked = true;
	}
	if (error && error <= MAX_ERRNO)
		return error;
	if (!error && sending)
		error = take_receive(connection, transfer, request.wr.invalidate_rkey);
	judge(step, transfer, error, may_fail);
	if (error)
		connection_fail(connection);
	return error;
}
