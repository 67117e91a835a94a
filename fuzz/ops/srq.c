/* Shared receive queues. */
#include "fuzz/ops/flight.h"
#include "seam/state/pool.h"

KIND(SRQ, .noun = "SRQ", .prefix = "srq", .c_type = "struct ibv_srq *", .in_context = true);

#define KNOWN_MASKS (IBV_SRQ_INIT_ATTR_RESERVED - 1)
#define SRQ_ARGUMENTS                                                                          \
	OBJECT("pd", PD, USE_KERNEL_HOLDS), NUMBER("max_wr", 32, 8), NUMBER("max_sge", 32, 1), \
		NUMBER("srq_limit", 32, 0)

static void *context_of(const struct step *step)
{
	return takes(step, "no_context") && number(step, "no_context") ? NULL : COOKIE;
}

/* Both forms of the struct start alike. */
#define SET_COMMON(init, step)                                        \
	do {                                                          \
		SET_POINTER(init, srq_context, context_of(step));     \
		SET(init, attr.max_wr, number(step, "max_wr"));       \
		SET(init, attr.max_sge, number(step, "max_sge"));     \
		SET(init, attr.srq_limit, number(step, "srq_limit")); \
	} while (0)

static void expect_srq(struct step *step)
{
	const struct sure_limits *sure = &current->provider->sure;

	if (!number(step, "max_wr"))
		step->facts |= FACT(EMPTY);
	unsure_if(step, number(step, "max_wr") - 1 >= sure->max_wr ||
				number(step, "max_sge") - 1 >= sure->max_sge ||
				number(step, "srq_limit") >= number(step, "max_wr"));
	intend(VERB_CREATE_SRQ);
	intend_handle(FIELD_PD, object(step, "pd"));
}

static struct srq_state *srq_made(struct step *step, struct ibv_srq *srq,
				  const struct ibv_srq_attr *granted)
{
	struct srq_state *state = POOL_NEW(struct srq_state);
	struct object *pd = object(step, "pd");

	if (!made_in_kernel(step, srq, OBJECT_SRQ))
		return NULL;
	state->receives =
		(struct work_queue){ .max_wr = granted->max_wr, .max_sge = granted->max_sge };
	state->limit = number(step, "srq_limit");
	step->result->resource->state = state;
	depend_on_domain(step->result, pd);
	verify(srq->context == pd->context->pointer, "srq->context");
	verify_harmless(!context_of(step) || srq->srq_context == COOKIE, "srq->srq_context",
			"$= && $=->srq_context != COOKIE");
	verify_as(srq->pd == pd->pointer, "srq->pd", "$= && $=->pd != $pd");
	verify_as(granted->max_wr >= number(step, "max_wr") &&
			  granted->max_sge >= number(step, "max_sge"),
		  "capacity",
		  "$= && ($.init.attr.max_wr < $max_wr || $.init.attr.max_sge < $max_sge)");
	verify_handle(step->result, srq->handle);
	return state;
}

static void create_srq(struct step *step)
{
	struct ibv_srq_init_attr init[1];

	FILL(ibv_srq_init_attr, init);
	SET_COMMON(init, step);
	expect_srq(step);
	srq_made(step, CALL(step, ibv_create_srq(pointer(step, "pd"), init)), &init->attr);
}

OP(ibv_create_srq, .number = 143, .summary = "create a shared receive queue", .areas = AREA_QUEUE,
   .needs = CAP(SRQ), .makes = KIND_SRQ, .convention = RETURNS_NULL, .arguments = { SRQ_ARGUMENTS },
   .source = "ibv_create_srq($pd, &$.init)", .run = create_srq);

