/* The direct verbs of mlx5 that make contexts, queues and MRs. */
#include "fuzz/ops/context.h"
#include "fuzz/ops/cq.h"
#include "fuzz/ops/mr.h"
#include "fuzz/ops/qp.h"

static struct ibv_context *open_directly(struct ibv_device *device, void *attributes)
{
	return mlx5dv_open_device(device, attributes);
}

static void open_mlx5_device(struct step *step)
{
	struct mlx5dv_context_attr dv[1];

	FILL(mlx5dv_context_attr, dv);
	SET_AS(dv, flags, number(step, "flags"), "$flags{MLX5DV_CONTEXT_FLAGS_}");
	SET(dv, comp_mask, 0);
	invalid_if(step, dv->flags & ~MLX5DV_CONTEXT_FLAGS_DEVX, "a flag is unknown");
	/* A kernel that is asked for DEVX, and lacks it, says EINVAL. */
	unsure_if(step, !setting(SETTING_DEVX) || settings_release(seam.settings) < RELEASE(4, 19));
	open_device_with(step, open_directly, dv);
}

OP(mlx5dv_open_device, .number = 4, .summary = "open an mlx5 device, insisting on DEVX",
   .areas = AREA_UMEM | AREA_IMPORT, .only = &provider_mlx5, .makes = KIND_CONTEXT,
   .convention = RETURNS_NULL,
   .arguments = { LIST_ARGUMENT,
		  FLAGS("flags", 32, CONSTANTS({ "DEVX", MLX5DV_CONTEXT_FLAGS_DEVX }),
			MLX5DV_CONTEXT_FLAGS_DEVX),
		  DEVICE_ARGUMENT },
   .source = "mlx5dv_open_device($device, &$.dv)", .run = open_mlx5_device);

static void set_context_attr(struct step *step)
{
	struct mlx5dv_ctx_allocators allocators = QUEUE_ALLOCATORS;

	allocators_set(step, CALL(step, mlx5dv_set_context_attr(pointer(step, "ctx"),
								MLX5DV_CTX_ATTR_BUF_ALLOCATORS,
								&allocators)));
}

OP(mlx5dv_set_context_attr, .number = 9, .summary = "give a context allocators for its queues",
   .areas = AREA_BUFFER, .only = &provider_mlx5, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0) },
   .source = "mlx5dv_set_context_attr($ctx, MLX5DV_CTX_ATTR_BUF_ALLOCATORS,\n"
	     "\t&(struct mlx5dv_ctx_allocators)" QUEUE_ALLOCATORS_IN_C ")",
   .run = set_context_attr);

static void create_mlx5_cq(struct step *step)
{
	struct mlx5dv_cq_init_attr dv[1];
	struct ibv_cq_init_attr_ex attr;

	FILL(mlx5dv_cq_init_attr, dv);
	SET_AS(dv, comp_mask, number(step, "dv_mask"), "$dv_mask{MLX5DV_CQ_INIT_ATTR_MASK_}");
	if (dv->comp_mask & MLX5DV_CQ_INIT_ATTR_MASK_COMPRESSED_CQE)
		SET_AS(dv, cqe_comp_res_format, MLX5DV_CQE_RES_FORMAT_HASH,
		       "MLX5DV_CQE_RES_FORMAT_HASH");
	if (dv->comp_mask & MLX5DV_CQ_INIT_ATTR_MASK_FLAGS)
		SET_AS(dv, flags, number(step, "dv_flags"),
		       "$dv_flags{MLX5DV_CQ_INIT_ATTR_FLAGS_}");
	if (dv->comp_mask & MLX5DV_CQ_INIT_ATTR_MASK_CQE_SIZE)
		SET(dv, cqe_size, number(step, "cqe_size"));

	unsure_if(step,
		  dv->comp_mask & ~MLX5DV_CQ_INIT_ATTR_MASK_CQE_SIZE ||
			  (number(step, "cqe_size") != 64 && number(step, "cqe_size") != 128));
	if (expect_cq_ex(step, &attr))
		cq_made(step,
			ibv_cq_ex_to_cq(
				CALL(step, mlx5dv_create_cq(pointer(step, "ctx"), &attr, dv))),
			true);
}

