/* Queue pairs. */
#include "fuzz/ops/qp.h"

#include "fuzz/ops/flight.h"
#include "seam/state/pool.h"

KIND(QP, .noun = "QP", .prefix = "qp", .c_type = "struct ibv_qp *", .in_context = true);

#define KNOWN_MASKS ((IBV_QP_INIT_ATTR_SEND_OPS_FLAGS << 1) - 1)
#define RC_SEND_OPS                                                                   \
	(IBV_QP_EX_WITH_RDMA_WRITE | IBV_QP_EX_WITH_SEND | IBV_QP_EX_WITH_RDMA_READ | \
	 IBV_QP_EX_WITH_LOCAL_INV | IBV_QP_EX_WITH_BIND_MW | IBV_QP_EX_WITH_SEND_WITH_INV)

const struct constant qp_types[] = {
	{ "RC", IBV_QPT_RC },
	{ "UC", IBV_QPT_UC },
	{ "UD", IBV_QPT_UD },
	{ "RAW_PACKET", IBV_QPT_RAW_PACKET },
	{},
};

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

/* Both forms of the struct start alike. */
#define SET_COMMON(attr, step)                                                                                               \
	do {                                                                                                                 \
		SET_POINTER(attr, qp_context, COOKIE);                                                                       \
		SET_POINTER(attr, send_cq, pointer(step, "send_cq"));                                                        \
		SET_POINTER(attr, recv_cq, recv_cq(step)->pointer);                                                          \
		SET_POINTER(attr, srq, pointer(step, "srq"));                                                                \
		SET_AS(attr, cap, wanted_capacity(step),                                                                     \
		       "(struct ibv_qp_cap){ $max_send_wr, $max_recv_wr, $max_send_sge, $max_recv_sge, $max_inline_data }"); \
		SET_AS(attr, qp_type, number(step, "type"), "$type{IBV_QPT_}");                                              \
		SET(attr, sq_sig_all, (int)number(step, "sq_sig_all"));                                                      \
	} while (0)

static bool is_sure(const struct ibv_qp_cap *wanted, uint64_t type)
{
	const struct sure_limits *sure = &current->provider->sure;

	if (!sure->empty_queues && !(wanted->max_send_wr && wanted->max_recv_wr &&
				     wanted->max_send_sge && wanted->max_recv_sge))
		return false;
	return type < 32 && sure->qp_types & BIT(type) &&
	       MAX(wanted->max_send_wr, wanted->max_recv_wr) <= sure->max_wr &&
	       MAX(wanted->max_send_sge, wanted->max_recv_sge) <= sure->max_sge &&
	       wanted->max_inline_data <= sure->max_inline;
}

/* A direct verb may make a QP of the driver's own type, whatever the call's "type" says. */
static bool expect_qp(struct step *step, bool of_driver_type)
{
	struct ibv_qp_cap wanted = wanted_capacity(step);
	uint64_t type = number(step, "type");

	if (skip_if(step,
		    type == IBV_QPT_XRC_SEND || type == IBV_QPT_XRC_RECV || type == IBV_QPT_DRIVER,
		    "another op makes this type of QP"))
		return false;
	invalid_if(step,
		   !of_driver_type && type != IBV_QPT_RC && type != IBV_QPT_UC &&
			   type != IBV_QPT_UD && type != IBV_QPT_RAW_PACKET,
		   "there is no such type of QP");
	if (!wanted.max_send_wr && (!wanted.max_recv_wr || given(step, "srq")))
		step->facts |= FACT(EMPTY);
	unsure_if(step, type == IBV_QPT_RAW_PACKET || seam.settings->given[SETTING_QP_ALLOC_TYPE] ||
				seam.settings->given[SETTING_HUGE_RC]);
	unsure_if(step, !is_sure(&wanted, type));
	if (given(step, "srq")) {
		step->facts |= FACT(SRQ);
		unsure_if(step, srq_state_of(object(step, "srq"))->type != IBV_SRQT_BASIC ||
					type == IBV_QPT_UC);
	}

	intend(VERB_CREATE_QP);
	intend_handle(FIELD_PD, object(step, "pd"));
	intend_handle(FIELD_SEND_CQ, object(step, "send_cq"));
	intend_handle(FIELD_RECV_CQ, recv_cq(step));
	intend_handle(FIELD_SRQ, object(step, "srq"));
	intend_field(FIELD_TYPE, of_driver_type ? IBV_QPT_DRIVER : type);
	return true;
}

