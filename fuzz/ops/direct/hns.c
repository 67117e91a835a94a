/* The direct verbs of hns. */
#include "fuzz/ops/qp.h"

/* As in hnsdv.h, which a build may lack. */
#define MASK_CONGEST_TYPE BIT(1)

static const struct constant algorithms[] = {
	{ "DCQCN", BIT(0) }, { "LDCP", BIT(1) }, { "HC3", BIT(2) }, { "DIP", BIT(3) }, {},
};

static void create_hns_qp(struct step *step)
{
	uint64_t unknown = number(step, "dv_mask") & ~MASK_CONGEST_TYPE;
	bool chooses = given(step, "congest_type");
	struct hnsdv_qp_init_attr dv[1];
	struct ibv_qp_init_attr_ex attr;

	FILL(hnsdv_qp_init_attr, dv);
	SET_FLAGS(dv, comp_mask, unknown | (chooses ? MASK_CONGEST_TYPE : 0),
		  CONSTANTS({ "QP_CONGEST_TYPE", MASK_CONGEST_TYPE }), "HNSDV_QP_INIT_ATTR_MASK_");
	if (chooses)
		SET_AS(dv, congest_type, number(step, "congest_type"),
		       "$congest_type{HNSDV_QP_CREATE_ENABLE_}");
	if (!expect_qp_ex(step, &attr, 0, false))
		return;
	invalid_if(step, unknown, "a mask bit is unknown");
	/* Which algorithms there are is up to the firmware. */
	unsure_if(step, chooses);
	qp_made(step, CALL(step, hnsdv_create_qp(object(step, "pd")->context->pointer, &attr, dv)),
		&attr.cap, given(step, "send_ops"));
}

OP(hnsdv_create_qp, .number = 280,
   .summary = "create a QP on hns, perhaps with an algorithm for congestion control",
   .areas = AREA_QUEUE, .only = &provider_hns, .makes = KIND_QP, .convention = RETURNS_NULL,
   .arguments = { QP_ARGUMENTS, SEND_OPS, FLAGS("congest_type", 8, algorithms, BIT(0)),
		  FLAGS("dv_mask", 64, NULL, 0),
		  OBJECT("srq", SRQ, USE_OPTIONAL | USE_KERNEL_HOLDS) },
   .source = "hnsdv_create_qp($pd->context, &$.attr, &$.dv)",
   .run = IF_HAVE(hnsdv_create_qp, create_hns_qp));

static void query_hns_device(struct step *step)
{
	struct ibv_context *context = pointer(step, "ctx");
	struct hnsdv_context attr;

	DIRTY(attr);
	if (returned(step, CALL(step, hnsdv_query_device(context, &attr))))
		verify(CALL_UNFAULTED(hnsdv_is_supported(context->device)),
		       "result of hnsdv_is_supported()");
}

OP(hnsdv_query_device, .number = 281, .summary = "ask for an hns device's own attributes",
   .areas = AREA_QUEUE, .only = &provider_hns, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0) },
   .source = "hnsdv_query_device($ctx, &(struct hnsdv_context){ 0 })",
   .run = IF_HAVE(hnsdv_create_qp, query_hns_device));
