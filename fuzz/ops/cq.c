/* Completion queues. */
#include "fuzz/ops/cq.h"

#include "fuzz/ops/connection.h"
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
	verify(cq->context == pointer(step, "ctx"), "cq->context");
	verify_as(cq->cq_context == COOKIE, "cq->cq_context", "$= && $=->cq_context != COOKIE");
	verify_as(cq->cqe >= (int)number(step, "cqe"), "cq->cqe", "$= && $=->cqe < $cqe");
	verify_handle(step->result, cq->handle);
}

static void create_cq(struct step *step)
{
	expect_cq(step);
	cq_made(step,
		CALL(step, ibv_create_cq(pointer(step, "ctx"), (int)number(step, "cqe"), COOKIE,
					 NULL, (int)number(step, "comp_vector"))),
		false);
}

OP(ibv_create_cq, .number = 17, .summary = "create a completion queue",
   .areas = AREA_DMABUF | AREA_BUFFER | AREA_MW, .makes = KIND_CQ,
   .convention = RETURNS_NULL_AND_ERRNO, .arguments = { CQ_ARGUMENTS },
   .source = "ibv_create_cq($ctx, $cqe, COOKIE, NULL, $comp_vector)", .run = create_cq);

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
	SET_POINTER(attr, channel, NULL);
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

	if (skip_if(step, domain && !(domain->facts & FACT(PARENT_DOMAIN)),
		    "parent_domain is a plain protection domain"))
		return false;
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
	{},
};

OP(ibv_create_cq_ex, .number = 18,
   .summary = "create an extended completion queue; giving an optional member sets its mask bit",
   .areas = AREA_BUFFER | AREA_MW, .needs = CAP(CQ_EX), .makes = KIND_CQ,
   .convention = RETURNS_NULL_AND_ERRNO, .arguments = { CQ_EX_ARGUMENTS },
   .source = "ibv_cq_ex_to_cq(ibv_create_cq_ex($ctx, &$.attr))", .run = create_cq_ex);

static void destroy_cq(struct step *step)
{
	returned(step, CALL(step, ibv_destroy_cq(pointer(step, "cq"))));
}

OP(ibv_destroy_cq, .number = 19, .summary = "destroy a completion queue",
   .areas = AREA_DMABUF | AREA_BUFFER | AREA_MW, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("cq", CQ, USE_ENDS) }, .source = "ibv_destroy_cq($cq)", .run = destroy_cq);