struct qp_state *qp_track(struct step *step, struct ibv_qp *qp, const struct ibv_qp_cap *granted)
{
	struct qp_state *state = POOL_NEW(struct qp_state);

	if (!made_in_kernel(step, qp, OBJECT_QP))
		return NULL;
	*state = (struct qp_state){
		.transport = qp->qp_type == IBV_QPT_DRIVER ? 0 : qp->qp_type,
		.number = qp->qp_num,
		.max_inline = granted->max_inline_data,
		.send_ops = UINT64_MAX,
		.sends = { .max_wr = granted->max_send_wr, .max_sge = granted->max_send_sge },
		.receives = { .max_wr = granted->max_recv_wr, .max_sge = granted->max_recv_sge },
	};
	step->result->resource->state = state;
	verify(qp->context == step->result->context->pointer, "qp->context");
	verify(qp->qp_context == COOKIE, "qp->qp_context");
	verify_handle(step->result, qp->handle);
	return state;
}

void qp_made(struct step *step, struct ibv_qp *qp, const struct ibv_qp_cap *granted, bool extended)
{
	struct qp_state *state = qp_track(step, qp, granted);
	struct object *pd = object(step, "pd");

	if (!state)
		return;
	state->pd = pd;
	state->send_cq = object(step, "send_cq");
	state->recv_cq = recv_cq(step);
	state->srq = object(step, "srq");
	state->capacity = wanted_capacity(step);
	state->extended = extended;
	state->send_ops = extended ? number(step, "send_ops") : UINT64_MAX;
	if (state->srq && srq_state_of(state->srq)->type != IBV_SRQT_BASIC)
		state->transport = 0;
	state->signals_all = number(step, "sq_sig_all");
	step->result->facts |= step->facts & FACT(SRQ);
	if (state->send_cq != state->recv_cq)
		step->result->facts |= FACT(TWO_CQS);
	if (pd->facts & FACT(PARENT_DOMAIN))
		model_link(step->result, pd, USE_LIBRARY_HOLDS);
	verify(qp->srq == pointer(step, "srq"), "qp->srq");
	verify(qp->pd == pd->pointer, "qp->pd");
	verify(qp->send_cq == pointer(step, "send_cq") && qp->recv_cq == recv_cq(step)->pointer,
	       "CQ of the QP");
	verify_as(granted->max_send_wr >= number(step, "max_send_wr") &&
			  (state->srq || granted->max_recv_wr >= number(step, "max_recv_wr")),
		  "capacity",
		  "$.attr.cap.max_send_wr < $max_send_wr || $.attr.cap.max_recv_wr < $max_recv_wr");
}

static void create_qp(struct step *step)
{
	struct ibv_qp_init_attr attr[1];

	FILL(ibv_qp_init_attr, attr);
	SET_COMMON(attr, step);
	if (expect_qp(step, false))
		qp_made(step, CALL(step, ibv_create_qp(pointer(step, "pd"), attr)), &attr->cap,
			false);
}

OP(ibv_create_qp, .number = 20, .summary = "create a queue pair; recv_cq is send_cq unless given",
   .areas = AREA_DMABUF | AREA_BUFFER | AREA_MW | AREA_QUEUE, .makes = KIND_QP,
   .convention = RETURNS_NULL_AND_ERRNO, .arguments = { QP_ARGUMENTS, SRQ_ARGUMENT },
   .source = "ibv_create_qp($pd, &$.attr)", .run = create_qp);

