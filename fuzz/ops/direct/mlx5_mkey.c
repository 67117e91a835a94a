/* mlx5's indirect keys, and the other work requests of its own. */
#include "fuzz/executor/executor.h"
#include "fuzz/ops/connection.h"
#include "fuzz/ops/direct/helpers/mlx5_work.h"
#include "fuzz/ops/direct/mlx5_devx.h"
#include "fuzz/ops/mr.h"
#include "fuzz/ops/post.h"
#include "seam/state/pool.h"

KIND(MKEY, .noun = "indirect key", .prefix = "mkey", .c_type = "struct mlx5dv_mkey *",
     .in_context = true);

#define UNIT_BYTES 16 /* of a WQE */
#define PLAIN_KEY_FLAGS \
	(MLX5DV_MKEY_INIT_ATTR_FLAGS_INDIRECT | MLX5DV_MKEY_INIT_ATTR_FLAGS_REMOTE_INVALIDATE)

#define LAYOUT_ARGUMENTS                                                                           \
	OBJECT("mkey", MKEY, 0), OBJECT("mr", MR, 0), NUMBER("entries", 6, 1),                     \
		NUMBER("repeat", 8, 0), NUMBER("setters", 1, 1), LENGTH,                           \
		ACCESS(IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE), \
		OFFSET
#define LAYOUT_IN_C                                                          \
	"&(struct key_layout){ $mkey, { $address, $length, $mr->lkey },\n\t" \
	"$access{IBV_ACCESS_}, $entries, $repeat, $setters }"

#define BATCH_ARGUMENTS(usual)                                                          \
	FLAGS("flags", 4,                                                               \
	      CONSTANTS({ "FENCE", IBV_SEND_FENCE }, { "SIGNALED", IBV_SEND_SIGNALED }, \
			{ "INLINE", IBV_SEND_INLINE }),                                 \
	      usual),                                                                   \
		NUMBER("abort", 1, 0),                                                  \
		CHOICE("pace", 2,                                                       \
		       CONSTANTS({ "NOW", PACE_FREE }, { "HELD", PACE_HELD },           \
				 { "LAST_MOMENT", PACE_LAST_MOMENT }),                  \
		       PACE_FREE)
#define BATCH_IN_C "(struct batch){ $wr_id, $flags{IBV_SEND_}, $count, $abort }"

struct mkey_state {
	struct key *key; /* NULL until it is first configured */
	unsigned int max_entries;
	bool in_flight; /* a request that nobody waited for may change it at any time */
};

static struct mkey_state *mkey_state_of(const struct step *step)
{
	return object(step, "mkey")->resource->state;
}

static void create_mkey(struct step *step)
{
	struct mkey_state *state = POOL_NEW(struct mkey_state);
	struct mlx5dv_mkey_init_attr attr[1];

	if (skip_if(step,
		    number(step, "flags") & (MLX5DV_MKEY_INIT_ATTR_FLAGS_BLOCK_SIGNATURE |
					     MLX5DV_MKEY_INIT_ATTR_FLAGS_CRYPTO),
		    "no op uses signatures or crypto"))
		return;
	FILL(mlx5dv_mkey_init_attr, attr);
	SET_POINTER(attr, pd, pointer(step, "pd"));
	SET_AS(attr, create_flags, number(step, "flags"), "$flags{MLX5DV_MKEY_INIT_ATTR_FLAGS_}");
	SET(attr, max_entries, number(step, "max_entries"));
	expect_devx(step, RELEASE(4, 19));
	unsure_if(step, !attr->create_flags || attr->create_flags & ~PLAIN_KEY_FLAGS ||
				!attr->max_entries || attr->max_entries > INT16_MAX);
	intend(VERB_CREATE_DEVX);
	if (!made_in_kernel(step, CALL(step, mlx5dv_create_mkey(attr)), OBJECT_DEVX))
		return;
	state->max_entries = attr->max_entries;
	step->result->resource->state = state;
	verify_as(attr->max_entries >= number(step, "max_entries"), "max_entries",
		  "$.attr.max_entries < $max_entries");
}

static const struct constant key_flags[] = {
	{ "INDIRECT", MLX5DV_MKEY_INIT_ATTR_FLAGS_INDIRECT },
	{ "UPDATE_TAG", MLX5DV_MKEY_INIT_ATTR_FLAGS_UPDATE_TAG },
	{ "REMOTE_INVALIDATE", MLX5DV_MKEY_INIT_ATTR_FLAGS_REMOTE_INVALIDATE },
	{},
};

