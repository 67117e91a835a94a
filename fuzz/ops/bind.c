/* Binding and invalidating windows. The server posts these. */
#include "fuzz/ops/connection.h"
#include "fuzz/ops/mr.h"

#define REMOTE_ACCESS (IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_ATOMIC)
#define BIND_ARGUMENTS                                                \
	OBJECT("link", CONNECTION, USE_REWIRES), OBJECT("mw", MW, 0), \
		OBJECT("mr", MR, USE_NULLABLE | USE_REWIRES), LENGTH, \
		ACCESS(IBV_ACCESS_REMOTE_READ | IBV_ACCESS_REMOTE_WRITE), OFFSET
#define TYPE_2_ARGUMENTS BIND_ARGUMENTS, IMPLIED("key_byte", 8, "as ibv_inc_rkey() gives")

#define BIND_INFO_IN_C "{ $mr, $address, $length, $access{IBV_ACCESS_} }"
#define TYPE_2_IN_C                                                                               \
	"uint32_t $.key = ($mw->rkey & ~0xff) | $key_byte;\n>" POST_IN_C(                         \
		"server", ".opcode = IBV_WR_BIND_MW,\n\t.bind_mw = { $mw, $.key, " BIND_INFO_IN_C \
			  " }") "\n$mw->rkey = $.key;"

struct binding {
	struct connection *connection;
	struct object *window, *mr;
	struct key *under;
	struct ibv_mw_bind bind;
	bool sound; /* the verbs' rules say that it must work, and what it then means */
};

void window_release(struct object *mw)
{
	key_end(mw->resource->state);
	model_unlink(mw, KIND_MR);
	model_unlink(mw, KIND_QP);
}

static const struct resource *pd_of(const struct object *window)
{
	return model_linked(window, KIND_PD)->in_kernel;
}

/* ibv_bind_mw(3) */
static bool is_sound(const struct binding *binding, enum ibv_mw_type type)
{
	const struct ibv_mw_bind_info *info = &binding->bind.bind_info;
	unsigned int allowed = REMOTE_ACCESS | (type == IBV_MW_TYPE_2 ? IBV_ACCESS_ZERO_BASED : 0);
	struct key_use use;

	if (info->mw_access_flags & ~allowed ||
	    pd_of(binding->window) != state_of(binding->connection->server)->pd->in_kernel)
		return false;
	if (binding->mr && binding->mr->facts & ~(FACT(SHARED) | FACT(HUGE)))
		return false;
	/* Some devices have no window of more than 2 GiB. */
	if (info->length > BIT(31))
		return false;
	if (!info->length)
		return type == IBV_MW_TYPE_1;
	if (!binding->under || binding->under->access & IBV_ACCESS_ZERO_BASED)
		return false;
	use = use_of(binding->under, binding->connection->server, info->addr - binding->under->iova,
		     info->length);
	use.right = IBV_ACCESS_MW_BIND |
		    (info->mw_access_flags & ~IBV_ACCESS_REMOTE_READ & REMOTE_ACCESS ?
			     IBV_ACCESS_LOCAL_WRITE :
			     0);
	return !key_objection(&use);
}

static bool prepare_binding(struct step *step, struct binding *binding, enum ibv_mw_type type)
{
	struct ibv_mw_bind_info *info = &binding->bind.bind_info;
	uint64_t offset = number(step, "offset");
	const struct key *old;

	*binding = (struct binding){ connection_of(step), object(step, "mw"), object(step, "mr") };
	binding->under = binding->mr ? mr_key(binding->mr) : NULL;
	if (!binding->connection ||
	    skip_if(step, binding->mr && !binding->under, "the MR's key cannot be tried safely"))
		return false;
	info->mr = pointer(step, "mr");
	info->addr = (binding->under ? binding->under->iova : 0) + offset;
	info->length = number_or(
		step, "length",
		binding->under ? binding->under->length - MIN(offset, binding->under->length) : 0);
	info->mw_access_flags = number(step, "access");
	BIND("address", "%s", c_address(info->addr));
	old = binding->window->resource->state;
	binding->sound = is_sound(binding, type) && !old->obscure && device_does_work();
	if (!binding->mr)
		step->facts |= FACT(NO_MR);
	unsure_if(step, !binding->sound || binding->connection->state != CONNECTION_READY);
	return true;
}