bool expect_qp_ex(struct step *step, struct ibv_qp_init_attr_ex *attr, uint32_t mask,
		  bool of_driver_type)
{
	static const struct constant masks[] = { { "PD", IBV_QP_INIT_ATTR_PD },
						 { "CREATE_FLAGS", IBV_QP_INIT_ATTR_CREATE_FLAGS },
						 { "SEND_OPS_FLAGS",
						   IBV_QP_INIT_ATTR_SEND_OPS_FLAGS },
						 {} };

	FILL(ibv_qp_init_attr_ex, attr);
	SET_COMMON(attr, step);
	SET_POINTER(attr, pd, pointer(step, "pd"));
	if (of_driver_type)
		SET_AS(attr, qp_type, IBV_QPT_DRIVER, "IBV_QPT_DRIVER");
	if (given(step, "send_ops")) {
		mask |= IBV_QP_INIT_ATTR_SEND_OPS_FLAGS;
		SET_AS(attr, send_ops_flags, number(step, "send_ops"),
		       "$send_ops{IBV_QP_EX_WITH_}");
	}
	SET_FLAGS(attr, comp_mask, mask | IBV_QP_INIT_ATTR_PD, masks, "IBV_QP_INIT_ATTR_");

	if (!expect_qp(step, of_driver_type))
		return false;
	doubtful_if(step, mask & ~KNOWN_MASKS, "a mask bit is unknown");
	unsure_if(step, number(step, "send_ops") & ~RC_SEND_OPS);
	unsure_if(step, given(step, "send_ops") &&
				(attr->qp_type != IBV_QPT_RC || !device_has(CAP(WR_BINDS))));
	return true;
}

static void create_qp_ex(struct step *step)
{
	uint32_t mask = number(step, "extra_mask") & ~KNOWN_MASKS,
		 flags = number(step, "create_flags");
	struct ibv_qp_init_attr_ex attr[1];

	if (given(step, "create_flags"))
		mask |= IBV_QP_INIT_ATTR_CREATE_FLAGS;
	if (skip_if(step, flags & IBV_QP_CREATE_SOURCE_QPN,
		    "no op makes the QP that SOURCE_QPN names") ||
	    !expect_qp_ex(step, attr, mask, false))
		return;
	if (given(step, "create_flags")) {
		SET_AS(attr, create_flags, flags, "$create_flags{IBV_QP_CREATE_}");
		unsure_if(step, flags || !device_has(CAP(STRICT)));
	}
	qp_made(step, CALL(step, ibv_create_qp_ex(object(step, "pd")->context->pointer, attr)),
		&attr->cap, given(step, "send_ops"));
}

const struct constant send_op_names[] = {
	{ "RDMA_WRITE", IBV_QP_EX_WITH_RDMA_WRITE },
	{ "SEND", IBV_QP_EX_WITH_SEND },
	{ "RDMA_READ", IBV_QP_EX_WITH_RDMA_READ },
	{ "LOCAL_INV", IBV_QP_EX_WITH_LOCAL_INV },
	{ "BIND_MW", IBV_QP_EX_WITH_BIND_MW },
	{ "SEND_WITH_INV", IBV_QP_EX_WITH_SEND_WITH_INV },
	{ "SEND_WITH_IMM", IBV_QP_EX_WITH_SEND_WITH_IMM },
	{ "RDMA_WRITE_WITH_IMM", IBV_QP_EX_WITH_RDMA_WRITE_WITH_IMM },
	{ "ATOMIC_CMP_AND_SWP", IBV_QP_EX_WITH_ATOMIC_CMP_AND_SWP },
	{ "ATOMIC_FETCH_AND_ADD", IBV_QP_EX_WITH_ATOMIC_FETCH_AND_ADD },
	{},
};

OP(ibv_create_qp_ex, .number = 21,
   .summary = "create an extended queue pair; giving an optional member sets its mask bit",
   .areas = AREA_BUFFER | AREA_MW | AREA_QUEUE, .needs = CAP(QP_EX), .makes = KIND_QP,
   .convention = RETURNS_NULL,
   .arguments = { QP_ARGUMENTS, SEND_OPS,
		  FLAGS("create_flags", 32,
			CONSTANTS({ "BLOCK_SELF_MCAST_LB", IBV_QP_CREATE_BLOCK_SELF_MCAST_LB },
				  { "SCATTER_FCS", IBV_QP_CREATE_SCATTER_FCS }),
			0),
		  FLAGS("extra_mask", 32, NULL, 0), SRQ_ARGUMENT },
   .source = "ibv_create_qp_ex($pd->context, &$.attr)", .run = create_qp_ex);

static void destroy_qp(struct step *step)
{
	step->facts |= flight_facts(object(step, "qp"));
	if (returned(step, CALL(step, ibv_destroy_qp(pointer(step, "qp")))))
		flight_forget(object(step, "qp"));
}

OP(ibv_destroy_qp, .number = 22, .summary = "destroy a queue pair",
   .areas = AREA_DMABUF | AREA_BUFFER | AREA_MW | AREA_QUEUE, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("qp", QP, USE_ENDS) }, .source = "ibv_destroy_qp($qp)", .run = destroy_qp);
