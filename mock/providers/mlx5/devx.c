/*
 * mlx5: DEVX objects, and firmware commands on the objects of verbs. It is the firmware that knows
 * what an object uses, and refuses to destroy that first.
 */
#include "mock/providers/mlx5/devx.h"

#define FIRST_ID 0x800000 /* above the numbers of QPs, and the indices of keys */
#define CQE_BYTES 64ULL
#define OPTION_LAG_PORT BIT(15)

/* The commands that query and change each object. */
static const struct object_commands {
	enum object_type type;
	uint16_t create, query, modify;
	uint16_t id_offset;
} object_commands[] = {
	{ OBJECT_DEVX, COMMAND_CREATE_MKEY, COMMAND_QUERY_MKEY, 0, 0x48 },
	{ OBJECT_DEVX, COMMAND_CREATE_CQ, COMMAND_QUERY_CQ, COMMAND_MODIFY_CQ, 0x48 },
	{ OBJECT_DEVX, COMMAND_ALLOC_FLOW_COUNTER, COMMAND_QUERY_FLOW_COUNTER, 0, 0xe8 },
	{ OBJECT_DEVX, COMMAND_CREATE_FLOW_TABLE, COMMAND_QUERY_FLOW_TABLE,
	  COMMAND_MODIFY_FLOW_TABLE, 0xa8 },
	{ OBJECT_DEVX, COMMAND_CREATE_GENERAL_OBJECT, COMMAND_QUERY_GENERAL_OBJECT,
	  COMMAND_MODIFY_GENERAL_OBJECT, 0x48 },
	{ OBJECT_CQ, 0, COMMAND_QUERY_CQ, COMMAND_MODIFY_CQ, 0x48 },
	{ OBJECT_SRQ, 0, COMMAND_QUERY_RMP, COMMAND_MODIFY_RMP, 0x48 },
	{ OBJECT_WQ, 0, COMMAND_QUERY_RQ, COMMAND_MODIFY_RQ, 0x48 },
	{ OBJECT_RWQ_TABLE, 0, COMMAND_QUERY_RQT, COMMAND_MODIFY_RQT, 0x48 },
};

static bool hold_umem(struct uobject *object, uint32_t id, uint64_t offset, uint64_t length)
{
	const struct uobject *umem =
		uobject_hold(object, mlx5_find_by_id(object->file, OBJECT_UMEM, id));

	return umem && range_fits(offset, length, umem->pins[0]->length);
}

/* Its ring and its doorbell record each lie in a UMEM. */
static bool take_cq(struct uobject *cq, const uint8_t *in)
{
	uint64_t ring = CQE_BYTES << get_bits(in, 0x88, 3) << get_bits(in, 0xe3, 5);

	return hold_umem(cq, get_bits(in, 0x2c0, 32), get_bits(in, 0x280, 64), ring) &&
	       hold_umem(cq, get_bits(in, 0xa0, 32), get_bits(in, 0x240, 64), sizeof(uint64_t)) &&
	       (!mlx5_file(cq->file)->dynamic_uars ||
		mlx5_owns_uar(cq->file, get_bits(in, 0xe8, 24)));
}

static bool take_scheduling_element(struct uobject *element, const uint8_t *in)
{
	uint32_t parent = get_bits(in, 0x1c0, 32);

	return !parent || mlx5_find_by_id(element->file, OBJECT_DEVX, parent);
}

int fake_mlx5_create_object(struct uverbs_file *file, struct uverbs_request *request)
{
	struct mailbox in, out = {};
	int opcode = mlx5_take_command(file, request, &in), error;
	unsigned int general =
		opcode == COMMAND_CREATE_GENERAL_OBJECT ? get_bits(in.bytes, 0x30, 16) : 0;
	struct devx_object *made;
	struct uobject *object;
	bool is_valid = true;

	if (opcode < 0)
		return opcode;
	if (opcode == COMMAND_CREATE_MKEY)
		return mlx5_create_mkey(file, request, &in);
	made = UOBJECT_NEW(file, OBJECT_DEVX, struct devx_object);
	object = &made->holder.object;
	if (opcode == COMMAND_CREATE_CQ)
		is_valid = take_cq(object, in.bytes);
	else if (general == GENERAL_SCHEDULING_ELEMENT)
		is_valid = take_scheduling_element(object, in.bytes);
	else if (general == GENERAL_RESERVED_QPN)
		is_valid = get_bits(in.bytes, 0x63, 5) == LOG_RESERVED_QPNS;
	else if (opcode != COMMAND_ALLOC_TRANSPORT_DOMAIN && opcode != COMMAND_ALLOC_FLOW_COUNTER &&
		 opcode != COMMAND_CREATE_FLOW_TABLE)
		return unmodelled(-EINVAL, "a DEVX object of command %#x", opcode);
	made->opcode = opcode;
	made->id = FIRST_ID + (uobject_next_number(file->device, OBJECT_DEVX) << LOG_RESERVED_QPNS);
	error = uobject_commit(object, request,
			       is_valid ? 0 : mlx5_refuse_command(request, STATUS_BAD_RESOURCE));
	if (error)
		return error;
	put_bits(out.bytes, 0x48, 24, made->id);
	request_write(request, FIELD_OUT_BODY, &out, sizeof(out));
	return 0;
}

