/* mlx5's scheduling trees and reserved QP numbers, and what else it sets in a QP through DEVX. */
#include "fuzz/ops/direct/mlx5_devx.h"
#include "fuzz/ops/flight.h"
#include "seam/state/pool.h"

KIND(SCHED_NODE, .noun = "scheduling node", .prefix = "node",
     .c_type = "struct mlx5dv_sched_node *", .in_context = true);
KIND(SCHED_LEAF, .noun = "scheduling leaf", .prefix = "leaf",
     .c_type = "struct mlx5dv_sched_leaf *", .in_context = true);
KIND(RESERVED_QPN, .noun = "reserved QP number", .prefix = "qpn", .c_type = "uint32_t ",
     .in_context = true);

#define FIRST_RELEASE RELEASE(4, 19)
#define BW_SHARE MLX5DV_SCHED_ELEM_ATTR_FLAGS_BW_SHARE
#define MAX_AVG_BW MLX5DV_SCHED_ELEM_ATTR_FLAGS_MAX_AVG_BW
#define SCHED_FLAGS \
	FLAGS("flags", 32, CONSTANTS({ "BW_SHARE", BW_SHARE }, { "MAX_AVG_BW", MAX_AVG_BW }), 0)

static void fill_attr(struct step *step, struct mlx5dv_sched_attr *attr,
		      const struct object *parent)
{
	FILL(mlx5dv_sched_attr, attr);
	SET_POINTER(attr, parent, parent ? parent->pointer : NULL);
	SET_AS(attr, flags, number(step, "flags"), "$flags{MLX5DV_SCHED_ELEM_ATTR_FLAGS_}");
	SET(attr, comp_mask, 0);
	if (attr->flags & BW_SHARE)
		SET(attr, bw_share, 7);
	if (attr->flags & MAX_AVG_BW)
		SET(attr, max_avg_bw, 4096);
	expect_devx(step, FIRST_RELEASE);
	invalid_if(step, attr->flags & ~(BW_SHARE | MAX_AVG_BW), "a flag is unknown");
	invalid_if(step, attr->flags && !parent, "a root has no share and no limit");
	intend(step->call->op->makes ? VERB_CREATE_DEVX : VERB_MODIFY_DEVX);
}

static void create_node(struct step *step)
{
	struct mlx5dv_sched_attr attr;

	fill_attr(step, &attr, object(step, "parent"));
	made_in_kernel(step, CALL(step, mlx5dv_sched_node_create(pointer(step, "ctx"), &attr)),
		       OBJECT_DEVX);
}

OP(mlx5dv_sched_node_create, .number = 267,
   .summary = "create a scheduling node; one with no parent is a root", DIRECT_QUEUE_OP,
   .makes = KIND_SCHED_NODE, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), OBJECT("parent", SCHED_NODE, USE_OPTIONAL | USE_NEEDS),
		  SCHED_FLAGS },
   .source = "mlx5dv_sched_node_create($ctx, &$.attr)", .run = create_node);

static void modify_node(struct step *step)
{
	const struct object *node = object(step, "node");
	struct mlx5dv_sched_attr attr;

	fill_attr(step, &attr, model_linked(node, KIND_SCHED_NODE));
	intend_handle(FIELD_HANDLE, node);
	returned(step, CALL(step, mlx5dv_sched_node_modify(node->pointer, &attr)));
}

OP(mlx5dv_sched_node_modify, .number = 268, .summary = "change the share or the limit of a node",
   DIRECT_QUEUE_OP, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("node", SCHED_NODE, 0), SCHED_FLAGS },
   .source = "mlx5dv_sched_node_modify($node, &$.attr)", .run = modify_node);

static void destroy_node(struct step *step)
{
	returned(step, CALL(step, mlx5dv_sched_node_destroy(pointer(step, "node"))));
}

OP(mlx5dv_sched_node_destroy, .number = 269, .summary = "destroy a scheduling node",
   DIRECT_QUEUE_OP, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("node", SCHED_NODE, USE_ENDS) },
   .source = "mlx5dv_sched_node_destroy($node)", .run = destroy_node);

static void create_leaf(struct step *step)
{
	struct mlx5dv_sched_attr attr;

	fill_attr(step, &attr, object(step, "parent"));
	made_in_kernel(step, CALL(step, mlx5dv_sched_leaf_create(pointer(step, "ctx"), &attr)),
		       OBJECT_DEVX);
}

OP(mlx5dv_sched_leaf_create, .number = 270,
   .summary = "create a scheduling leaf, for a group of QPs", DIRECT_QUEUE_OP,
   .makes = KIND_SCHED_LEAF, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), OBJECT("parent", SCHED_NODE, USE_NEEDS), SCHED_FLAGS },
   .source = "mlx5dv_sched_leaf_create($ctx, &$.attr)", .run = create_leaf);

static void modify_leaf(struct step *step)
{
	const struct object *leaf = object(step, "leaf");
	struct mlx5dv_sched_attr attr;

	fill_attr(step, &attr, model_linked(leaf, KIND_SCHED_NODE));
	intend_handle(FIELD_HANDLE, leaf);
	returned(step, CALL(step, mlx5dv_sched_leaf_modify(leaf->pointer, &attr)));
}

OP(mlx5dv_sched_leaf_modify, .number = 271, .summary = "change the share or the limit of a leaf",
   DIRECT_QUEUE_OP, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("leaf", SCHED_LEAF, 0), SCHED_FLAGS },
   .source = "mlx5dv_sched_leaf_modify($leaf, &$.attr)", .run = modify_leaf);

static void destroy_leaf(struct step *step)
{
	returned(step, CALL(step, mlx5dv_sched_leaf_destroy(pointer(step, "leaf"))));
}

