/* mlx5's flows in the device's own format, with their matchers and actions. */
#include "fuzz/ops/direct/helpers/mlx5_flow.h"
#include "fuzz/ops/direct/mlx5_devx.h"
#include "seam/state/pool.h"

KIND(MATCHER, .noun = "flow matcher", .prefix = "matcher", .c_type = "struct mlx5dv_flow_matcher *",
     .in_context = true);
KIND(FLOW_ACTION, .noun = "flow action", .prefix = "action", .c_type = "struct ibv_flow_action *",
     .in_context = true);
KIND(ANCHOR, .noun = "steering anchor", .prefix = "anchor",
     .c_type = "struct mlx5dv_steering_anchor *", .in_context = true);

#define NIC_RX MLX5DV_FLOW_TABLE_TYPE_NIC_RX
#define NIC_TX MLX5DV_FLOW_TABLE_TYPE_NIC_TX
#define REFORMAT(name) MLX5DV_FLOW_ACTION_PACKET_REFORMAT_TYPE_##name
#define ETHERNET_HEADER_BYTES 14
#define MAX_ACTIONS 8

static const struct constant table_types[] = {
	{ "NIC_RX", NIC_RX },
	{ "NIC_TX", NIC_TX },
	{ "FDB", MLX5DV_FLOW_TABLE_TYPE_FDB },
	{ "RDMA_RX", MLX5DV_FLOW_TABLE_TYPE_RDMA_RX },
	{ "RDMA_TX", MLX5DV_FLOW_TABLE_TYPE_RDMA_TX },
	{},
};

#define TABLE CHOICE("table", 3, table_types, NIC_RX)
#define TABLE_IN_C "$table{MLX5DV_FLOW_TABLE_TYPE_}"

/* Returns the call's "table". */
static unsigned int expect_table(struct step *step, enum verb verb, unsigned int first)
{
	expect_release(step, first);
	unsure_if(step, number(step, "table") > NIC_TX);
	intend(verb);
	return number(step, "table");
}

static void made_for_table(struct step *step, void *wrapper, enum object_type type,
			   unsigned int table)
{
	if (!made_in_kernel(step, wrapper, type))
		return;
	step->result->resource->state = POOL_NEW(unsigned int);
	*(unsigned int *)step->result->resource->state = table;
}

static unsigned int table_of(const struct object *object)
{
	return *(unsigned int *)object->resource->state;
}

static void create_matcher(struct step *step)
{
	unsigned int table = expect_table(step, VERB_CREATE_MATCHER, RELEASE(5, 2));
	struct mlx5dv_flow_match_parameters *mask = MATCH_ALL;
	struct mlx5dv_flow_matcher_attr attr[1];

	FILL(mlx5dv_flow_matcher_attr, attr);
	SET(attr, type, number(step, "type"));
	SET_AS(attr, flags, number(step, "flags"), "$flags{IBV_FLOW_ATTR_FLAGS_}");
	SET(attr, priority, 0);
	SET(attr, match_criteria_enable, 0);
	SET_AS(attr, match_mask, mask, "MATCH_ALL");
	SET(attr, comp_mask, given(step, "table") ? MLX5DV_FLOW_MATCHER_MASK_FT_TYPE : 0);
	if (attr->comp_mask)
		SET_AS(attr, ft_type, table, TABLE_IN_C);
	unsure_if(step, attr->type || attr->flags & ~IBV_FLOW_ATTR_FLAGS_EGRESS);
	invalid_if(step, attr->flags && attr->comp_mask,
		   "both flags and a type of table are given");
	intend_field(FIELD_TABLE_TYPE, table);
	made_for_table(step, CALL(step, mlx5dv_create_flow_matcher(pointer(step, "ctx"), attr)),
		       OBJECT_MATCHER, attr->flags ? NIC_TX : table);
}

OP(mlx5dv_create_flow_matcher, .number = 259, .summary = "create a matcher that every packet fits",
   DIRECT_QUEUE_OP, .makes = KIND_MATCHER, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), TABLE, NUMBER("type", 2, IBV_FLOW_ATTR_NORMAL),
		  FLAGS("flags", 32, CONSTANTS({ "EGRESS", IBV_FLOW_ATTR_FLAGS_EGRESS }), 0) },
   .source = "mlx5dv_create_flow_matcher($ctx, &$.attr)", .run = create_matcher);

static void destroy_matcher(struct step *step)
{
	returned(step, CALL(step, mlx5dv_destroy_flow_matcher(pointer(step, "matcher"))));
}

OP(mlx5dv_destroy_flow_matcher, .number = 260, .summary = "destroy a flow matcher", DIRECT_QUEUE_OP,
   .convention = RETURNS_ERRNO, .arguments = { OBJECT("matcher", MATCHER, USE_ENDS) },
   .source = "mlx5dv_destroy_flow_matcher($matcher)", .run = destroy_matcher);

