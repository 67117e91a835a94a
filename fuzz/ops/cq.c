/* Completion queues. */
#include "fuzz/ops/cq.h"

#include "fuzz/ops/flight.h"
#include "seam/state/pool.h"

KIND(CQ, .noun = "CQ", .prefix = "cq", .c_type = "struct ibv_cq *", .in_context = true);

#define CQ_MASKS (IBV_CQ_INIT_ATTR_MASK_FLAGS | IBV_CQ_INIT_ATTR_MASK_PD)

void expect_cq(struct step *step)
{
	uint64_t size = setting(SETTING_CQE_SIZE);

	doubtful_if(step, !number(step, "cqe") || number(step, "cqe") > INT32_MAX,
		    "no device has a CQ of that size");
	invalid_if(step,
		   number(step, "comp_vector") >=
			   (unsigned int)((struct ibv_context *)pointer(step, "ctx"))
				   ->num_comp_vectors,
		   "the context has no such completion vector");
	unsure_if(step, number(step, "cqe") > current->provider->sure.cqe ||
				seam.settings->given[SETTING_CQ_ALLOC_TYPE] ||
				seam.settings->given[SETTING_HUGE_CQ]);
	unsure_if(step, seam.settings->given[SETTING_CQE_SIZE] && size != 64 && size != 128);
	intend(VERB_CREATE_CQ);
	intend_field(FIELD_VECTOR, number(step, "comp_vector"));
}

void cq_made(struct step *step, struct ibv_cq *cq, bool extended)
{
	struct cq_state *state;

	if (!made_in_kernel(step, cq, OBJECT_CQ))
		return;
	step->result->resource->state = state = POOL_NEW(struct cq_state);
	state->extended = extended;
	if (takes(step, "wc_flags")) {
		state->fields = number(step, "wc_flags");
		step->result->single_threaded =
			number(step, "flags") & IBV_CREATE_CQ_ATTR_SINGLE_THREADED;
	}
	verify(!takes(step, "channel") || cq->channel == pointer(step, "channel"), "cq->channel");
	verify(cq->context == pointer(step, "ctx"), "cq->context");
	verify_as(cq->cq_context == COOKIE, "cq->cq_context", "$= && $=->cq_context != COOKIE");
	verify_as(cq->cqe >= (int)number(step, "cqe"), "cq->cqe", "$= && $=->cqe < $cqe");
	verify_handle(step->result, cq->handle);
}

static void create_cq(struct step *step)
{
	expect_cq(step);
	BIND("channel", "%s", c_pointer(pointer(step, "channel")));
	cq_made(step,
		CALL(step,
		     ibv_create_cq(pointer(step, "ctx"), (int)number(step, "cqe"), COOKIE,
				   pointer(step, "channel"), (int)number(step, "comp_vector"))),
		false);
}

OP(ibv_create_cq, .number = 17, .summary = "create a completion queue",
   .areas = AREA_DMABUF | AREA_BUFFER | AREA_MW | AREA_QUEUE, .makes = KIND_CQ,
   .convention = RETURNS_NULL_AND_ERRNO, .arguments = { CQ_ARGUMENTS, CHANNEL_ARGUMENT },
   .source = "ibv_create_cq($ctx, $cqe, COOKIE, $channel, $comp_vector)", .run = create_cq);

bool expect_cq_ex(struct step *step, struct ibv_cq_init_attr_ex *attr)
{
	static const struct constant masks[] = { { "FLAGS", IBV_CQ_INIT_ATTR_MASK_FLAGS },
						 { "PD", IBV_CQ_INIT_ATTR_MASK_PD },
						 {} };
	const struct object *domain = object(step, "parent_domain");
	uint32_t mask = number(step, "extra_mask") & ~CQ_MASKS;

	FILL(ibv_cq_init_attr_ex, attr);
	SET(attr, cqe, number(step, "cqe"));
	SET_POINTER(attr, cq_context, COOKIE);
	SET_POINTER(attr, channel, pointer(step, "channel"));
	SET(attr, comp_vector, number(step, "comp_vector"));
	SET_AS(attr, wc_flags, number(step, "wc_flags"), "$wc_flags{IBV_WC_EX_WITH_}");
	if (given(step, "flags")) {
		mask |= IBV_CQ_INIT_ATTR_MASK_FLAGS;
		SET_AS(attr, flags, number(step, "flags"), "$flags{IBV_CREATE_CQ_ATTR_}");
	}
	if (domain) {
		mask |= IBV_CQ_INIT_ATTR_MASK_PD;
		SET_POINTER(attr, parent_domain, domain->pointer);
	}
	SET_FLAGS(attr, comp_mask, mask, masks, "IBV_CQ_INIT_ATTR_MASK_");

	if (domain && !(domain->facts & FACT(PARENT_DOMAIN))) {
		if (skip_if(step, !device_has(CAP(PARENT_DOMAINS)),
			    "the provider cannot tell a parent domain from a PD"))
			return false;
		doubtful_if(step, true, "parent_domain is a plain protection domain");
	}
	expect_cq(step);
	doubtful_if(step, mask & ~CQ_MASKS, "a mask bit is unknown");
	unsure_if(step, attr->wc_flags & ~IBV_WC_STANDARD_FLAGS || number(step, "flags"));
	return true;
}

static void create_cq_ex(struct step *step)
{
	struct ibv_cq_init_attr_ex attr;

	if (expect_cq_ex(step, &attr))
		cq_made(step,
			ibv_cq_ex_to_cq(CALL(step, ibv_create_cq_ex(pointer(step, "ctx"), &attr))),
			true);
}