static bool has_id(const struct uobject *object, uint32_t id)
{
	switch (object->type) {
	case OBJECT_DEVX:
		return ((const struct devx_object *)object)->id == id;
	case OBJECT_CQ:
		return ((const struct cq *)object)->number == id;
	case OBJECT_SRQ:
		return ((const struct srq *)object)->number == id;
	case OBJECT_WQ:
		return ((const struct wq *)object)->number == id;
	default:
		return true;
	}
}

/* devx_is_valid_obj_id() */
static bool is_about(const struct uobject *object, const uint8_t *in, bool modifies)
{
	uint16_t opcode = get_bits(in, 0, 16);
	uint16_t create =
		object->type == OBJECT_DEVX ? ((const struct devx_object *)object)->opcode : 0;

	for (size_t i = 0; i < ARRAY_SIZE(object_commands); i++) {
		const struct object_commands *row = &object_commands[i];

		if (row->type == object->type && row->create == create)
			return opcode && opcode == (modifies ? row->modify : row->query) &&
			       has_id(object, get_bits(in, row->id_offset, 24));
	}
	return false;
}

static int set_lag_port(struct mlx5_queue_pair *state, struct uverbs_request *request,
			unsigned int port)
{
	if (port > 2)
		return mlx5_refuse_command(request, STATUS_BAD_PARAMETER);
	state->second_lag_port = port == 2;
	return 0;
}

/* To the firmware, a raw packet QP is an SQ with its TIS, and an RQ. */
static int raw_qp_command(struct qp *qp, struct uverbs_request *request, const uint8_t *in,
			  struct mailbox *out)
{
	struct mlx5_queue_pair *state = qp->driver_data;

	switch (get_bits(in, 0, 16)) {
	case COMMAND_QUERY_TIS:
		put_bits(out->bytes, 0x84, 4, 1 + state->second_lag_port);
		return 0;
	case COMMAND_MODIFY_TIS:
		return set_lag_port(state, request, get_bits(in, 0x104, 4));
	case COMMAND_MODIFY_SQ:
		return qp->state == QP_RTS ? 0 : mlx5_refuse_command(request, STATUS_BAD_QP_STATE);
	default:
		return -EINVAL;
	}
}

static int qp_command(struct qp *qp, struct uverbs_request *request, const uint8_t *in,
		      struct mailbox *out)
{
	struct mlx5_queue_pair *state = qp->driver_data;
	unsigned int opcode = get_bits(in, 0, 16);

	if (!state || state->is_dct)
		return -EINVAL;
	if (qp->type == IB_UVERBS_QPT_RAW_PACKET)
		return raw_qp_command(qp, request, in, out);
	if (get_bits(in, 0x48, 24) != qp->number)
		return -EINVAL;
	if (opcode == COMMAND_QUERY_QP) {
		/* get_tx_affinity() gives it a port on the way to INIT. */
		put_bits(out->bytes, 0xc4, 4,
			 qp->state == QP_RESET ? 0 : 1 + state->second_lag_port);
		return 0;
	}
	if (opcode != COMMAND_INIT2INIT_QP && opcode != COMMAND_RTS2RTS_QP)
		return unmodelled(-EINVAL, "mlx5 firmware command %#x on a QP", opcode);
	if (qp->state != (opcode == COMMAND_RTS2RTS_QP ? QP_RTS : QP_INIT))
		return mlx5_refuse_command(request, STATUS_BAD_QP_STATE);
	return get_bits(in, 0x80, 32) & OPTION_LAG_PORT ?
		       set_lag_port(state, request, get_bits(in, 0xc4, 4)) :
		       0;
}

int mlx5_object_command(struct uverbs_file *file, struct uverbs_request *request,
			struct mailbox *out)
{
	struct uobject *object = uobject_at(file, request_get(request, FIELD_HANDLE));
	struct mailbox in;
	int opcode = mlx5_take_command(file, request, &in);

	if (!object || opcode < 0)
		return object ? opcode : -ENOENT;
	if (object->type == OBJECT_QP)
		return qp_command((struct qp *)object, request, in.bytes, out);
	return is_about(object, in.bytes, request->command->verb == VERB_MODIFY_DEVX) ? 0 : -EINVAL;
}

int fake_mlx5_use_object(struct uverbs_file *file, struct uverbs_request *request)
{
	struct mailbox out = {};
	int error = mlx5_object_command(file, request, &out);

	if (!error)
		request_write(request, FIELD_OUT_BODY, &out, sizeof(out));
	return error;
}