static uint32_t fill_extended(const struct step *step, struct ibv_srq_init_attr_ex *init)
{
	uint32_t mask = IBV_SRQ_INIT_ATTR_PD | (number(step, "extra_mask") & ~KNOWN_MASKS);

	SET_POINTER(init, pd, pointer(step, "pd"));
	if (given(step, "xrcd") || given(step, "max_num_tags") || number(step, "basic")) {
		mask |= IBV_SRQ_INIT_ATTR_TYPE;
		SET_AS(init, srq_type,
		       given(step, "xrcd")	   ? IBV_SRQT_XRC :
		       given(step, "max_num_tags") ? IBV_SRQT_TM :
						     IBV_SRQT_BASIC,
		       "IBV_SRQT_%s",
		       given(step, "xrcd")	   ? "XRC" :
		       given(step, "max_num_tags") ? "TM" :
						     "BASIC");
	}
	if (given(step, "xrcd")) {
		mask |= IBV_SRQ_INIT_ATTR_XRCD;
		SET_POINTER(init, xrcd, pointer(step, "xrcd"));
	} else if (given(step, "max_num_tags")) {
		mask |= IBV_SRQ_INIT_ATTR_TM;
		SET(init, tm_cap.max_num_tags, number(step, "max_num_tags"));
		SET(init, tm_cap.max_ops, 4);
	}
	if (given(step, "cq")) {
		mask |= IBV_SRQ_INIT_ATTR_CQ;
		SET_POINTER(init, cq, pointer(step, "cq"));
	}
	return mask;
}

static void create_srq_ex(struct step *step)
{
	static const struct constant masks[] = {
		{ "TYPE", IBV_SRQ_INIT_ATTR_TYPE }, { "PD", IBV_SRQ_INIT_ATTR_PD },
		{ "XRCD", IBV_SRQ_INIT_ATTR_XRCD }, { "CQ", IBV_SRQ_INIT_ATTR_CQ },
		{ "TM", IBV_SRQ_INIT_ATTR_TM },	    {},
	};
	bool is_basic = !given(step, "xrcd") && !given(step, "max_num_tags");
	struct ibv_srq_init_attr_ex init[1];
	struct srq_state *state;
	struct ibv_srq *srq;

	if (skip_if(step, is_basic == given(step, "cq"),
		    "an SRQ has a CQ if, and only if, it is for XRC or tag matching"))
		return;
	FILL(ibv_srq_init_attr_ex, init);
	SET_COMMON(init, step);
	SET_FLAGS(init, comp_mask, fill_extended(step, init), masks, "IBV_SRQ_INIT_ATTR_");
	expect_srq(step);
	unsure_if(step, init->comp_mask & ~KNOWN_MASKS || init->comp_mask & IBV_SRQ_INIT_ATTR_TM);
	intend_handle(FIELD_XRCD, object(step, "xrcd"));
	intend_handle(FIELD_RECV_CQ, object(step, "cq"));
	srq = CALL(step, ibv_create_srq_ex(object(step, "pd")->context->pointer, init));
	state = srq_made(step, srq, &init->attr);
	if (!state || is_basic)
		return;
	state->type = init->srq_type;
	state->cq = object(step, "cq");
	state->xrcd = object(step, "xrcd");
	if (state->xrcd)
		verify(!CALL_UNFAULTED(ibv_get_srq_num(srq, &state->number)),
		       "refusal to give the SRQ's number");
}

OP(ibv_create_srq_ex, .number = 144,
   .summary =
	   "create an SRQ: for XRC with xrcd, for tag matching with max_num_tags, or else a basic one",
   .areas = AREA_QUEUE, .needs = CAP(SRQ_EX), .makes = KIND_SRQ, .convention = RETURNS_NULL,
   .arguments = { SRQ_ARGUMENTS, OBJECT("xrcd", XRCD, USE_OPTIONAL | USE_KERNEL_HOLDS),
		  OBJECT("cq", CQ, USE_OPTIONAL | USE_KERNEL_HOLDS), NUMBER("max_num_tags", 32, 0),
		  NUMBER("basic", 1, 0), FLAGS("extra_mask", 32, NULL, 0),
		  NUMBER("no_context", 1, 0) },
   .source = "ibv_create_srq_ex($pd->context, &$.init)", .run = create_srq_ex);

