/* mlx5's own kinds of queue: DC targets and initiators, and striding WQs. */
#include "fuzz/ops/qp.h"
#include "fuzz/ops/wq.h"

static void create_dct(struct step *step)
{
	struct mlx5dv_qp_init_attr dv = { .comp_mask = MLX5DV_QP_INIT_ATTR_MASK_DC,
					  .dc_init_attr = { MLX5DV_DCTYPE_DCT } };
	struct ibv_qp_init_attr_ex attr = { COOKIE,
					    pointer(step, "cq"),
					    pointer(step, "cq"),
					    pointer(step, "srq"),
					    .qp_type = IBV_QPT_DRIVER,
					    .comp_mask = IBV_QP_INIT_ATTR_PD,
					    .pd = pointer(step, "pd") };

	unsure_if(step, srq_state_of(object(step, "srq"))->type != IBV_SRQT_BASIC);
	intend(VERB_CREATE_QP);
	intend_handle(FIELD_PD, object(step, "pd"));
	intend_handle(FIELD_SRQ, object(step, "srq"));
	if (qp_track(step, CALL(step, mlx5dv_create_qp(attr.pd->context, &attr, &dv)), &attr.cap))
		depend_on_domain(step->result, object(step, "pd"));
}

OP(mlx5dv_create_dct, .number = 200, .summary = "mlx5dv_create_qp() of a DC target",
   .areas = AREA_QUEUE, .only = &provider_mlx5, .makes = KIND_QP, .convention = RETURNS_NULL,
   .arguments = { OBJECT("pd", PD, USE_KERNEL_HOLDS), OBJECT("cq", CQ, USE_KERNEL_HOLDS),
		  OBJECT("srq", SRQ, USE_KERNEL_HOLDS) },
   .source = "mlx5dv_create_qp($pd->context, &(struct ibv_qp_init_attr_ex){ .qp_context = COOKIE,\n"
	     "\t.send_cq = $cq, .recv_cq = $cq, .srq = $srq, .qp_type = IBV_QPT_DRIVER,\n"
	     "\t.comp_mask = IBV_QP_INIT_ATTR_PD, .pd = $pd },\n"
	     "\t&(struct mlx5dv_qp_init_attr){ .comp_mask = MLX5DV_QP_INIT_ATTR_MASK_DC,\n"
	     "\t.dc_init_attr = { .dc_type = MLX5DV_DCTYPE_DCT } })",
   .run = create_dct);

/* Neither end of DC has a peer, and only a target has access rights. */
static void raise_dc_qp(struct step *step)
{
	static const struct constant names[] = {
		{ "STATE", IBV_QP_STATE },
		{ "PKEY_INDEX", IBV_QP_PKEY_INDEX },
		{ "PORT", IBV_QP_PORT },
		{ "ACCESS_FLAGS", IBV_QP_ACCESS_FLAGS },
		{ "AV", IBV_QP_AV },
		{ "PATH_MTU", IBV_QP_PATH_MTU },
		{ "MIN_RNR_TIMER", IBV_QP_MIN_RNR_TIMER },
		{ "SQ_PSN", IBV_QP_SQ_PSN },
		{ "TIMEOUT", IBV_QP_TIMEOUT },
		{ "RETRY_CNT", IBV_QP_RETRY_CNT },
		{ "RNR_RETRY", IBV_QP_RNR_RETRY },
		{ "MAX_QP_RD_ATOMIC", IBV_QP_MAX_QP_RD_ATOMIC },
		{},
	};
	struct ibv_qp *qp = pointer(step, "qp");
	struct qp_state *state = state_of(object(step, "qp"));
	bool is_target = !state->send_cq;
	int mask = needed_attributes(IBV_QPT_RC, qp->state, qp->state + 1) &
		   ~(IBV_QP_DEST_QPN | IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC |
		     (is_target ? 0 : IBV_QP_ACCESS_FLAGS | IBV_QP_MIN_RNR_TIMER));
	struct ibv_ah_attr address;
	struct ibv_qp_attr attr;

	if (skip_if(step,
		    qp->qp_type != IBV_QPT_DRIVER || !op_suits(step->call->op, current->provider),
		    "the QP is not of DC") ||
	    skip_if(step, qp->state >= (is_target ? IBV_QPS_RTR : IBV_QPS_RTS),
		    "the QP is as far up as it goes") ||
	    !find_own_address(step, qp->context, &address))
		return;
	attr = usual_attributes(qp->state + 1, qp, &address);
	BIND("mask", "%s", c_flags(mask, names, "IBV_QP_"));
	unsure_if(step, state->misstated);
	intend(VERB_MODIFY_QP);
	intend_handle(FIELD_HANDLE, object(step, "qp"));
	if (!returned(step, CALL(step, ibv_modify_qp(qp, &attr, mask))))
		state->misstated |= current->intent_met;
}

OP(mlx5_raise_dc_qp, .number = 201,
   .summary = "ibv_modify_qp() of a DC target or initiator, to its next state", .areas = AREA_QUEUE,
   .only = &provider_mlx5, .convention = RETURNS_ERRNO, .arguments = { OBJECT("qp", QP, 0) },
   .source = OWN_ADDRESS_IN_C(
	   "$qp->context") "struct ibv_qp_attr $.attr = usual_attributes($qp->state + 1, $qp, &$.address);\n"
			   ">ibv_modify_qp($qp, &$.attr, $mask)",
   .run = raise_dc_qp);

static void create_striding_wq(struct step *step)
{
	struct mlx5dv_wq_init_attr dv[1];
	struct ibv_wq_init_attr attr;

	FILL(mlx5dv_wq_init_attr, dv);
	SET_AS(dv, comp_mask, number(step, "dv_mask"), "$dv_mask{MLX5DV_WQ_INIT_ATTR_MASK_}");
	if (dv->comp_mask & MLX5DV_WQ_INIT_ATTR_MASK_STRIDING_RQ) {
		SET(dv, striding_rq_attrs.single_stride_log_num_of_bytes,
		    number(step, "log_stride_bytes"));
		SET(dv, striding_rq_attrs.single_wqe_log_num_of_strides,
		    number(step, "log_strides"));
		SET(dv, striding_rq_attrs.two_byte_shift_en, 0);
	}
	invalid_if(step, dv->comp_mask & ~MLX5DV_WQ_INIT_ATTR_MASK_STRIDING_RQ,
		   "a mask bit is unknown");
	unsure_if(step, given(step, "log_stride_bytes") || given(step, "log_strides") ||
				settings_release(seam.settings) < RELEASE(4, 15));
	expect_wq(step, &attr);
	wq_made(step, CALL(step, mlx5dv_create_wq(attr.pd->context, &attr, dv)), &attr);
}

OP(mlx5dv_create_wq, .number = 202, .summary = "as ibv_create_wq, with strides",
   .areas = AREA_QUEUE, .only = &provider_mlx5, .makes = KIND_WQ, .convention = RETURNS_NULL,
   .arguments = { WQ_ARGUMENTS,
		  FLAGS("dv_mask", 64,
			CONSTANTS({ "STRIDING_RQ", MLX5DV_WQ_INIT_ATTR_MASK_STRIDING_RQ }),
			MLX5DV_WQ_INIT_ATTR_MASK_STRIDING_RQ),
		  NUMBER("log_stride_bytes", 5, 6), NUMBER("log_strides", 5, 9) },
   .source = "mlx5dv_create_wq($pd->context, &$.attr, &$.dv)", .run = create_striding_wq);