OP(mlx5dv_create_cq, .number = 118, .summary = "as ibv_create_cq_ex, with mlx5's own attributes",
   .areas = AREA_BUFFER | AREA_QUEUE, .only = &provider_mlx5, .makes = KIND_CQ,
   .convention = RETURNS_NULL,
   .arguments = { CQ_EX_ARGUMENTS,
		  FLAGS("dv_mask", 64,
			CONSTANTS({ "COMPRESSED_CQE", MLX5DV_CQ_INIT_ATTR_MASK_COMPRESSED_CQE },
				  { "FLAGS", MLX5DV_CQ_INIT_ATTR_MASK_FLAGS },
				  { "CQE_SIZE", MLX5DV_CQ_INIT_ATTR_MASK_CQE_SIZE }),
			MLX5DV_CQ_INIT_ATTR_MASK_CQE_SIZE),
		  NUMBER("cqe_size", 16, 128),
		  FLAGS("dv_flags", 32, CONSTANTS({ "CQE_PAD", MLX5DV_CQ_INIT_ATTR_FLAGS_CQE_PAD }),
			0),
		  CHANNEL_ARGUMENT },
   .source = "ibv_cq_ex_to_cq(mlx5dv_create_cq($ctx, &$.attr, &$.dv))", .run = create_mlx5_cq);

static void create_mlx5_qp(struct step *step)
{
	struct mlx5dv_qp_init_attr dv[1];
	struct ibv_qp_init_attr_ex attr;

	FILL(mlx5dv_qp_init_attr, dv);
	SET_AS(dv, comp_mask, number(step, "dv_mask"), "$dv_mask{MLX5DV_QP_INIT_ATTR_MASK_}");
	if (dv->comp_mask & MLX5DV_QP_INIT_ATTR_MASK_QP_CREATE_FLAGS)
		SET_AS(dv, create_flags, number(step, "dv_flags"), "$dv_flags{MLX5DV_QP_CREATE_}");
	if (dv->comp_mask & MLX5DV_QP_INIT_ATTR_MASK_SEND_OPS_FLAGS)
		SET_AS(dv, send_ops_flags, number(step, "dv_send_ops"),
		       "$dv_send_ops{MLX5DV_QP_EX_WITH_}");
	if (dv->comp_mask & (MLX5DV_QP_INIT_ATTR_MASK_DC | MLX5DV_QP_INIT_ATTR_MASK_DCI_STREAMS))
		SET_AS(dv, dc_init_attr, (struct mlx5dv_dc_init_attr){ MLX5DV_DCTYPE_DCI },
		       "(struct mlx5dv_dc_init_attr){ .dc_type = MLX5DV_DCTYPE_DCI }");

	unsure_if(step, dv->comp_mask & ~MLX5DV_QP_INIT_ATTR_MASK_QP_CREATE_FLAGS ||
				number(step, "dv_flags"));
	if (!expect_qp_ex(step, &attr, 0, dv->comp_mask & MLX5DV_QP_INIT_ATTR_MASK_DC))
		return;
	qp_made(step, CALL(step, mlx5dv_create_qp(object(step, "pd")->context->pointer, &attr, dv)),
		&attr.cap, given(step, "send_ops"));
	/* For mlx5dv_wr_memcpy(), the PD gets an MR of the library's own. */
	objects_keep(OBJECT_MR, object(step, "pd")->in_kernel->kernel);
	/* Signature offloads are left out, and such a QP needs them to leave RESET. */
	if (step->result->alive && number(step, "dv_flags") & MLX5DV_QP_CREATE_SIG_PIPELINING)
		state_of(step->result)->transport = 0;
}

static const struct constant direct_masks[] = {
	{ "QP_CREATE_FLAGS", MLX5DV_QP_INIT_ATTR_MASK_QP_CREATE_FLAGS },
	{ "DC", MLX5DV_QP_INIT_ATTR_MASK_DC },
	{ "SEND_OPS_FLAGS", MLX5DV_QP_INIT_ATTR_MASK_SEND_OPS_FLAGS },
	{ "DCI_STREAMS", MLX5DV_QP_INIT_ATTR_MASK_DCI_STREAMS },
	{},
};

