/* Queue pairs. */
#include "fuzz/ops/connection.h"
#include "seam/state/pool.h"

#define KNOWN_MASKS ((IBV_QP_INIT_ATTR_SEND_OPS_FLAGS << 1) - 1)
#define RC_SEND_OPS                                                                   \
	(IBV_QP_EX_WITH_RDMA_WRITE | IBV_QP_EX_WITH_SEND | IBV_QP_EX_WITH_RDMA_READ | \
	 IBV_QP_EX_WITH_LOCAL_INV | IBV_QP_EX_WITH_BIND_MW | IBV_QP_EX_WITH_SEND_WITH_INV)

static char cookie;

static const struct constant types[] = {
	{ "RC", IBV_QPT_RC },
	{ "UC", IBV_QPT_UC },
	{ "UD", IBV_QPT_UD },
	{ "RAW_PACKET", IBV_QPT_RAW_PACKET },
	{},
};

#define QP_ARGUMENTS                                                                 \
	OBJECT("pd", PD, USE_KERNEL_HOLDS), OBJECT("send_cq", CQ, USE_KERNEL_HOLDS), \
		OBJECT("recv_cq", CQ, USE_OPTIONAL | USE_KERNEL_HOLDS),              \
		CHOICE("type", 8, types, IBV_QPT_RC), NUMBER("max_send_wr", 32, 8),  \
		NUMBER("max_recv_wr", 32, 8), NUMBER("max_send_sge", 32, 1),         \
		NUMBER("max_recv_sge", 32, 1), NUMBER("max_inline_data", 32, 0),     \
		NUMBER("sq_sig_all", 1, 0)

#define QP_IN_C                                                                               \
	"\t.send_cq = $send_cq, .recv_cq = $[recv_cq $recv_cq$|$send_cq$], "                  \
	".qp_type = $type{IBV_QPT_},\n\t.cap = { $max_send_wr, $max_recv_wr, $max_send_sge, " \
	"$max_recv_sge, $max_inline_data }$[sq_sig_all , .sq_sig_all = $sq_sig_all$]"
#define QP_EX_IN_C                                                         \
	"struct ibv_qp_init_attr_ex $.attr = {\n" QP_IN_C ", .pd = $pd,\n" \
	"\t$[send_ops .send_ops_flags = $send_ops{IBV_QP_EX_WITH_}, $]"    \
	".comp_mask = IBV_QP_INIT_ATTR_PD$[send_ops  | IBV_QP_INIT_ATTR_SEND_OPS_FLAGS$]"
#define CAPACITY_IN_C \
	"!capacity: $.attr.cap.max_send_wr < $max_send_wr || $.attr.cap.max_recv_wr < $max_recv_wr"

static struct object *recv_cq(const struct step *step)
{
	return object(step, "recv_cq") ?: object(step, "send_cq");
}

static struct ibv_qp_cap wanted_capacity(const struct step *step)
{
	return (struct ibv_qp_cap){
		.max_send_wr = number(step, "max_send_wr"),
		.max_recv_wr = number(step, "max_recv_wr"),
		.max_send_sge = number(step, "max_send_sge"),
		.max_recv_sge = number(step, "max_recv_sge"),
		.max_inline_data = number(step, "max_inline_data"),
	};
}

/* Member by member, so that the padding stays dirty. Both forms of the struct start alike. */
#define FILL_COMMON(attributes, step)                                      \
	do {                                                               \
		DIRTY(attributes);                                         \
		(attributes).qp_context = &cookie;                         \
		(attributes).send_cq = pointer(step, "send_cq");           \
		(attributes).recv_cq = recv_cq(step)->pointer;             \
		(attributes).srq = NULL;                                   \
		(attributes).cap = wanted_capacity(step);                  \
		(attributes).qp_type = number(step, "type");               \
		(attributes).sq_sig_all = (int)number(step, "sq_sig_all"); \
	} while (0)

