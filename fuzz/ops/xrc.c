/* XRC domains, and the QPs that send to one and receive for one. */
#include <fcntl.h>

#include "fuzz/ops/qp.h"

KIND(XRCD, .noun = "XRC domain", .prefix = "xrcd", .c_type = "struct ibv_xrcd *",
     .in_context = true);

static void open_xrcd(struct step *step)
{
	struct ibv_xrcd_init_attr attr[1];
	struct ibv_xrcd *xrcd;

	FILL(ibv_xrcd_init_attr, attr);
	SET_AS(attr, comp_mask, number(step, "mask"), "$mask{IBV_XRCD_INIT_ATTR_}");
	SET_AS(attr, fd, -1, "-1");
	SET_AS(attr, oflags, O_CREAT, "O_CREAT");
	invalid_if(step, attr->comp_mask != (IBV_XRCD_INIT_ATTR_FD | IBV_XRCD_INIT_ATTR_OFLAGS),
		   "the mask must have FD and OFLAGS, and nothing else");
	intend(VERB_OPEN_XRCD);
	xrcd = CALL(step, ibv_open_xrcd(pointer(step, "ctx"), attr));
	if (made_in_kernel(step, xrcd, OBJECT_XRCD))
		verify(xrcd->context == pointer(step, "ctx"), "xrcd->context");
}

OP(ibv_open_xrcd, .number = 156, .summary = "open an XRC domain that no file names",
   .areas = AREA_QUEUE, .needs = CAP(XRC), .makes = KIND_XRCD, .convention = RETURNS_NULL,
   .arguments = { OBJECT("ctx", CONTEXT, 0),
		  FLAGS("mask", 32,
			CONSTANTS({ "FD", IBV_XRCD_INIT_ATTR_FD },
				  { "OFLAGS", IBV_XRCD_INIT_ATTR_OFLAGS }),
			IBV_XRCD_INIT_ATTR_FD | IBV_XRCD_INIT_ATTR_OFLAGS) },
   .source = "ibv_open_xrcd($ctx, &$.attr)", .run = open_xrcd);

static void close_xrcd(struct step *step)
{
	returned(step, CALL(step, ibv_close_xrcd(pointer(step, "xrcd"))));
}

OP(ibv_close_xrcd, .number = 157, .summary = "close an XRC domain", .areas = AREA_QUEUE,
   .needs = CAP(XRC), .convention = RETURNS_ERRNO, .arguments = { OBJECT("xrcd", XRCD, USE_ENDS) },
   .source = "ibv_close_xrcd($xrcd)", .run = close_xrcd);

/* These start from zeroes, as the man page's callers do: most members mean nothing to XRC. */
static void create_target(struct step *step)
{
	struct ibv_qp_init_attr_ex attr = { .qp_context = COOKIE,
					    .qp_type = IBV_QPT_XRC_RECV,
					    .comp_mask = IBV_QP_INIT_ATTR_XRCD,
					    .xrcd = pointer(step, "xrcd") };

	unsure_if(step, seam.settings->given[SETTING_QP_ALLOC_TYPE]);
	intend(VERB_CREATE_QP);
	intend_handle(FIELD_XRCD, object(step, "xrcd"));
	intend_field(FIELD_TYPE, IBV_QPT_XRC_RECV);
	qp_track(step, CALL(step, ibv_create_qp_ex(attr.xrcd->context, &attr)), &attr.cap);
}

OP(create_xrc_recv_qp, .number = 158, .summary = "ibv_create_qp_ex() of type XRC_RECV",
   .areas = AREA_QUEUE, .needs = CAP(XRC), .makes = KIND_QP, .convention = RETURNS_NULL,
   .arguments = { OBJECT("xrcd", XRCD, USE_KERNEL_HOLDS) },
   .source =
	   "ibv_create_qp_ex($xrcd->context, &(struct ibv_qp_init_attr_ex){ .qp_context = COOKIE,\n"
	   "\t.qp_type = IBV_QPT_XRC_RECV, .comp_mask = IBV_QP_INIT_ATTR_XRCD, .xrcd = $xrcd })",
   .run = create_target);