const struct constant completion_fields[] = {
	{ "BYTE_LEN", IBV_WC_EX_WITH_BYTE_LEN },
	{ "IMM", IBV_WC_EX_WITH_IMM },
	{ "QP_NUM", IBV_WC_EX_WITH_QP_NUM },
	{ "SRC_QP", IBV_WC_EX_WITH_SRC_QP },
	{ "COMPLETION_TIMESTAMP", IBV_WC_EX_WITH_COMPLETION_TIMESTAMP },
	{ "COMPLETION_TIMESTAMP_WALLCLOCK", IBV_WC_EX_WITH_COMPLETION_TIMESTAMP_WALLCLOCK },
	{ "SLID", IBV_WC_EX_WITH_SLID },
	{ "SL", IBV_WC_EX_WITH_SL },
	{ "DLID_PATH_BITS", IBV_WC_EX_WITH_DLID_PATH_BITS },
	{ "CVLAN", IBV_WC_EX_WITH_CVLAN },
	{ "FLOW_TAG", IBV_WC_EX_WITH_FLOW_TAG },
	{},
};

OP(ibv_create_cq_ex, .number = 18,
   .summary = "create an extended completion queue; giving an optional member sets its mask bit",
   .areas = AREA_BUFFER | AREA_MW | AREA_QUEUE, .needs = CAP(CQ_EX), .makes = KIND_CQ,
   .convention = RETURNS_NULL_AND_ERRNO, .arguments = { CQ_EX_ARGUMENTS, CHANNEL_ARGUMENT },
   .source = "ibv_cq_ex_to_cq(ibv_create_cq_ex($ctx, &$.attr))", .run = create_cq_ex);

static void destroy_cq(struct step *step)
{
	returned(step, CALL(step, ibv_destroy_cq(pointer(step, "cq"))));
}

OP(ibv_destroy_cq, .number = 19, .summary = "destroy a completion queue",
   .areas = AREA_DMABUF | AREA_BUFFER | AREA_MW | AREA_QUEUE, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("cq", CQ, USE_ENDS) }, .source = "ibv_destroy_cq($cq)", .run = destroy_cq);

static void resize_cq(struct step *step)
{
	struct object *target = object(step, "cq");
	struct cq_state *state = cq_state_of(target);
	uint64_t entries = number(step, "cqe");
	struct ibv_cq *cq = target->pointer;
	int before = cq->cqe;

	if (skip_if(step, state->polling, "a poll of the CQ has not ended") ||
	    skip_if(step,
		    state->foreign || flight_is_blind() || entries < (uint64_t)state->reserved,
		    "the CQ may hold more completions than would fit") ||
	    skip_if(step, state->reserved >= before,
		    "a device may mark the resize with an entry, and the CQ has no room"))
		return;
	unsure_if(step, !entries || entries > current->provider->sure.cqe || target->facts ||
				model_linked(target, KIND_PD) ||
				seam.settings->given[SETTING_CQ_ALLOC_TYPE] ||
				seam.settings->given[SETTING_HUGE_CQ]);
	if (state->reserved)
		step->facts |= FACT(IN_FLIGHT);
	/* A library may move the completions at once, and release the old ring. */
	current->polled = target->resource->kernel;
	if (returned(step, CALL(step, ibv_resize_cq(cq, (int)entries)))) {
		/* A library may have registered the new ring. */
		objects_keep(OBJECT_MR, target->resource->kernel);
		verify_as(cq->cqe >= (int)entries, "cq->cqe", "$cq->cqe < $cqe");
	} else {
		verify(cq->cqe == before, "cq->cqe");
	}
	/* The rest of a resize that met a failure may be left to a later poll. */
	if (current->failures && step->status == STATUS_OK)
		target->facts |= FACT(DEGRADED);
	/* The kernel may have moved the completions to a ring that the library could not map. */
	if (step->status == STATUS_FAILED && (current->faults_fired || current->exhausted)) {
		flight_go_blind();
		state->stale = true;
	}
}

OP(ibv_resize_cq, .number = 139, .summary = "give a CQ another size, keeping its completions",
   .areas = AREA_QUEUE, .needs = CAP(RESIZE_CQ), .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("cq", CQ, 0), NUMBER("cqe", 32, 100) },
   .source = "ibv_resize_cq($cq, $cqe)", .run = resize_cq);

static void modify_cq(struct step *step)
{
	struct ibv_modify_cq_attr attr[1];

	FILL(ibv_modify_cq_attr, attr);
	SET(attr, attr_mask, number(step, "mask"));
	SET(attr, moderate.cq_count, number(step, "cq_count"));
	SET(attr, moderate.cq_period, number(step, "cq_period"));
	invalid_if(step, attr->attr_mask & ~IBV_CQ_ATTR_MODERATE, "a mask bit is unknown");
	unsure_if(step, !attr->attr_mask || attr->moderate.cq_period > 4095);
	intend(VERB_MODIFY_CQ);
	intend_handle(FIELD_HANDLE, object(step, "cq"));
	intend_field(FIELD_ENTRIES, attr->moderate.cq_count);
	intend_field(FIELD_LIMIT, attr->moderate.cq_period);
	returned(step, CALL(step, ibv_modify_cq(pointer(step, "cq"), attr)));
}

OP(ibv_modify_cq, .number = 140, .summary = "set how a CQ's events are moderated",
   .areas = AREA_QUEUE, .needs = CAP(MODIFY_CQ), .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("cq", CQ, 0), NUMBER("cq_count", 16, 4), NUMBER("cq_period", 16, 16),
		  FLAGS("mask", 32, CONSTANTS({ "MODERATE", IBV_CQ_ATTR_MODERATE }),
			IBV_CQ_ATTR_MODERATE) },
   .source = "ibv_modify_cq($cq, &$.attr)", .run = modify_cq);