/* Whether every provider that has QPs of the type can make this one. */
static bool is_modest(const struct ibv_qp_cap *wanted, uint64_t type)
{
	return type == (provider_is_in(ONLY(EFA)) ? IBV_QPT_UD : IBV_QPT_RC) &&
	       wanted->max_send_wr && wanted->max_recv_wr &&
	       MAX(wanted->max_send_wr, wanted->max_recv_wr) <= 256 && wanted->max_send_sge == 1 &&
	       wanted->max_recv_sge == 1 && !wanted->max_inline_data;
}

/* A DC initiator is of the driver's own type, whatever the call says. */
static bool expect_qp(struct step *step, bool is_initiator)
{
	struct ibv_qp_cap wanted = wanted_capacity(step);
	uint64_t type = number(step, "type");

	if (skip_if(step,
		    type == IBV_QPT_XRC_SEND || type == IBV_QPT_XRC_RECV || type == IBV_QPT_DRIVER,
		    "this type of QP needs objects that no op makes"))
		return false;
	invalid_if(step,
		   !is_initiator && type != IBV_QPT_RC && type != IBV_QPT_UC &&
			   type != IBV_QPT_UD && type != IBV_QPT_RAW_PACKET,
		   "there is no such type of QP");
	if (!wanted.max_send_wr && !wanted.max_recv_wr)
		step->facts |= FACT(EMPTY);
	unsure_if(step, type == IBV_QPT_RAW_PACKET || seam.settings->given[SETTING_QP_ALLOC_TYPE] ||
				seam.settings->given[SETTING_HUGE_RC]);
	unsure_if(step, MAX(wanted.max_send_wr, wanted.max_recv_wr) > 1024 ||
				MAX(wanted.max_send_sge, wanted.max_recv_sge) > 16 ||
				wanted.max_inline_data > 256);
	unsure_if(step, !provider_is_in(WHOLLY_MODELLED) && !is_modest(&wanted, type));
	intend(VERB_CREATE_QP);
	intend_handle(FIELD_PD, object(step, "pd"));
	intend_handle(FIELD_SEND_CQ, object(step, "send_cq"));
	intend_handle(FIELD_RECV_CQ, recv_cq(step));
	intend_field(FIELD_TYPE, is_initiator ? IBV_QPT_DRIVER : type);
	return true;
}

static void qp_made(struct step *step, struct ibv_qp *qp, const struct ibv_qp_cap *granted,
		    bool extended)
{
	struct object *pd = object(step, "pd");
	struct qp_state *state;

	if (!made_in_kernel(step, qp, OBJECT_QP))
		return;
	step->result->resource->state = state = POOL_NEW(struct qp_state);
	*state = (struct qp_state){ pd,
				    object(step, "send_cq"),
				    recv_cq(step),
				    wanted_capacity(step),
				    extended,
				    extended ? number(step, "send_ops") : UINT64_MAX };
	if (pd->facts & FACT(PARENT_DOMAIN))
		model_link(step->result, pd, USE_LIBRARY_HOLDS);
	verify(qp->context == pd->context->pointer, "qp->context");
	verify(qp->qp_context == &cookie, "qp->qp_context");
	verify(qp->pd == pd->pointer, "qp->pd");
	verify(qp->send_cq == pointer(step, "send_cq") && qp->recv_cq == recv_cq(step)->pointer,
	       "CQ of the QP");
	verify(granted->max_send_wr >= number(step, "max_send_wr") &&
		       granted->max_recv_wr >= number(step, "max_recv_wr"),
	       "capacity");
	verify_handle(step->result, qp->handle);
}

static void create_qp(struct step *step)
{
	struct ibv_qp_init_attr attributes;

	FILL_COMMON(attributes, step);
	if (expect_qp(step, false))
		qp_made(step, CALL(step, ibv_create_qp(pointer(step, "pd"), &attributes)),
			&attributes.cap, false);
}