static void record_binding(const struct binding *binding, uint32_t value, bool is_type_2)
{
	const struct ibv_mw_bind_info *info = &binding->bind.bind_info;
	struct object *window = binding->window, *server = binding->connection->server;
	const struct key *under = binding->under;
	struct key key = { .value = value, .pd = pd_of(window), .obscure = !binding->sound };

	window_release(window);
	if (info->length && under) {
		key.iova = info->mw_access_flags & IBV_ACCESS_ZERO_BASED ? 0 : info->addr;
		key.length = info->length;
		key.access = info->mw_access_flags;
		key.store = under->store;
		key.offset = under->offset + (info->addr - under->iova);
		key.under = under;
		key.qp = is_type_2 ? server->resource : NULL;
		model_link(window, binding->mr, USE_MAY_HOLD);
		/* Devices differ in whether a QP may go before its type 2 windows. */
		if (is_type_2)
			model_link(window, server, USE_NEEDS);
	}
	window->resource->state = key_add(&key);
	if (!key.length)
		key_end(window->resource->state);
}

/* Returns whether the request was done. */
static bool perform(struct step *step, struct connection *connection, struct request *request,
		    struct object *window)
{
	int error;

	if (skip_if(step, seam.backend->host->cautious && (step->unsure || step->reason), RISKY) ||
	    !request_is_possible(step, connection->server, request))
		return false;
	error = request_perform(step, connection, connection->server, request);
	if (connection->state == CONNECTION_LOST)
		((struct key *)window->resource->state)->obscure = true;
	if (error > MAX_ERRNO)
		connection_fail(connection);
	return returned(step, error);
}

static void bind_type_1(struct step *step)
{
	struct ibv_mw *mw = pointer(step, "mw");
	struct request request = { .wr = { .opcode = IBV_WR_BIND_MW, .bind_mw.mw = mw } };
	const struct ibv_mw_bind_info *info;
	uint32_t old = mw->rkey;
	struct binding binding;

	if (!prepare_binding(step, &binding, IBV_MW_TYPE_1))
		return;
	BIND("save_key", "%s", "");
	request.type_1_bind = &binding.bind;
	info = &binding.bind.bind_info;
	invalid_if(step, mw->type != IBV_MW_TYPE_1, "the window is of type 2");
	invalid_if(step, !info->mr && (info->addr || info->length), "a range needs an MR");
	invalid_if(step, binding.under && binding.under->pd != pd_of(binding.window),
		   "the MR is of another protection domain");
	doubtful_if(step, info->mw_access_flags & IBV_ACCESS_ZERO_BASED,
		    "a type 1 window cannot be zero-based");
	/* The library compares pointers, so it may tell a PD from its twin or its parent domain. */
	unsure_if(step, info->mr && info->mr->pd != mw->pd);
	if (perform(step, binding.connection, &request, binding.window)) {
		/* An unbound window may keep its key. */
		verify((mw->rkey != old || !(info->length || device_has(CAP(STRICT)))) &&
			       mw->rkey >> 8 == old >> 8,
		       "mw->rkey");
		record_binding(&binding, mw->rkey, false);
	} else if (step->error > MAX_ERRNO) {
		/* ibv_bind_mw(3) leaves this to the caller. */
		mw->rkey = old;
		BIND("save_key", "uint32_t $.old_key = $mw->rkey;\n");
		SAY("$mw->rkey = $.old_key;");
	} else {
		verify(mw->rkey == old, "mw->rkey after a failure");
	}
}

