/* mlx5: flows in the device's own format, with their matchers and actions: the driver's fs.c. */
#include <rdma/mlx5_user_ioctl_cmds.h>

#include "mock/providers/mlx5/devx.h"

#define MAX_ACTIONS 8
#define MAX_PRIORITY 15
#define HEADER_ACTION_BYTES 8
#define FLAG_EGRESS BIT(2)
#define FLOW_FLAGS \
	(MLX5_IB_ATTR_CREATE_FLOW_FLAGS_DEFAULT_MISS | MLX5_IB_ATTR_CREATE_FLOW_FLAGS_DROP)

enum table_type {
	NIC_RX = MLX5_IB_UAPI_FLOW_TABLE_TYPE_NIC_RX,
	NIC_TX = MLX5_IB_UAPI_FLOW_TABLE_TYPE_NIC_TX,
	FDB = MLX5_IB_UAPI_FLOW_TABLE_TYPE_FDB,
	RDMA_RX = MLX5_IB_UAPI_FLOW_TABLE_TYPE_RDMA_RX,
	RDMA_TX = MLX5_IB_UAPI_FLOW_TABLE_TYPE_RDMA_TX,
};

/* A matcher, an action or an anchor. */
struct table_object {
	struct uobject object;
	enum table_type table;
};

/* The device is not in switchdev mode, so it has no FDB. */
static int commit_for_table(struct uverbs_file *file, struct uverbs_request *request,
			    uint64_t table)
{
	struct table_object *made = UOBJECT_NEW(file, request->command->type, struct table_object);

	made->table = table;
	return uobject_commit(&made->object, request,
			      table == FDB || table > RDMA_TX ? -EINVAL : 0);
}

/* mlx5_ib_matcher_ns() */
int fake_mlx5_create_matcher(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t flags = request_get(request, FIELD_FLAGS);

	if (request_size(request, FIELD_BODY) > sizeof(struct mlx5_ib_match_params) ||
	    flags & ~FLAG_EGRESS ||
	    (request_has(request, FIELD_FLAGS) && request_has(request, FIELD_TABLE_TYPE)))
		return -EINVAL;
	return commit_for_table(file, request,
				flags ? NIC_TX : request_get(request, FIELD_TABLE_TYPE));
}

int fake_mlx5_create_modify_header(struct uverbs_file *file, struct uverbs_request *request)
{
	if (request_size(request, FIELD_BODY) % HEADER_ACTION_BYTES)
		return -EINVAL;
	return commit_for_table(file, request, request_get(request, FIELD_TABLE_TYPE));
}

/* mlx5_ib_flow_action_packet_reformat_valid(): tunnels start on the way out, and end coming in. */
int fake_mlx5_create_reformat(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t type = request_get(request, FIELD_TYPE),
		 table = request_get(request, FIELD_TABLE_TYPE);
	bool encapsulates = type == MLX5_IB_UAPI_FLOW_ACTION_PACKET_REFORMAT_TYPE_L2_TO_L2_TUNNEL ||
			    type == MLX5_IB_UAPI_FLOW_ACTION_PACKET_REFORMAT_TYPE_L2_TO_L3_TUNNEL;

	if (type > MLX5_IB_UAPI_FLOW_ACTION_PACKET_REFORMAT_TYPE_L2_TO_L3_TUNNEL ||
	    table != (encapsulates ? NIC_TX : NIC_RX))
		return -EOPNOTSUPP;
	if (type != MLX5_IB_UAPI_FLOW_ACTION_PACKET_REFORMAT_TYPE_L2_TUNNEL_TO_L2 &&
	    !request_has(request, FIELD_BODY))
		return -EINVAL;
	return commit_for_table(file, request, table);
}

int fake_mlx5_create_anchor(struct uverbs_file *file, struct uverbs_request *request)
{
	int error;

	if (!configured(SETTING_PRIVILEGED))
		return -EPERM;
	if (request_get(request, FIELD_PRIORITY) > MAX_PRIORITY)
		return -EINVAL;
	error = commit_for_table(file, request, request_get(request, FIELD_TABLE_TYPE));
	if (!error)
		request_put(request, FIELD_OUT_NUMBER,
			    uobject_next_number(file->device, OBJECT_ANCHOR));
	return error;
}

static bool is_devx_object(const struct uverbs_file *file, uint64_t handle, unsigned int opcode)
{
	const struct uobject *object = uobject_at(file, handle);

	return object && object->type == OBJECT_DEVX &&
	       ((const struct devx_object *)object)->opcode == opcode;
}

/* get_dests() */
static int take_destination(struct uobject *flow, const struct uverbs_request *request,
			    enum table_type table)
{
	bool to_table = request_has(request, FIELD_DESTINATION),
	     to_qp = request_has(request, FIELD_HANDLE);
	uint64_t flags = request_get(request, FIELD_FLAGS);
	struct qp *qp;
	int error;

	if (flags & ~FLOW_FLAGS || flags == FLOW_FLAGS ||
	    (table == NIC_RX && to_table + to_qp + !!flags > 1) ||
	    (table == RDMA_RX && to_table == to_qp))
		return -EINVAL;
	if (to_table)
		return is_devx_object(flow->file, request_get(request, FIELD_DESTINATION),
				      COMMAND_CREATE_FLOW_TABLE) ?
			       0 :
			       -EINVAL;
	if (!to_qp)
		return 0;
	error = uobject_find(flow->file, request, FIELD_HANDLE, OBJECT_QP, &qp);
	if (error || qp->type != IB_UVERBS_QPT_RAW_PACKET || table == NIC_TX || table == RDMA_TX)
		return error ?: -EINVAL;
	uobject_hold(flow, qp);
	return 0;
}

static int take_actions(struct uobject *flow, const struct uverbs_request *request,
			enum table_type table)
{
	size_t size = request_size(request, FIELD_ACTIONS);
	uint32_t handles[MAX_ACTIONS], counter;

	request_read(request, FIELD_ACTIONS, handles, sizeof(handles));
	request_read(request, FIELD_COUNTERS, &counter, sizeof(counter));
	if (size % sizeof(*handles) || size > sizeof(handles) ||
	    request_get(request, FIELD_TAG) >= BIT(24) ||
	    (request_has(request, FIELD_COUNTERS) &&
	     !is_devx_object(flow->file, counter, COMMAND_ALLOC_FLOW_COUNTER)))
		return -EINVAL;
	for (size_t i = 0; i < size / sizeof(*handles); i++) {
		const struct uobject *action =
			uobject_hold(flow, uobject_at(flow->file, handles[i]));

		if (!action || action->type != OBJECT_FLOW_ACTION ||
		    ((const struct table_object *)action)->table != table)
			return -EINVAL;
	}
	return 0;
}

int fake_mlx5_create_matched_flow(struct uverbs_file *file, struct uverbs_request *request)
{
	struct uobject *flow = UOBJECT_NEW(file, OBJECT_FLOW, struct uobject);
	struct table_object *matcher;
	int error = uobject_find(file, request, FIELD_MATCHER, OBJECT_MATCHER, &matcher);

	if (error || !configured(SETTING_PRIVILEGED))
		return error ?: -EPERM;
	uobject_hold(flow, matcher);
	error = take_destination(flow, request, matcher->table);
	return uobject_commit(flow, request, error ?: take_actions(flow, request, matcher->table));
}