OP(ibv_create_qp, .number = 20, .summary = "create a queue pair; recv_cq is send_cq unless given",
   .areas = AREA_DMABUF | AREA_BUFFER | AREA_MW, .makes = KIND_QP,
   .convention = RETURNS_NULL_AND_ERRNO, .arguments = { QP_ARGUMENTS },
   .source = "struct ibv_qp_init_attr $.attr = {\n" QP_IN_C
	     " };\n>ibv_create_qp($pd, &$.attr)\n" CAPACITY_IN_C,
   .run = create_qp);

/* @direct is for mlx5dv_create_qp(). */
static void create_extended(struct step *step, struct mlx5dv_qp_init_attr *direct)
{
	bool is_initiator = direct && direct->comp_mask & MLX5DV_QP_INIT_ATTR_MASK_DC;
	uint64_t extra_mask = direct ? 0 : number(step, "extra_mask"),
		 flags = direct ? 0 : number(step, "create_flags");
	const struct object *pd = object(step, "pd");
	struct ibv_qp_init_attr_ex attributes;

	FILL_COMMON(attributes, step);
	attributes.pd = pd->pointer;
	attributes.comp_mask = IBV_QP_INIT_ATTR_PD | (extra_mask & ~KNOWN_MASKS);
	if (is_initiator)
		attributes.qp_type = IBV_QPT_DRIVER;
	if (!direct && given(step, "create_flags")) {
		attributes.comp_mask |= IBV_QP_INIT_ATTR_CREATE_FLAGS;
		attributes.create_flags = flags;
	}
	if (given(step, "send_ops")) {
		attributes.comp_mask |= IBV_QP_INIT_ATTR_SEND_OPS_FLAGS;
		attributes.send_ops_flags = number(step, "send_ops");
	}
	if (skip_if(step, flags & IBV_QP_CREATE_SOURCE_QPN,
		    "no op makes the QP that SOURCE_QPN names") ||
	    !expect_qp(step, is_initiator))
		return;
	doubtful_if(step, attributes.comp_mask & ~KNOWN_MASKS, "a mask bit is unknown");
	unsure_if(step, attributes.comp_mask & IBV_QP_INIT_ATTR_CREATE_FLAGS &&
				!provider_is_in(WHOLLY_MODELLED));
	unsure_if(step, flags || number(step, "send_ops") & ~RC_SEND_OPS);
	unsure_if(step, given(step, "send_ops") && (attributes.qp_type != IBV_QPT_RC ||
						    !provider_is_in(WITH_WR_BINDS)));
	qp_made(step,
		CALL(step, direct ? mlx5dv_create_qp(pd->context->pointer, &attributes, direct) :
				    ibv_create_qp_ex(pd->context->pointer, &attributes)),
		&attributes.cap, given(step, "send_ops"));
}

static void create_qp_ex(struct step *step)
{
	create_extended(step, NULL);
}

static const struct constant send_ops[] = {
	{ "RDMA_WRITE", IBV_QP_EX_WITH_RDMA_WRITE },
	{ "SEND", IBV_QP_EX_WITH_SEND },
	{ "RDMA_READ", IBV_QP_EX_WITH_RDMA_READ },
	{ "LOCAL_INV", IBV_QP_EX_WITH_LOCAL_INV },
	{ "BIND_MW", IBV_QP_EX_WITH_BIND_MW },
	{ "SEND_WITH_INV", IBV_QP_EX_WITH_SEND_WITH_INV },
	{},
};