OP(mlx5dv_create_mkey, .number = 250, .summary = "create an indirect key",
   .areas = AREA_UMEM | AREA_QUEUE, .only = &provider_mlx5, .makes = KIND_MKEY,
   .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("pd", PD, USE_KERNEL_HOLDS), NUMBER("max_entries", 16, 8),
		  FLAGS("flags", 32, key_flags, MLX5DV_MKEY_INIT_ATTR_FLAGS_INDIRECT) },
   .source = "mlx5dv_create_mkey(&$.attr)", .run = create_mkey);

static void destroy_mkey(struct step *step)
{
	if (returned(step, CALL(step, mlx5dv_destroy_mkey(pointer(step, "mkey")))))
		key_end(mkey_state_of(step)->key);
}

OP(mlx5dv_destroy_mkey, .number = 251, .summary = "destroy an indirect key",
   .areas = AREA_UMEM | AREA_QUEUE, .only = &provider_mlx5, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("mkey", MKEY, USE_ENDS) }, .source = "mlx5dv_destroy_mkey($mkey)",
   .run = destroy_mkey);

/* False, and the call is to be skipped, unless @qp was made for the request @wanted. */
static bool qp_offers(struct step *step, const struct object *qp, uint64_t wanted)
{
	const struct step *maker = &execution.steps[qp->call];

	return !skip_if(
		step,
		!state_of(qp)->extended || !takes(maker, "dv_send_ops") ||
			!(number(maker, "dv_mask") & MLX5DV_QP_INIT_ATTR_MASK_SEND_OPS_FLAGS) ||
			!(number(maker, "dv_send_ops") & wanted),
		"the QP's dv_send_ops leave this one out");
}

/* What a WQE has room for beyond its fixed part. The QP tells that as its max_inline_data. */
static uint32_t spare_units(const struct object *qp)
{
	return (uint32_t)(state_of(qp)->max_inline + sizeof(uint32_t)) / UNIT_BYTES;
}

/* False if the call is to be skipped. */
static bool layout_of(struct step *step, const struct object *qp, struct key_layout *layout)
{
	const struct key *under = mr_key(object(step, "mr"));
	uint64_t offset = number(step, "offset"), length, units;

	*layout = (struct key_layout){ pointer(step, "mkey"), .access = number(step, "access"),
				       number(step, "entries"), number(step, "repeat"),
				       number(step, "setters") };
	if (skip_if(step, !under, "the MR's key cannot be tried safely") ||
	    !qp_offers(step, qp,
		       layout->with_setters ? MLX5DV_QP_EX_WITH_MKEY_CONFIGURE :
		       layout->repeat	    ? MLX5DV_QP_EX_WITH_MR_INTERLEAVED :
					      MLX5DV_QP_EX_WITH_MR_LIST))
		return false;
	length = number_or(step, "length", under->length - MIN(offset, under->length));
	if (skip_if(step, length > INT32_MAX || length / MAX(layout->repeat, 1) < layout->entries,
		    "an entry has at least a byte, and a key less than 2 GiB") ||
	    skip_if(step, !layout->entries && !layout->with_setters, "a layout needs an entry"))
		return false;
	layout->range = (struct ibv_sge){ under->iova + offset, length, under->local_value };
	BIND("address", "%s", c_address(layout->range.addr));
	/* mlx5dv_wr_post(3): a pattern takes one entry more. */
	units = layout->entries + (layout->entries && layout->repeat);
	if (units > spare_units(qp))
		step->facts |= FACT(TOO_MANY_SGES);
	if (layout->repeat && length / layout->repeat > UINT16_MAX)
		step->facts |= FACT(LONG_STRIDE);
	unsure_if(step, step->facts & (FACT(TOO_MANY_SGES) | FACT(LONG_STRIDE)) ||
				units > mkey_state_of(step)->max_entries);
	unsure_if(step, layout->access & ~BASIC_ACCESS);
	return true;
}