static void create_modify_header(struct step *step)
{
	unsigned int table = expect_table(step, VERB_CREATE_MODIFY_HEADER, RELEASE(4, 20));

	intend_field(FIELD_TABLE_TYPE, table);
	made_for_table(step,
		       CALL(step, mlx5dv_create_flow_action_modify_header(
					  pointer(step, "ctx"), sizeof(uint64_t), SET_TTL, table)),
		       OBJECT_FLOW_ACTION, table);
}

OP(mlx5dv_create_flow_action_modify_header, .number = 261,
   .summary = "create a flow action that sets the TTL", DIRECT_QUEUE_OP, .makes = KIND_FLOW_ACTION,
   .convention = RETURNS_NULL_AND_ERRNO, .arguments = { OBJECT("ctx", CONTEXT, 0), TABLE },
   .source = "mlx5dv_create_flow_action_modify_header($ctx, 8, SET_TTL, " TABLE_IN_C ")",
   .run = create_modify_header);

static void create_reformat(struct step *step)
{
	unsigned int table = expect_table(step, VERB_CREATE_REFORMAT, RELEASE(4, 20));
	unsigned int type = number(step, "type");
	bool strips = type == REFORMAT(L2_TUNNEL_TO_L2),
	     encapsulates = type == REFORMAT(L2_TO_L2_TUNNEL) || type == REFORMAT(L2_TO_L3_TUNNEL);
	size_t size = number_or(step, "size", strips ? 0 : ETHERNET_HEADER_BYTES);
	uint8_t header[64] = {};

	BIND("header", "%s", size ? "host_buffer" : "NULL");
	unsure_if(step, given(step, "size") || table != (encapsulates ? NIC_TX : NIC_RX));
	intend_field(FIELD_TYPE, type);
	intend_field(FIELD_TABLE_TYPE, table);
	made_for_table(
		step,
		CALL(step, mlx5dv_create_flow_action_packet_reformat(
				   pointer(step, "ctx"), size, size ? header : NULL, type, table)),
		OBJECT_FLOW_ACTION, table);
}

static const struct constant reformat_types[] = {
	{ "L2_TUNNEL_TO_L2", REFORMAT(L2_TUNNEL_TO_L2) },
	{ "L2_TO_L2_TUNNEL", REFORMAT(L2_TO_L2_TUNNEL) },
	{ "L3_TUNNEL_TO_L2", REFORMAT(L3_TUNNEL_TO_L2) },
	{ "L2_TO_L3_TUNNEL", REFORMAT(L2_TO_L3_TUNNEL) },
	{},
};

OP(mlx5dv_create_flow_action_packet_reformat, .number = 262,
   .summary = "create a flow action that starts or ends a tunnel", DIRECT_QUEUE_OP,
   .makes = KIND_FLOW_ACTION, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), TABLE,
		  CHOICE("type", 2, reformat_types, REFORMAT(L2_TUNNEL_TO_L2)),
		  IMPLIED("size", 6, "14, if the type takes a header") },
   .source = "mlx5dv_create_flow_action_packet_reformat($ctx, $size, $header,\n"
	     "\t$type{MLX5DV_FLOW_ACTION_PACKET_REFORMAT_TYPE_}, " TABLE_IN_C ")",
   .run = create_reformat);

static void destroy_action(struct step *step)
{
	returned(step, CALL(step, ibv_destroy_flow_action(pointer(step, "action"))));
}

OP(ibv_destroy_flow_action, .number = 263, .summary = "destroy a flow action", DIRECT_QUEUE_OP,
   .convention = RETURNS_ERRNO, .arguments = { OBJECT("action", FLOW_ACTION, USE_ENDS) },
   .source = "ibv_destroy_flow_action($action)", .run = destroy_action);

/* Appends to @actions if the call gives @argument. */
#define ADD_ACTION(argument, name, member, value)                           \
	do {                                                                \
		if (!given(step, argument))                                 \
			break;                                              \
		SAY("$.actions[%zu].type = MLX5DV_FLOW_ACTION_" #name ";\n" \
		    "$.actions[%zu]." #member " = $" argument ";",          \
		    count, count);                                          \
		actions[count].type = MLX5DV_FLOW_ACTION_##name;            \
		actions[count++].member = (value);                          \
	} while (0)

static bool is_given_as(const struct step *step, const char *name, uint16_t opcode)
{
	return !given(step, name) || devx_state_of(object(step, name))->opcode == opcode;
}

