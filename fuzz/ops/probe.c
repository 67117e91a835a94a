/* check_keys: tries live keys at and just past their edges, and dead ones where they reached. */
#include <sys/mman.h>

#include "fuzz/executor/executor.h"
#include "fuzz/ops/connection.h"
#include "seam/libc/libc.h"

#define PROBE_BYTES 8UL

struct prober {
	struct step *step;
	struct connection *connection;
	struct resource memory; /* the client's side of every probe */
	struct key key;
	unsigned int turn;
	int error;
};

/* Puts fresh bytes where the processor can, so that a probe's effect can be told. */
static void prime(struct prober *prober, struct store *store, uint64_t offset, uint64_t length)
{
	uint8_t *view = store ? store_view(store, offset, length, true) : NULL;

	if (!view)
		return;
	pattern_fill(view, length, ++prober->turn);
	store_record(store, offset, view, length);
}

static void probe(struct prober *prober, struct key *key, bool writing, uint64_t offset,
		  uint64_t length)
{
	struct connection *connection = prober->connection;
	struct transfer transfer = {
		.opcode = writing ? IBV_WR_RDMA_WRITE : IBV_WR_RDMA_READ,
		.local = use_of(&prober->key, connection->client, 0, length),
		.remote = use_of(key, connection->server, offset, length),
	};
	int error;

	if (prober->error || prober->step->status == STATUS_SKIPPED)
		return;
	if (connection->state != CONNECTION_READY)
		prober->error = connection_restart(prober->step, connection);
	if (prober->error)
		return;
	prime(prober, prober->key.store, 0, length);
	prime(prober, key->store, key->offset + offset, length);
	error = transfer_run(prober->step, connection, &transfer);
	prober->error = error <= MAX_ERRNO ? error : 0;
}

static void probe_key(struct prober *prober, struct key *key)
{
	struct key_use whole = use_of(key, prober->connection->server, 0, key->length);
	bool writing = (key->access & (IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE)) ==
		       IBV_ACCESS_REMOTE_WRITE;
	uint64_t length = MIN(PROBE_BYTES, MAX(key->length, 1));

	whole.right = writing ? IBV_ACCESS_REMOTE_WRITE : IBV_ACCESS_REMOTE_READ;
	/* The read after a write sees it land, even where the processor cannot look. */
	if (key->alive || key->access & IBV_ACCESS_REMOTE_WRITE)
		probe(prober, key, true, 0, length);
	probe(prober, key, false, 0, length);
	if (key_objection(&whole) || !key->length)
		return;
	if (key->access & IBV_ACCESS_REMOTE_WRITE)
		probe(prober, key, true, key->length - length, length);
	probe(prober, key, writing, key->length - length, length);
	probe(prober, key, writing, key->length, 1);
	if (key->iova)
		probe(prober, key, writing, -1, 1);
}

static void probe_keys(struct prober *prober, const struct ibv_mr *mr)
{
	uint64_t left = number(prober->step, "newest");

	prober->key = (struct key){
		.local_value = mr->lkey,
		.pd = state_of(prober->connection->client)->pd->in_kernel,
		.iova = (uintptr_t)mr->addr,
		.length = mr->length,
		.access = IBV_ACCESS_LOCAL_WRITE,
		.store = store_of(&prober->memory),
		.alive = true,
		.device = current->device,
		.maker = current->name,
	};
	for (struct key *key = keys_newest(); key && left; key = key->older) {
		if (key->obscure || key->device != current->device || key_is_reused(key))
			continue;
		probe_key(prober, key);
		left--;
	}
	if (!prober->error && prober->connection->state != CONNECTION_READY)
		prober->error = connection_restart(prober->step, prober->connection);
}

static void check_keys(struct step *step)
{
	struct prober prober = { step,
				 object(step, "link")->resource->state,
				 { .length = PAGE_BYTES } };
	const struct qp_state *client = state_of(prober.connection->client);
	bool was_transcribing = transcribing;
	struct ibv_mr *mr = NULL;
	void *page = NULL;

	if (skip_if(step,
		    device_is_removed() || !device_does_work() || client->pd->in_kernel->destroyed,
		    "the device does no work") ||
	    skip_if(step, !client->capacity.max_send_wr || !client->capacity.max_send_sge,
		    "the client has no send queue") ||
	    skip_if(step,
		    seam_mmap(&page, PAGE_BYTES, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
		    "no memory is left"))
		return;
	/* A reproducer has none of the probes, but later calls need the connection as they leave
	 * it. */
	if (prober.connection->state != CONNECTION_READY &&
	    (size_t)current->index < execution.own_calls)
		SAY("NEED(!connect_pair($link, PORT));");
	transcribing = false;

	step->unfaulted = true;
	prober.memory.address = page;
	mr = CALL(step, ibv_reg_mr(client->pd->pointer, page, PAGE_BYTES, IBV_ACCESS_LOCAL_WRITE));
	if (!skip_if(step, !mr, "the probes' own memory cannot be registered")) {
		probe_keys(&prober, mr);
		verify(!CALL(step, ibv_dereg_mr(mr)), "refusal to deregister");
	}
	seam_munmap(page, PAGE_BYTES);
	transcribing = was_transcribing;
	/* Refused probes are the point, and excuse nothing. */
	step->unsure = false;
	if (step->status != STATUS_SKIPPED)
		returned(step, prober.error);
}

OP(check_keys, .number = 73,
   .summary = "try the newest keys, live and dead, from the client; teardown does it too",
   .areas = AREA_TRAFFIC, .needs = CAP(DATA_PATH), .convention = RETURNS_ERRNO,
   .arguments = { LINK, NUMBER("newest", 4, 6) },
   .source = "/* Here verbsfuzz tries every key, live or dead, at its edges. */",
   .run = check_keys);