/* False if the call is to be skipped. Otherwise the device waits for batch_posted(). */
static bool prepare_batch(struct step *step, struct batch *batch)
{
	const struct object *qp = object(step, "qp");
	const struct qp_state *state = state_of(qp);

	*batch = (struct batch){ flight_next_id(), number(step, "flags"), count_of(step),
				 number(step, "abort") };
	if (!flight_admit_qp(step, qp) ||
	    !flight_has_room(step, state->send_cq, NULL, batch->count))
		return false;
	BIND("wr_id", "%s", c_number(batch->wr_id));
	BIND("count", "%d", batch->count);
	step->facts |= FACT(WR_CALLS);
	expect_room(step, &state->sends, &(struct payload){});
	unsure_if(step, !state->ready);
	if (step_skip_known(step))
		return false;
	unsure_if(step, flight_set_pace(qp, (struct pace){ PACE_PAUSED }));
	return true;
}

static void batch_posted(struct step *step, struct batch batch, int error, bool signalled,
			 enum ibv_wc_opcode opcode)
{
	struct object *qp = object(step, "qp");
	struct qp_state *state = state_of(qp);
	struct posted_work work = { WORK_BIND,
				    .signalled = signalled || batch.flags & IBV_SEND_SIGNALED };

	flight_add(qp, &work, opcode,
		   posted(step, error, error || batch.aborted ? 0 : batch.count, state->ready),
		   NULL);
	state->pace = number(step, "pace") == PACE_PAUSED ? PACE_HELD : number(step, "pace");
	flight_set_pace(qp, (struct pace){ state->pace });
}

/* A dead key of the same value may come to life, so a live one that is never used hides it. */
static void lose_track(const struct step *step)
{
	const struct mlx5dv_mkey *wrapper = pointer(step, "mkey");
	struct mkey_state *mkey = mkey_state_of(step);

	key_end(mkey->key);
	mkey->key = key_add(&(struct key){ .value = wrapper->rkey, .obscure = true });
	mkey->in_flight = true;
}

static void post_configure(struct step *step)
{
	const struct object *qp = object(step, "qp");
	struct key_layout layout;
	struct batch batch;

	if (!layout_of(step, qp, &layout) || !prepare_batch(step, &batch))
		return;
	unsure_if(step, !(batch.flags & IBV_SEND_INLINE));
	lose_track(step);
	batch_posted(step, batch, CALL(step, post_layouts(qp->pointer, batch, &layout)),
		     state_of(qp)->signals_all, IBV_WC_DRIVER1);
}

OP(mlx5dv_wr_mkey_configure, .number = 252,
   .summary = "post requests that lay an indirect key over an MR, and leave them in flight",
   DIRECT_QUEUE_OP, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("qp", QP, 0), LAYOUT_ARGUMENTS, NUMBER("count", 8, 1),
		  BATCH_ARGUMENTS(IBV_SEND_SIGNALED | IBV_SEND_INLINE) },
   .source = "post_layouts($qp, " BATCH_IN_C ",\n\t" LAYOUT_IN_C ")", .run = post_configure);

struct layout_request {
	struct request request;
	struct key_layout layout;
};

static int post_layout_request(struct ibv_qp *qp, struct request *request)
{
	return post_layouts(qp, (struct batch){ request->wr.wr_id, request->wr.send_flags, 1 },
			    &CONTAINER_OF(request, struct layout_request, request)->layout);
}

/* Returns whether the request was done. */
static bool perform(struct step *step, struct connection *connection, struct request *request)
{
	int error;

	unsure_if(step, connection->state != CONNECTION_READY ||
				model_linked(object(step, "mkey"), KIND_PD)->in_kernel !=
					state_of(connection->server)->pd->in_kernel);
	if (skip_if(step, seam.backend->host->cautious && (step->unsure || step->reason), RISKY) ||
	    !request_is_possible(step, connection->server, request))
		return false;
	error = request_perform(step, connection, connection->server, request);
	if (connection->state == CONNECTION_LOST)
		lose_track(step);
	if (error > MAX_ERRNO)
		connection_fail(connection);
	return returned(step, error);
}

/* No man page says whose rights count where the MR has fewer than the key. */
static void record_layout(const struct step *step, const struct connection *connection,
			  const struct key_layout *layout)
{
	struct mkey_state *mkey = mkey_state_of(step);
	struct key *under = mr_key(object(step, "mr"));
	uint64_t offset = number(step, "offset");
	uint32_t length = layout->range.length - layout->range.length % MAX(layout->repeat, 1);
	struct key_use use = use_of(under, connection->server, offset, length);

	use.right = layout->access;
	key_end(mkey->key);
	mkey->key = key_add(&(struct key){
		.value = layout->mkey->rkey,
		.local_value = layout->mkey->lkey,
		.pd = use.pd,
		.length = length,
		.access = layout->access,
		.store = under->store,
		.offset = under->offset + offset,
		.under = under,
		.obscure = mkey->in_flight || !layout->entries || key_objection(&use),
	});
}