OP(ibv_create_qp_ex, .number = 21,
   .summary = "create an extended queue pair; giving an optional member sets its mask bit",
   .areas = AREA_BUFFER | AREA_MW, .providers = WITH_EXTENDED_QPS, .makes = KIND_QP,
   .convention = RETURNS_NULL,
   .arguments = { QP_ARGUMENTS, FLAGS("send_ops", 64, send_ops, 0),
		  FLAGS("create_flags", 32,
			CONSTANTS({ "BLOCK_SELF_MCAST_LB", IBV_QP_CREATE_BLOCK_SELF_MCAST_LB },
				  { "SCATTER_FCS", IBV_QP_CREATE_SCATTER_FCS }),
			0),
		  FLAGS("extra_mask", 32, NULL, 0) },
   .source = QP_EX_IN_C "$[create_flags  | IBV_QP_INIT_ATTR_CREATE_FLAGS$]"
			"$[extra_mask  | ($extra_mask & ~0x7f)$]"
			"$[create_flags , .create_flags = $create_flags{IBV_QP_CREATE_}$] };\n"
			">ibv_create_qp_ex($pd->context, &$.attr)\n" CAPACITY_IN_C,
   .run = create_qp_ex);

static void create_mlx5_qp(struct step *step)
{
	struct mlx5dv_qp_init_attr direct;

	DIRTY(direct);
	direct.comp_mask = number(step, "dv_mask");
	if (direct.comp_mask & MLX5DV_QP_INIT_ATTR_MASK_QP_CREATE_FLAGS)
		direct.create_flags = number(step, "dv_flags");
	if (direct.comp_mask & MLX5DV_QP_INIT_ATTR_MASK_SEND_OPS_FLAGS)
		direct.send_ops_flags = number(step, "dv_send_ops");
	if (direct.comp_mask & (MLX5DV_QP_INIT_ATTR_MASK_DC | MLX5DV_QP_INIT_ATTR_MASK_DCI_STREAMS))
		direct.dc_init_attr = (struct mlx5dv_dc_init_attr){ .dc_type = MLX5DV_DCTYPE_DCI };
	unsure_if(step, direct.comp_mask & ~MLX5DV_QP_INIT_ATTR_MASK_QP_CREATE_FLAGS ||
				number(step, "dv_flags"));
	create_extended(step, &direct);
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
   .summary = "the same, with mlx5's own attributes; DC makes an initiator", .areas = AREA_BUFFER,
   .providers = ONLY(MLX5), .makes = KIND_QP, .convention = RETURNS_NULL,
   .arguments = { QP_ARGUMENTS, FLAGS("send_ops", 64, send_ops, 0),
		  FLAGS("dv_mask", 64, direct_masks, MLX5DV_QP_INIT_ATTR_MASK_QP_CREATE_FLAGS),
		  FLAGS("dv_flags", 32, direct_flags, 0),
		  FLAGS("dv_send_ops", 64, direct_send_ops, 0) },
   .source = QP_EX_IN_C
   " };\nstruct mlx5dv_qp_init_attr $.dv = { .comp_mask = $dv_mask{MLX5DV_QP_INIT_ATTR_MASK_},\n"
   "\t.create_flags = $dv_flags{MLX5DV_QP_CREATE_}, .dc_init_attr.dc_type = MLX5DV_DCTYPE_DCI,\n"
   "\t.send_ops_flags = $dv_send_ops{MLX5DV_QP_EX_WITH_} };\n"
   "if ($.dv.comp_mask & MLX5DV_QP_INIT_ATTR_MASK_DC)\n\t$.attr.qp_type = IBV_QPT_DRIVER;\n"
   ">mlx5dv_create_qp($pd->context, &$.attr, &$.dv)\n" CAPACITY_IN_C,
   .run = create_mlx5_qp);

static void destroy_qp(struct step *step)
{
	returned(step, CALL(step, ibv_destroy_qp(pointer(step, "qp"))));
}

OP(ibv_destroy_qp, .number = 22, .summary = "destroy a queue pair",
   .areas = AREA_DMABUF | AREA_BUFFER | AREA_MW, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("qp", QP, USE_ENDS) }, .source = "ibv_destroy_qp($qp)", .run = destroy_qp);