static const struct constant direct_flags[] = {
	{ "TUNNEL_OFFLOADS", MLX5DV_QP_CREATE_TUNNEL_OFFLOADS },
	{ "TIR_ALLOW_SELF_LOOPBACK_UC", MLX5DV_QP_CREATE_TIR_ALLOW_SELF_LOOPBACK_UC },
	{ "TIR_ALLOW_SELF_LOOPBACK_MC", MLX5DV_QP_CREATE_TIR_ALLOW_SELF_LOOPBACK_MC },
	{ "DISABLE_SCATTER_TO_CQE", MLX5DV_QP_CREATE_DISABLE_SCATTER_TO_CQE },
	{ "ALLOW_SCATTER_TO_CQE", MLX5DV_QP_CREATE_ALLOW_SCATTER_TO_CQE },
	{ "PACKET_BASED_CREDIT_MODE", MLX5DV_QP_CREATE_PACKET_BASED_CREDIT_MODE },
	{ "SIG_PIPELINING", MLX5DV_QP_CREATE_SIG_PIPELINING },
	{ "OOO_DP", 1 << 7 },
	{},
};

static const struct constant direct_send_ops[] = {
	{ "MR_INTERLEAVED", MLX5DV_QP_EX_WITH_MR_INTERLEAVED },
	{ "MR_LIST", MLX5DV_QP_EX_WITH_MR_LIST },
	{ "MKEY_CONFIGURE", MLX5DV_QP_EX_WITH_MKEY_CONFIGURE },
	{ "RAW_WQE", MLX5DV_QP_EX_WITH_RAW_WQE },
	{ "MEMCPY", MLX5DV_QP_EX_WITH_MEMCPY },
	{},
};

OP(mlx5dv_create_qp, .number = 119,
   .summary = "as ibv_create_qp_ex, with mlx5's own attributes; DC makes an initiator",
   .areas = AREA_BUFFER | AREA_QUEUE, .only = &provider_mlx5, .makes = KIND_QP,
   .convention = RETURNS_NULL,
   .arguments = { QP_ARGUMENTS, SEND_OPS,
		  FLAGS("dv_mask", 64, direct_masks, MLX5DV_QP_INIT_ATTR_MASK_QP_CREATE_FLAGS),
		  FLAGS("dv_flags", 32, direct_flags, 0),
		  FLAGS("dv_send_ops", 64, direct_send_ops, 0), SRQ_ARGUMENT },
   .source = "mlx5dv_create_qp($pd->context, &$.attr, &$.dv)", .run = create_mlx5_qp);

static void reg_mlx5_dmabuf_mr(struct step *step)
{
	struct registration new = expect_dmabuf_call(step);
	unsigned int flags = number(step, "mlx5_access");

	invalid_if(step, flags > 1, "an mlx5 access flag is unknown");
	unsure_if(step, flags && (new.iova % PAGE_BYTES || !setting(SETTING_DATA_DIRECT)));
	intend_field(FIELD_DRIVER_FLAGS, flags);
	mr_made(step,
		CALL(step, mlx5dv_reg_dmabuf_mr(new.pd->pointer, new.span.offset, new.span.length,
						new.iova, span_fd(&new.span), (int)new.access,
						(int)flags)),
		&new);
}

OP(mlx5dv_reg_dmabuf_mr, .number = 32, .summary = "as ibv_reg_dmabuf_mr, with mlx5's own flags",
   .areas = AREA_DMABUF | AREA_MR | AREA_BUFFER, .only = &provider_mlx5, .makes = KIND_MR,
   .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { DMABUF_ARGUMENTS, FLAGS("mlx5_access", 32, CONSTANTS({ "DATA_DIRECT", 1 }), 0) },
   .source = "mlx5dv_reg_dmabuf_mr($pd, $offset, $length, $iova, $fd, $access{IBV_ACCESS_}, "
	     "$mlx5_access{MLX5DV_REG_DMABUF_ACCESS_})",
   .run = IF_HAVE(mlx5dv_reg_dmabuf_mr, reg_mlx5_dmabuf_mr));