OP(mlx5dv_sched_leaf_destroy, .number = 272, .summary = "destroy a scheduling leaf",
   DIRECT_QUEUE_OP, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("leaf", SCHED_LEAF, USE_ENDS) },
   .source = "mlx5dv_sched_leaf_destroy($leaf)", .run = destroy_leaf);

/* Each of these works on an RC QP that is ready to send. Work in flight may have ended that. */
static struct ibv_qp *expect_qp_command(struct step *step)
{
	const struct object *qp = object(step, "qp");
	struct ibv_qp *wrapper = qp->pointer;

	expect_devx(step, FIRST_RELEASE);
	unsure_if(step, wrapper->qp_type != IBV_QPT_RC || wrapper->state != IBV_QPS_RTS ||
				state_of(qp)->was_connected || flight_is_used());
	return wrapper;
}

static void join_leaves(struct step *step)
{
	struct object *leaves[] = { object(step, "requester"), object(step, "responder") };
	struct ibv_qp *qp = expect_qp_command(step);

	intend(VERB_MODIFY_DEVX);
	intend_handle(FIELD_HANDLE, object(step, "qp"));
	if (!returned(step, CALL(step, mlx5dv_modify_qp_sched_elem(qp, pointer(step, "requester"),
								   pointer(step, "responder")))))
		return;
	model_unlink(object(step, "qp"), KIND_SCHED_LEAF);
	for (size_t i = 0; i < ARRAY_SIZE(leaves); i++)
		if (leaves[i])
			model_link(object(step, "qp"), leaves[i], USE_NEEDS);
}

OP(mlx5dv_modify_qp_sched_elem, .number = 273,
   .summary = "put each side of a QP in a scheduling leaf, or in none", DIRECT_QUEUE_OP,
   .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("qp", QP, 0), OBJECT("requester", SCHED_LEAF, USE_OPTIONAL | USE_REWIRES),
		  OBJECT("responder", SCHED_LEAF, USE_OPTIONAL | USE_REWIRES) },
   .source = "mlx5dv_modify_qp_sched_elem($qp, $requester, $responder)", .run = join_leaves);

static bool is_reserved_twice(const struct object *made)
{
	for (int index = 0; index < made->call; index++) {
		const struct object *other = model_object(index);

		if (other && other->alive && other->kind == made->kind &&
		    other->device == made->device &&
		    *(uint32_t *)other->pointer == *(uint32_t *)made->pointer)
			return true;
	}
	return false;
}

/* The library takes the numbers from the firmware in blocks, which it keeps to itself. */
static void reserve_qpn(struct step *step)
{
	uint32_t *qpn = POOL_NEW(uint32_t);

	expect_devx(step, FIRST_RELEASE);
	if (!returned(step, CALL(step, mlx5dv_reserved_qpn_alloc(pointer(step, "ctx"), qpn))))
		return;
	objects_keep(OBJECT_DEVX, NULL);
	verify(!is_reserved_twice(made(step, qpn)), "reserved QP number");
}

OP(mlx5dv_reserved_qpn_alloc, .number = 274, .summary = "reserve a QP number", DEVX_OP,
   .makes = KIND_RESERVED_QPN, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0) },
   .source = "$new = 0;\n>mlx5dv_reserved_qpn_alloc($ctx, &$=)", .run = reserve_qpn);

static void release_qpn(struct step *step)
{
	const struct object *qpn = object(step, "qpn");

	returned(step, CALL(step, mlx5dv_reserved_qpn_dealloc(qpn->context->pointer,
							      *(uint32_t *)qpn->pointer)));
}

OP(mlx5dv_reserved_qpn_dealloc, .number = 275, .summary = "give a reserved QP number back", DEVX_OP,
   .convention = RETURNS_ERRNO, .arguments = { OBJECT("qpn", RESERVED_QPN, USE_ENDS) },
   .source = "mlx5dv_reserved_qpn_dealloc(${qpn.ctx}, $qpn)", .run = release_qpn);

static void modify_lag_port(struct step *step)
{
	struct ibv_qp *qp = expect_qp_command(step);
	uint8_t port = number(step, "port"), configured = 0, active;

	unsure_if(step, !port || port > 2);
	if (!returned(step, CALL(step, mlx5dv_modify_qp_lag_port(qp, port))) || step->unsure)
		return;
	SAY("mlx5dv_query_qp_lag_port($qp, &(uint8_t){ 0 }, &(uint8_t){ 0 });");
	verify(!CALL_UNFAULTED(mlx5dv_query_qp_lag_port(qp, &configured, &active)) &&
		       configured == port,
	       "port of the QP");
}

OP(mlx5dv_modify_qp_lag_port, .number = 278,
   .summary = "move a QP to a port of a bond, and see that mlx5dv_query_qp_lag_port() agrees",
   DIRECT_QUEUE_OP, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("qp", QP, 0), NUMBER("port", 2, 2) },
   .source = "mlx5dv_modify_qp_lag_port($qp, $port)", .run = modify_lag_port);

static void modify_udp_sport(struct step *step)
{
	struct ibv_qp *qp = expect_qp_command(step);

	intend(VERB_MODIFY_DEVX);
	intend_handle(FIELD_HANDLE, object(step, "qp"));
	returned(step, CALL(step, mlx5dv_modify_qp_udp_sport(qp, number(step, "port"))));
}

OP(mlx5dv_modify_qp_udp_sport, .number = 279, .summary = "change the UDP source port of a QP",
   DIRECT_QUEUE_OP, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("qp", QP, 0), NUMBER("port", 16, 0xc000) },
   .source = "mlx5dv_modify_qp_udp_sport($qp, $port)", .run = modify_udp_sport);