static void create_initiator(struct step *step)
{
	const struct sure_limits *sure = &current->provider->sure;
	struct ibv_qp_init_attr_ex attr = {
		.qp_context = COOKIE,
		.send_cq = pointer(step, "send_cq"),
		.cap = { .max_send_wr = number(step, "max_send_wr"),
			 .max_send_sge = number(step, "max_send_sge"),
			 .max_inline_data = number(step, "max_inline_data") },
		.qp_type = IBV_QPT_XRC_SEND,
		.comp_mask = IBV_QP_INIT_ATTR_PD |
			     (given(step, "send_ops") ? IBV_QP_INIT_ATTR_SEND_OPS_FLAGS : 0),
		.pd = pointer(step, "pd"),
		.send_ops_flags = number(step, "send_ops"),
	};
	struct qp_state *state;

	BIND("more", "%s",
	     given(step, "send_ops") ?
		     " | IBV_QP_INIT_ATTR_SEND_OPS_FLAGS,\n\t.send_ops_flags = $send_ops{IBV_QP_EX_WITH_}" :
		     "");
	if (!attr.cap.max_send_wr)
		step->facts |= FACT(EMPTY);
	unsure_if(step, attr.cap.max_send_wr - 1 >= sure->max_wr ||
				attr.cap.max_send_sge - 1 >= sure->max_sge ||
				attr.cap.max_inline_data > sure->max_inline ||
				given(step, "send_ops") ||
				seam.settings->given[SETTING_QP_ALLOC_TYPE]);
	intend(VERB_CREATE_QP);
	intend_handle(FIELD_PD, object(step, "pd"));
	intend_handle(FIELD_SEND_CQ, object(step, "send_cq"));
	intend_field(FIELD_TYPE, IBV_QPT_XRC_SEND);
	state = qp_track(step, CALL(step, ibv_create_qp_ex(attr.pd->context, &attr)), &attr.cap);
	if (!state)
		return;
	state->pd = object(step, "pd");
	state->send_cq = object(step, "send_cq");
	state->extended = given(step, "send_ops");
	state->send_ops = state->extended ? attr.send_ops_flags : UINT64_MAX;
	depend_on_domain(step->result, state->pd);
}

OP(create_xrc_send_qp, .number = 159, .summary = "ibv_create_qp_ex() of type XRC_SEND",
   .areas = AREA_QUEUE, .needs = CAP(XRC), .makes = KIND_QP, .convention = RETURNS_NULL,
   .arguments = { OBJECT("pd", PD, USE_KERNEL_HOLDS), OBJECT("send_cq", CQ, USE_KERNEL_HOLDS),
		  NUMBER("max_send_wr", 32, 8), NUMBER("max_send_sge", 32, 1),
		  NUMBER("max_inline_data", 32, 0), SEND_OPS },
   .source =
	   "ibv_create_qp_ex($pd->context, &(struct ibv_qp_init_attr_ex){ .qp_context = COOKIE,\n"
	   "\t.send_cq = $send_cq, .cap = { $max_send_wr, 0, $max_send_sge, 0, $max_inline_data },\n"
	   "\t.qp_type = IBV_QPT_XRC_SEND, .pd = $pd, .comp_mask = IBV_QP_INIT_ATTR_PD$more })",
   .run = create_initiator);

static void open_qp(struct step *step)
{
	const struct object *shared = object(step, "qp");
	struct ibv_qp_open_attr attr[1];
	struct qp_state *state;

	FILL(ibv_qp_open_attr, attr);
	SET_AS(attr, comp_mask,
	       IBV_QP_OPEN_ATTR_NUM | IBV_QP_OPEN_ATTR_XRCD | IBV_QP_OPEN_ATTR_CONTEXT |
		       IBV_QP_OPEN_ATTR_TYPE,
	       "IBV_QP_OPEN_ATTR_NUM | IBV_QP_OPEN_ATTR_XRCD |\n\tIBV_QP_OPEN_ATTR_CONTEXT | IBV_QP_OPEN_ATTR_TYPE");
	SET_AS(attr, qp_num, state_of(shared)->number, "$qp->qp_num");
	SET_POINTER(attr, xrcd, pointer(step, "xrcd"));
	SET_POINTER(attr, qp_context, COOKIE);
	SET_AS(attr, qp_type, IBV_QPT_XRC_RECV, "IBV_QPT_XRC_RECV");
	invalid_if(step, model_linked(shared, KIND_XRCD) != object(step, "xrcd"),
		   "the domain has no such QP");
	intend(VERB_OPEN_QP);
	intend_handle(FIELD_XRCD, object(step, "xrcd"));
	intend_field(FIELD_PEER, attr->qp_num);
	state = qp_track(step, CALL(step, ibv_open_qp(attr->xrcd->context, attr)),
			 &(struct ibv_qp_cap){});
	if (!state)
		return;
	/* Its state is the business of whoever made it. */
	state->transport = 0;
	verify(state->number == state_of(shared)->number, "qp->qp_num");
}

OP(ibv_open_qp, .number = 160, .summary = "open another handle to an XRC_RECV QP, by its number",
   .areas = AREA_QUEUE, .needs = CAP(XRC), .lacks = CAP(NO_OPEN_QP), .makes = KIND_QP,
   .convention = RETURNS_NULL,
   .arguments = { OBJECT("xrcd", XRCD, USE_KERNEL_HOLDS), OBJECT("qp", QP, 0) },
   .source = "ibv_open_qp($xrcd->context, &$.attr)", .run = open_qp);