OP(ibv_bind_mw, .number = 69,
   .summary = "bind a type 1 window; a length of 0, or a NULL mr, unbinds it", .areas = AREA_MW,
   .needs = CAP(TYPE_1_BINDS), .convention = RETURNS_ERRNO, .arguments = { BIND_ARGUMENTS },
   .source =
	   "$save_key>ibv_bind_mw($link.server, $mw, &(struct ibv_mw_bind){ SEND_ID, $send_flags,\n\t" BIND_INFO_IN_C
	   " })$wait",
   .run = bind_type_1);

static void bind_type_2(struct step *step, bool through_wr_calls)
{
	struct request request = { .wr.opcode = IBV_WR_BIND_MW,
				   .through_wr_calls = through_wr_calls };
	const struct key *old = object(step, "mw")->resource->state;
	struct ibv_mw *mw = pointer(step, "mw");
	uint32_t next = ibv_inc_rkey(mw->rkey);
	struct binding binding;

	verify(next >> 8 == mw->rkey >> 8 && (uint8_t)(next - mw->rkey) == 1,
	       "result of ibv_inc_rkey()");
	if (skip_if(step, mw->type != IBV_MW_TYPE_2 || !object(step, "mr"),
		    "a work request binds a type 2 window, to an MR") ||
	    !prepare_binding(step, &binding, IBV_MW_TYPE_2))
		return;
	invalid_if(step, old->alive && !old->obscure && binding.bind.bind_info.length,
		   "the window is already bound");
	request.wr.bind_mw.mw = mw;
	request.wr.bind_mw.rkey = (next & ~0xffU) | number_or(step, "key_byte", next & 0xff);
	request.wr.bind_mw.bind_info = binding.bind.bind_info;
	if (!perform(step, binding.connection, &request, binding.window))
		return;
	/* ibv_post_send(3) leaves this to the caller. */
	mw->rkey = request.wr.bind_mw.rkey;
	record_binding(&binding, mw->rkey, true);
}

static void post_bind(struct step *step)
{
	bind_type_2(step, false);
}

OP(post_bind_mw, .number = 70, .summary = "bind a type 2 window with ibv_post_send()",
   .areas = AREA_MW, .needs = CAP(WINDOWS), .convention = RETURNS_ERRNO,
   .arguments = { TYPE_2_ARGUMENTS }, .source = TYPE_2_IN_C, .run = post_bind);

static void wr_bind(struct step *step)
{
	bind_type_2(step, true);
}

OP(ibv_wr_bind_mw, .number = 71, .summary = "the same, on a QP that was made with send_ops",
   .areas = AREA_MW, .needs = CAP(WR_BINDS), .convention = RETURNS_ERRNO,
   .arguments = { TYPE_2_ARGUMENTS }, .source = TYPE_2_IN_C, .run = wr_bind);

static void local_invalidate(struct step *step)
{
	struct request request = { .wr.opcode = IBV_WR_LOCAL_INV,
				   .through_wr_calls = number(step, "api") };
	struct connection *connection = connection_of(step);
	struct object *window = object(step, "mw");
	const struct key *key = window->resource->state;

	if (!connection)
		return;
	request.wr.invalidate_rkey = key->value;
	invalid_if(step,
		   device_does_work() && ((struct ibv_mw *)window->pointer)->type != IBV_MW_TYPE_2,
		   "a type 1 window cannot be invalidated");
	unsure_if(step, !key->alive || key->obscure || key->qp != connection->server->resource ||
				connection->state != CONNECTION_READY);
	if (perform(step, connection, &request, window))
		window_release(window);
}

OP(local_invalidate, .number = 72, .summary = "invalidate a type 2 window from its own side",
   .areas = AREA_MW, .needs = CAP(WINDOWS), .convention = RETURNS_ERRNO,
   .arguments = { LINK, OBJECT("mw", MW, 0), API },
   .source = POST_IN_C("server", ".opcode = IBV_WR_LOCAL_INV, .invalidate_rkey = $mw->rkey"),
   .run = local_invalidate);