static void modify_srq(struct step *step)
{
	static const struct constant masks[] = { { "MAX_WR", IBV_SRQ_MAX_WR },
						 { "LIMIT", IBV_SRQ_LIMIT },
						 {} };
	struct srq_state *state = srq_state_of(object(step, "srq"));
	struct work_queue *queue = &state->receives;
	int mask = given(step, "max_wr") ? IBV_SRQ_MAX_WR : 0;
	struct ibv_srq_attr attr[1];

	if (skip_if(step,
		    mask && (number(step, "max_wr") < queue->outstanding || flight_is_blind()),
		    "the SRQ may hold more receives than would fit"))
		return;
	FILL(ibv_srq_attr, attr);
	if (mask)
		SET(attr, max_wr, number(step, "max_wr"));
	if (!mask || given(step, "srq_limit")) {
		mask |= IBV_SRQ_LIMIT;
		SET(attr, srq_limit, number(step, "srq_limit"));
		unsure_if(step, attr->srq_limit >= queue->max_wr);
	}
	BIND("mask", "%s", c_flags(mask, masks, "IBV_SRQ_"));
	unsure_if(step,
		  mask & IBV_SRQ_MAX_WR && (!device_has(CAP(SRQ_RESIZE)) || mask & IBV_SRQ_LIMIT ||
					    attr->max_wr < state->limit ||
					    attr->max_wr - 1 >= current->provider->sure.max_wr));
	intend(VERB_MODIFY_SRQ);
	intend_handle(FIELD_HANDLE, object(step, "srq"));
	if (!returned(step, CALL(step, ibv_modify_srq(pointer(step, "srq"), attr, mask)))) {
		/* The kernel has moved the receives to a ring that the library could not map. */
		if (mask & IBV_SRQ_MAX_WR && current->intent_met)
			flight_go_blind();
		return;
	}
	if (mask & IBV_SRQ_MAX_WR)
		queue->max_wr = number(step, "max_wr");
	if (mask & IBV_SRQ_LIMIT)
		state->limit = number(step, "srq_limit");
}

OP(ibv_modify_srq, .number = 145, .summary = "arm an SRQ's limit, or resize it with max_wr",
   .areas = AREA_QUEUE, .needs = CAP(SRQ), .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("srq", SRQ, 0), NUMBER("srq_limit", 32, 2), NUMBER("max_wr", 32, 0) },
   .source = "ibv_modify_srq($srq, &$.attr, $mask)", .run = modify_srq);

static void query_srq(struct step *step)
{
	struct ibv_srq_attr attr;

	intend(VERB_QUERY_SRQ);
	intend_handle(FIELD_HANDLE, object(step, "srq"));
	returned(step, CALL(step, ibv_query_srq(pointer(step, "srq"), &attr)));
}

OP(ibv_query_srq, .number = 146, .summary = "ask for an SRQ's attributes", .areas = AREA_QUEUE,
   .needs = CAP(SRQ), .lacks = CAP(NO_SRQ_QUERY), .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("srq", SRQ, 0) },
   .source = "ibv_query_srq($srq, &(struct ibv_srq_attr){ 0 })", .run = query_srq);

static void destroy_srq(struct step *step)
{
	const struct object *cq = model_linked(object(step, "srq"), KIND_CQ);

	step->facts |= flight_srq_facts(object(step, "srq"));
	if (cq && cq_state_of(cq)->extended)
		step->facts |= FACT(EXTENDED_CQ);
	if (returned(step, CALL(step, ibv_destroy_srq(pointer(step, "srq")))))
		flight_forget(object(step, "srq"));
}

OP(ibv_destroy_srq, .number = 147, .summary = "destroy a shared receive queue", .areas = AREA_QUEUE,
   .needs = CAP(SRQ), .convention = RETURNS_ERRNO, .arguments = { OBJECT("srq", SRQ, USE_ENDS) },
   .source = "ibv_destroy_srq($srq)", .run = destroy_srq);
