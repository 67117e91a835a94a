/* The QP, SRQ and MRs of an id, in the PD and with the CQs that librdmacm makes for them. */
#include "fuzz/ops/cm/cm.h"
#include "fuzz/ops/memory.h"

KIND(CM_QP, .noun = "QP of a cm id", .prefix = "id_qp", .c_type = "struct ibv_qp *");
KIND(CM_SRQ, .noun = "SRQ of a cm id", .prefix = "id_srq", .c_type = "struct ibv_srq *");
KIND(CM_MR, .noun = "MR of a cm id", .prefix = "id_mr", .c_type = "struct ibv_mr *");

#define OF_ID OBJECT("id", CM_ID, USE_NEEDS)

void fill_qp_attributes(struct step *step, struct ibv_qp_init_attr *attr, enum ibv_qp_type type)
{
	*attr = (struct ibv_qp_init_attr){
		.cap = { number(step, "max_send_wr"), number(step, "max_recv_wr"), 1, 1 },
		.qp_type = type,
	};
	SAY("struct ibv_qp_init_attr $.attr = { .cap = { $max_send_wr, $max_recv_wr, 1, 1, 0 }, .qp_type = IBV_QPT_%s };",
	    type == IBV_QPT_UD ? "UD" : "RC");
	if (!attr->cap.max_send_wr || !attr->cap.max_recv_wr)
		step->facts |= FACT(EMPTY);
}

static void create_qp(struct step *step)
{
	const struct object *owner = object(step, "id");
	struct rdma_cm_id *id = owner->pointer;
	struct ibv_qp_init_attr attr;

	if (!cm_begin_bound(step))
		return;
	fill_qp_attributes(step, &attr, id->qp_type);
	invalid_if(step, id->qp, "an id has only one QP");
	unsure_if(step, true);
	if (!cm_returned(step, CALL(step, rdma_create_qp(id, NULL, &attr))))
		return;
	verify(made(step, id->qp), "id->qp");
	if (id->srq)
		model_link(step->result, id_state_of(owner)->srq, USE_NEEDS);
	id_state_of(owner)->qp = step->result;
	groups_link(owner, step->result, NULL);
	verify(id->qp->pd == id->pd && id->qp->srq == id->srq, "id->qp");
	verify(id->qp->send_cq == id->send_cq, "id->send_cq");
}

CM_OP(rdma_create_qp, .number = 440, .summary = "give an id a QP, with CQs of its own",
      .reaches = MAKES_QP, .makes = KIND_CM_QP, .convention = RETURNS_MINUS_ONE,
      .arguments = { OF_ID, QUEUE_SIZES },
      .source = ">rdma_create_qp($id, NULL, &$.attr)\n__attribute__((unused)) $new = $id->qp;",
      .run = create_qp);

static void destroy_qp(struct step *step)
{
	const struct object *id = model_linked(object(step, "qp"), KIND_CM_ID);

	if (!cm_begin(step))
		return;
	CALL_VOID(step, rdma_destroy_qp(id->pointer));
	id_state_of(id)->qp = NULL;
}

CM_OP(rdma_destroy_qp, .number = 441, .summary = "destroy those",
      .reaches = "ibv_destroy_qp ibv_destroy_cq", .arguments = { OBJECT("qp", CM_QP, USE_ENDS) },
      .source = "rdma_destroy_qp(${qp.id})", .run = destroy_qp);

static void create_srq(struct step *step)
{
	struct ibv_srq_init_attr attr = { .attr = { number(step, "max_wr"), 1 } };
	struct rdma_cm_id *id = pointer(step, "id");

	if (!cm_begin_bound(step) || skip_if(step, id->srq, "an id has only one SRQ") ||
	    skip_if(step, id->qp, "the SRQ comes before the QP"))
		return;
	unsure_if(step, !attr.attr.max_wr);
	if (!cm_returned(step, CALL(step, rdma_create_srq(id, NULL, &attr))))
		return;
	verify(made(step, id->srq), "id->srq");
	id_state_of(object(step, "id"))->srq = step->result;
}

CM_OP(rdma_create_srq, .number = 442, .summary = "give an id an SRQ, which its QP then uses",
      .reaches = "ibv_create_srq ibv_create_srq_ex", .makes = KIND_CM_SRQ,
      .convention = RETURNS_MINUS_ONE, .arguments = { OF_ID, NUMBER("max_wr", 8, 8) },
      .source =
	      ">rdma_create_srq($id, NULL, &(struct ibv_srq_init_attr){ .attr = { $max_wr, 1, 0 } })\n"
	      "__attribute__((unused)) $new = $id->srq;",
      .run = create_srq);

static void destroy_srq(struct step *step)
{
	if (cm_begin(step))
		CALL_VOID(step,
			  rdma_destroy_srq(model_linked(object(step, "srq"), KIND_CM_ID)->pointer));
}

CM_OP(rdma_destroy_srq, .number = 443, .summary = "destroy that", .reaches = "ibv_destroy_srq",
      .arguments = { OBJECT("srq", CM_SRQ, USE_ENDS) }, .source = "rdma_destroy_srq(${srq.id})",
      .run = destroy_srq);

static void register_with(struct step *step,
			  struct ibv_mr *(*call)(struct rdma_cm_id *, void *, size_t),
			  unsigned int access)
{
	struct rdma_cm_id *id = pointer(step, "id");
	struct span span = span_of(step, object(step, "mem"));
	struct ibv_mr *mr;

	access |= IBV_ACCESS_LOCAL_WRITE;
	if (!cm_begin_bound(step) || !expect_pinning(step, &span, access))
		return;
	intend(VERB_REG_MR);
	intend_field(FIELD_ADDRESS, (uintptr_t)span.address);
	intend_field(FIELD_LENGTH, span.length);
	intend_field(FIELD_ACCESS, access);
	mr = CALL(step, call(id, span.address, span.length));
	if (made_in_kernel(step, mr, OBJECT_MR))
		verify(mr->pd == id->pd, "mr->pd");
}

#define REGISTRATION(use, op_number, access, text)                                                \
	static void reg_##use(struct step *step)                                                  \
	{                                                                                         \
		register_with(step, rdma_reg_##use, access);                                      \
	}                                                                                         \
	CM_OP(rdma_reg_##use, .number = (op_number), .summary = "register memory " text,          \
	      .reaches = "ibv_reg_mr", .makes = KIND_CM_MR, .convention = RETURNS_NULL_AND_ERRNO, \
	      .arguments = { OF_ID, OBJECT("mem", MEMORY, USE_BACKS), LENGTH, OFFSET },           \
	      .source = "rdma_reg_" #use "($id, $address, $length)", .run = reg_##use)

REGISTRATION(msgs, 444, 0, "for messages");
REGISTRATION(read, 445, IBV_ACCESS_REMOTE_READ, "for a peer to read");
REGISTRATION(write, 446, IBV_ACCESS_REMOTE_WRITE, "for a peer to write");

static void dereg_mr(struct step *step)
{
	if (cm_begin(step))
		cm_returned(step, CALL(step, rdma_dereg_mr(pointer(step, "mr"))));
}

CM_OP(rdma_dereg_mr, .number = 447, .summary = "deregister it", .reaches = "ibv_dereg_mr",
      .convention = RETURNS_MINUS_ONE, .arguments = { OBJECT("mr", CM_MR, USE_ENDS) },
      .source = "rdma_dereg_mr($mr)", .run = dereg_mr);