static void configure(struct step *step)
{
	struct connection *connection = connection_of(step);
	struct layout_request posting = { { .wr = { .opcode = IBV_WR_DRIVER1,
						    .send_flags = IBV_SEND_INLINE },
					    .through_wr_calls = true,
					    .post = post_layout_request } };

	if (connection && layout_of(step, connection->server, &posting.layout) &&
	    !step_skip_known(step) && perform(step, connection, &posting.request))
		record_layout(step, connection, &posting.layout);
}

OP(configure_mkey, .number = 253,
   .summary = "lay an indirect key over an MR from the server, and wait; check_keys then tries it",
   DIRECT_QUEUE_OP, .convention = RETURNS_ERRNO, .arguments = { LINK, LAYOUT_ARGUMENTS },
   .source =
	   "post_layouts($link.server, (struct batch){ SEND_ID, $send_flags, 1, false },\n\t" LAYOUT_IN_C
	   ")$wait",
   .run = configure);

static void invalidate(struct step *step)
{
	const struct mlx5dv_mkey *mkey = pointer(step, "mkey");
	struct request request = { { .opcode = IBV_WR_LOCAL_INV, .invalidate_rkey = mkey->rkey },
				   .through_wr_calls = number(step, "api") };
	struct connection *connection = connection_of(step);

	if (connection && perform(step, connection, &request) && !mkey_state_of(step)->in_flight)
		key_end(mkey_state_of(step)->key);
}

OP(invalidate_mkey, .number = 254,
   .summary = "invalidate an indirect key from the server, and wait", DIRECT_QUEUE_OP,
   .convention = RETURNS_ERRNO, .arguments = { LINK, OBJECT("mkey", MKEY, 0), API },
   .source = POST_IN_C("server", ".opcode = IBV_WR_LOCAL_INV, .invalidate_rkey = $mkey->rkey"),
   .run = invalidate);

static void post_memcpy(struct step *step)
{
	struct object *qp = object(step, "qp");
	struct payload payload;
	struct batch batch;

	if (!qp_offers(step, qp, MLX5DV_QP_EX_WITH_MEMCPY) ||
	    !payload_of(step, qp, 2 * UNIT_BYTES, &payload) || !prepare_batch(step, &batch))
		return;
	unsure_if(step, payload.length < 2);
	batch_posted(step, batch,
		     CALL(step,
			  post_copies(qp->pointer, batch,
				      (struct ibv_sge){ payload.address, payload.length,
							mr_key(object(step, "mr"))->local_value })),
		     state_of(qp)->signals_all, IBV_WC_DRIVER3);
}

OP(mlx5dv_wr_memcpy, .number = 255,
   .summary = "post copies of the first half of a range to its second, and leave them in flight",
   DIRECT_QUEUE_OP, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("qp", QP, 0), PAYLOAD_ARGUMENTS("32, or as much as fits"),
		  BATCH_ARGUMENTS(IBV_SEND_SIGNALED) },
   .source = "post_copies($qp, " BATCH_IN_C
	     ",\n\t(struct ibv_sge){ $address, $length, $mr->lkey })",
   .run = post_memcpy);

static void post_raw(struct step *step)
{
	const struct object *qp = object(step, "qp");
	unsigned int units = number(step, "units");
	struct batch batch;

	if (qp_offers(step, qp, MLX5DV_QP_EX_WITH_RAW_WQE) &&
	    !skip_if(step, !units || units > 1 + spare_units(qp),
		     "a WQE has its control unit, and must fit the queue's entries") &&
	    prepare_batch(step, &batch))
		batch_posted(step, batch, CALL(step, post_raw_wqes(qp->pointer, batch, units)),
			     false, IBV_WC_DRIVER2);
}

OP(mlx5dv_wr_raw_wqe, .number = 256,
   .summary = "post NOPs that the caller has built, of units of 16 bytes, and leave them in flight",
   DIRECT_QUEUE_OP, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("qp", QP, 0), NUMBER("count", 8, 1), NUMBER("units", 6, 1),
		  BATCH_ARGUMENTS(IBV_SEND_SIGNALED) },
   .source = "post_raw_wqes($qp, " BATCH_IN_C ", $units)", .run = post_raw);