static void expect_flow(struct step *step)
{
	const struct object *matcher = object(step, "matcher"), *action = object(step, "action");
	const struct ibv_qp *qp = pointer(step, "qp");
	int destinations = !!qp + given(step, "next") + given(step, "drop") + given(step, "miss");

	invalid_if(step, destinations > 1, "a flow has one destination");
	invalid_if(step, qp && qp->qp_type != IBV_QPT_RAW_PACKET, "the QP is not for raw packets");
	invalid_if(step,
		   !is_given_as(step, "next", CREATE_FLOW_TABLE) ||
			   !is_given_as(step, "counter", ALLOC_FLOW_COUNTER),
		   "a DEVX object is of another type");
	unsure_if(step, !destinations || table_of(matcher) != NIC_RX ||
				(action && table_of(action) != NIC_RX));
	expect_release(step, RELEASE(5, 8));
	intend(VERB_CREATE_MATCHED_FLOW);
	intend_handle(FIELD_MATCHER, matcher);
	intend_handle(FIELD_HANDLE, object(step, "qp"));
	intend_handle(FIELD_DESTINATION, object(step, "next"));
	intend_field(FIELD_TAG, number(step, "tag"));
}

static void create_flow(struct step *step)
{
	struct mlx5dv_flow_action_attr actions[MAX_ACTIONS];
	size_t count = 0;

	if (skip_if(step, seam.backend->host->cautious, ON_THE_NETWORK))
		return;
	DIRTY(actions);
	SAY("struct mlx5dv_flow_action_attr $.actions[%d];\nDIRTY($.actions);", MAX_ACTIONS);
	ADD_ACTION("tag", TAG, tag_value, number(step, "tag"));
	ADD_ACTION("action", IBV_FLOW_ACTION, action, pointer(step, "action"));
	ADD_ACTION("counter", COUNTERS_DEVX, obj, pointer(step, "counter"));
	ADD_ACTION("qp", DEST_IBV_QP, qp, pointer(step, "qp"));
	ADD_ACTION("next", DEST_DEVX, obj, pointer(step, "next"));
	/* These two have no operand. */
	ADD_ACTION("drop", DROP, tag_value, number(step, "drop"));
	ADD_ACTION("miss", DEFAULT_MISS, tag_value, number(step, "miss"));
	BIND("count", "%zu", count);
	expect_flow(step);
	made_in_kernel(
		step,
		CALL(step, mlx5dv_create_flow(pointer(step, "matcher"), MATCH_ALL, count, actions)),
		OBJECT_FLOW);
}

OP(mlx5dv_create_flow, .number = 264,
   .summary = "create a flow under a matcher, with an action for each argument that is given",
   DIRECT_QUEUE_OP, .makes = KIND_FLOW, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("matcher", MATCHER, USE_KERNEL_HOLDS),
		  OBJECT("qp", QP, USE_OPTIONAL | USE_KERNEL_HOLDS),
		  OBJECT("next", DEVX_OBJ, USE_OPTIONAL | USE_NEEDS | USE_BACKS),
		  OBJECT("counter", DEVX_OBJ, USE_OPTIONAL | USE_NEEDS | USE_BACKS),
		  OBJECT("action", FLOW_ACTION, USE_OPTIONAL | USE_KERNEL_HOLDS),
		  NUMBER("tag", 24, 0), NUMBER("drop", 1, 0), NUMBER("miss", 1, 0) },
   .source = "mlx5dv_create_flow($matcher, MATCH_ALL, $count, $.actions)", .run = create_flow);

static void create_anchor(struct step *step)
{
	struct mlx5dv_steering_anchor_attr attr = {
		expect_table(step, VERB_CREATE_ANCHOR, RELEASE(6, 0)), number(step, "priority"),
		number(step, "mask")
	};

	invalid_if(step, attr.comp_mask, "no mask bit is defined");
	unsure_if(step, attr.priority);
	intend_field(FIELD_TABLE_TYPE, attr.ft_type);
	intend_field(FIELD_PRIORITY, attr.priority);
	made_in_kernel(step, CALL(step, mlx5dv_create_steering_anchor(pointer(step, "ctx"), &attr)),
		       OBJECT_ANCHOR);
}

OP(mlx5dv_create_steering_anchor, .number = 265,
   .summary = "create an anchor, by which the caller's tables lead back to the kernel's", DEVX_OP,
   .makes = KIND_ANCHOR, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), TABLE, NUMBER("priority", 16, 0),
		  NUMBER("mask", 1, 0) },
   .source = "mlx5dv_create_steering_anchor($ctx,\n"
	     "\t&(struct mlx5dv_steering_anchor_attr){ " TABLE_IN_C ", $priority, $mask })",
   .run = create_anchor);

static void destroy_anchor(struct step *step)
{
	returned(step, CALL(step, mlx5dv_destroy_steering_anchor(pointer(step, "anchor"))));
}

OP(mlx5dv_destroy_steering_anchor, .number = 266, .summary = "destroy a steering anchor", DEVX_OP,
   .convention = RETURNS_ERRNO, .arguments = { OBJECT("anchor", ANCHOR, USE_ENDS) },
   .source = "mlx5dv_destroy_steering_anchor($anchor)", .run = destroy_anchor);
