/* mlx5's DEVX objects, and firmware commands on the objects of verbs. */
#include "fuzz/ops/direct/mlx5_devx.h"

#include "fuzz/ops/queue_state.h"
#include "seam/state/pool.h"

KIND(DEVX_OBJ, .noun = "DEVX object", .prefix = "obj", .c_type = "struct mlx5dv_devx_obj *",
     .in_context = true);

#define FIRST_RELEASE RELEASE(4, 19)
#define QUERY_HCA_CAP 0x100
#define QUERY_CQ 0x402
#define MODIFY_CQ 0x403
#define CREATE_IN_C "mlx5dv_devx_obj_create($ctx, MAILBOXES($.command))"

/* A reproducer gets the same line, with the field's name from the device's manual. */
#define PUT_AS(command, name, offset, width, value, text)                                         \
	do {                                                                                      \
		devx_set(command, offset, width, value);                                          \
		SAY("devx_set(&$.command, %#x, %u, %s); /* %s */", (unsigned int)(offset), width, \
		    text, name);                                                                  \
	} while (0)
#define PUT(command, name, offset, width, value) \
	PUT_AS(command, name, offset, width, value, c_number(value))

static void start_command(struct step *step, struct devx_command *command, uint16_t opcode)
{
	*command = (struct devx_command){};
	SAY("struct devx_command $.command = { 0 };");
	PUT(command, "opcode", 0, 16, opcode);
	expect_devx(step, FIRST_RELEASE);
}

static void create(struct step *step, struct devx_command *command)
{
	struct devx_state *state = POOL_NEW(struct devx_state);

	intend(VERB_CREATE_DEVX);
	BIND("id", "devx_id(&$.command)");
	if (!made_in_kernel(
		    step,
		    CALL(step, mlx5dv_devx_obj_create(pointer(step, "ctx"), MAILBOXES(*command))),
		    OBJECT_DEVX))
		return;
	*state = (struct devx_state){ command->in[0] << 8 | command->in[1], devx_id(command) };
	step->result->resource->state = state;
}

static void create_plain(struct step *step)
{
	static const uint16_t opcodes[] = { ALLOC_FLOW_COUNTER, CREATE_FLOW_TABLE,
					    ALLOC_TRANSPORT_DOMAIN };
	uint16_t opcode = opcodes[number(step, "type") % ARRAY_SIZE(opcodes)];
	struct devx_command command;

	start_command(step, &command, opcode);
	if (opcode == CREATE_FLOW_TABLE)
		PUT(&command, "level", 0xc8, 8, 100);
	create(step, &command);
}

OP(mlx5dv_devx_obj_create, .number = 220, .summary = "create a DEVX object that needs no other",
   DEVX_OP, .makes = KIND_DEVX_OBJ, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0),
		  CHOICE("type", 2,
			 CONSTANTS({ "FLOW_COUNTER", 0 }, { "FLOW_TABLE", 1 },
				   { "TRANSPORT_DOMAIN", 2 }),
			 0) },
   .source = CREATE_IN_C, .run = create_plain);

/* Returns its id. The length of one over a dma-buf is not on the books. */
static uint32_t expect_umem(struct step *step, uint64_t length)
{
	const struct object *umem = object(step, "umem");
	const struct kernel_object *kernel = umem->resource->kernel;

	invalid_if(step, kernel->pin_count && length > kernel->pins[0].length,
		   "the UMEM is too short");
	unsure_if(step, !kernel->pin_count || !length);
	return ((struct mlx5dv_devx_umem *)umem->pointer)->umem_id;
}

static void create_mkey(struct step *step)
{
	uint32_t umem_id = expect_umem(step, number(step, "length"));
	struct devx_command command;

	start_command(step, &command, CREATE_MKEY);
	PUT(&command, "lr", 0x95, 1, 1);
	PUT(&command, "access_mode: MTT", 0x96, 2, 1);
	PUT(&command, "qpn", 0xa0, 24, 0xffffff);
	PUT_AS(&command, "pd", 0xe8, 24, CALL_UNFAULTED(pd_number(pointer(step, "pd"))),
	       "pd_number($pd)");
	PUT(&command, "len", 0x140, 64, number(step, "length"));
	PUT_AS(&command, "mkey_umem_id", 0x320, 32, umem_id, "$umem->umem_id");
	create(step, &command);
}

OP(devx_create_mkey, .number = 221, .summary = "create a DEVX key over the start of a UMEM",
   DEVX_OP, .makes = KIND_DEVX_OBJ, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), OBJECT("pd", PD, USE_KERNEL_HOLDS),
		  OBJECT("umem", UMEM, USE_KERNEL_HOLDS), NUMBER("length", 32, 4096) },
   .source = CREATE_IN_C, .run = create_mkey);

static void create_cq(struct step *step)
{
	const struct mlx5dv_devx_uar *uar = pointer(step, "uar");
	uint64_t ring = sizeof(struct mlx5_cqe64) << number(step, "log_size");
	uint32_t umem_id = expect_umem(step, ring + sizeof(uint64_t));
	struct devx_command command;

	start_command(step, &command, CREATE_CQ);
	PUT_AS(&command, "dbr_umem_id", 0xa0, 32, umem_id, "$umem->umem_id");
	PUT(&command, "log_cq_size", 0xe3, 5, number(step, "log_size"));
	PUT_AS(&command, "uar_page", 0xe8, 24, uar->page_id, "$uar->page_id");
	PUT_AS(&command, "c_eqn", 0x120, 32, CALL_UNFAULTED(eq_number(pointer(step, "ctx"), 0)),
	       "eq_number($ctx, 0)");
	PUT(&command, "dbr_addr", 0x240, 64, ring);
	PUT_AS(&command, "cq_umem_id", 0x2c0, 32, umem_id, "$umem->umem_id");
	create(step, &command);
}

OP(devx_create_cq, .number = 222,
   .summary = "create a DEVX CQ, whose ring and doorbell record lie in a UMEM", DEVX_OP,
   .makes = KIND_DEVX_OBJ, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), OBJECT("umem", UMEM, USE_KERNEL_HOLDS),
		  OBJECT("uar", UAR, USE_NEEDS), NUMBER("log_size", 4, 4) },
   .source = CREATE_IN_C, .run = create_cq);

/* An object with no such command gets a CQ's. */
void devx_command_for(struct step *step, struct devx_command *command, bool modifies)
{
	static const struct commands {
		uint16_t create, query, modify, id_offset;
	} table[] = {
		{ CREATE_CQ, QUERY_CQ, MODIFY_CQ, 0x48 },
		{ CREATE_MKEY, 0x201, 0, 0x48 },
		{ ALLOC_FLOW_COUNTER, 0x93b, 0, 0xe8 },
		{ CREATE_FLOW_TABLE, 0x932, 0x93c, 0xa8 },
	};
	const struct object *obj = object(step, "obj");
	const struct commands *row = table;

	for (size_t i = 0; i < ARRAY_SIZE(table); i++)
		if (table[i].create == devx_state_of(obj)->opcode && (!modifies || table[i].modify))
			row = &table[i];
	start_command(step, command, modifies ? row->modify : row->query);
	PUT_AS(command, "id", row->id_offset, 24, devx_state_of(obj)->id, "${obj.id}");
	invalid_if(step, row->create != devx_state_of(obj)->opcode,
		   "the command is for another type of object");
	intend_handle(FIELD_HANDLE, obj);
}

static void query(struct step *step)
{
	struct devx_command command;

	devx_command_for(step, &command, false);
	intend(VERB_QUERY_DEVX);
	returned(step, CALL(step, mlx5dv_devx_obj_query(pointer(step, "obj"), MAILBOXES(command))));
}

OP(mlx5dv_devx_obj_query, .number = 223, .summary = "query a DEVX object", DEVX_OP,
   .convention = RETURNS_ERRNO, .arguments = { OBJECT("obj", DEVX_OBJ, 0) },
   .source = "mlx5dv_devx_obj_query($obj, MAILBOXES($.command))", .run = query);

static void modify(struct step *step)
{
	struct devx_command command;

	devx_command_for(step, &command, true);
	intend(VERB_MODIFY_DEVX);
	returned(step,
		 CALL(step, mlx5dv_devx_obj_modify(pointer(step, "obj"), MAILBOXES(command))));
}

OP(mlx5dv_devx_obj_modify, .number = 224, .summary = "modify a DEVX object, selecting no field",
   DEVX_OP, .convention = RETURNS_ERRNO, .arguments = { OBJECT("obj", DEVX_OBJ, 0) },
   .source = "mlx5dv_devx_obj_modify($obj, MAILBOXES($.command))", .run = modify);

static void destroy(struct step *step)
{
	returned(step, CALL(step, mlx5dv_devx_obj_destroy(pointer(step, "obj"))));
}

OP(mlx5dv_devx_obj_destroy, .number = 225, .summary = "destroy a DEVX object", DEVX_OP,
   .convention = RETURNS_ERRNO, .arguments = { OBJECT("obj", DEVX_OBJ, USE_ENDS) },
   .source = "mlx5dv_devx_obj_destroy($obj)", .run = destroy);

static void import(struct step *step)
{
	struct mlx5dv_export_sizes sizes = {};
	char *data;

	mlx5dv_get_export_sizes(&sizes);
	data = pool_allocate(sizes.devx_obj_attrs_size + 1);
	verify(!CALL_UNFAULTED(mlx5dv_devx_obj_export(pointer(step, "obj"), data)) &&
		       !data[sizes.devx_obj_attrs_size],
	       "export");
	BIND("id", "${obj.id}");
	made(step, CALL(step, mlx5dv_devx_obj_import(pointer(step, "ctx"), data)));
}

OP(mlx5dv_devx_obj_import, .number = 226,
   .summary = "export a DEVX object with mlx5dv_devx_obj_export(), and import the result", DEVX_OP,
   .makes = KIND_DEVX_OBJ, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), OBJECT("obj", DEVX_OBJ, USE_TWIN) },
   .source = IMPORT_IN_C("mlx5dv_devx_obj", "obj"), .run = IF_HAVE(mlx5dv_devx_obj_import, import));

static void unimport(struct step *step)
{
	CALL_VOID(step, mlx5dv_devx_obj_unimport(pointer(step, "obj")));
}

OP(mlx5dv_devx_obj_unimport, .number = 227, .summary = "drop one twin of a DEVX object", DEVX_OP,
   .arguments = { OBJECT("obj", DEVX_OBJ, USE_UNIMPORTS) },
   .source = "mlx5dv_devx_obj_unimport($obj)", .run = IF_HAVE(mlx5dv_devx_obj_import, unimport));

static void general_command(struct step *step)
{
	struct devx_command command;

	start_command(step, &command, QUERY_HCA_CAP);
	PUT(&command, "op_mod", 0x30, 16, number(step, "page") << 1 | 1);
	unsure_if(step, seam.backend->is_real);
	intend(VERB_FIRMWARE_COMMAND);
	returned(step,
		 CALL(step, mlx5dv_devx_general_cmd(pointer(step, "ctx"), MAILBOXES(command))));
}

OP(mlx5dv_devx_general_cmd, .number = 228, .summary = "ask the firmware for a page of capabilities",
   DEVX_OP, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), NUMBER("page", 6, 0) },
   .source = "mlx5dv_devx_general_cmd($ctx, MAILBOXES($.command))", .run = general_command);

static void query_eqn(struct step *step)
{
	struct ibv_context *context = pointer(step, "ctx");
	uint32_t vector = number(step, "vector"), eqn;

	expect_devx(step, FIRST_RELEASE);
	invalid_if(step, vector >= (uint32_t)context->num_comp_vectors, "there is no such vector");
	intend(VERB_QUERY_EQN);
	intend_field(FIELD_VECTOR, vector);
	returned(step, CALL(step, mlx5dv_devx_query_eqn(context, vector, &eqn)));
}

OP(mlx5dv_devx_query_eqn, .number = 229, .summary = "ask for the EQ of a completion vector",
   DEVX_OP, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), NUMBER("vector", 31, 0) },
   .source = "mlx5dv_devx_query_eqn($ctx, $vector, &(uint32_t){ 0 })", .run = query_eqn);

bool take_over_cq(struct step *step, const struct object *cq)
{
	struct cq_state *state = cq_state_of(cq);

	if (skip_if(step, state->tracked || state->users, "the CQ has had work of another kind"))
		return false;
	state->foreign = state->stale = true;
	return true;
}

/* The call is mlx5dv_devx_NAME_query() or mlx5dv_devx_NAME_modify(), on the call's @argument. */
#define COMMAND_ON(step, name, argument, query, modify, id, id_in_c)                               \
	do {                                                                                       \
		bool modifies_ = number(step, "modify");                                           \
		struct devx_command command_;                                                      \
		start_command(step, &command_, modifies_ ? (modify) : (query));                    \
		PUT_AS(&command_, "id", 0x48, 24, id, id_in_c);                                    \
		SAY_CALL("mlx5dv_devx_" #name "_%s($" argument ", MAILBOXES($.command))",          \
			 modifies_ ? "modify" : "query");                                          \
		intend(modifies_ ? VERB_MODIFY_DEVX : VERB_QUERY_DEVX);                            \
		intend_handle(FIELD_HANDLE, object(step, argument));                               \
		returned(step, CALL(step, (modifies_ ? mlx5dv_devx_##name##_modify :               \
						       mlx5dv_devx_##name##_query)(                \
						  pointer(step, argument), MAILBOXES(command_)))); \
	} while (0)

static void command_on_queue(struct step *step)
{
	const struct ibv_rwq_ind_table *table = pointer(step, "table");
	const struct ibv_qp *qp = pointer(step, "qp");
	const struct ibv_wq *wq = pointer(step, "wq");

	if (skip_if(step, number(step, "modify") && seam.backend->is_real,
		    "on a real device, a change behind the driver's back may do anything"))
		return;
	if (qp) {
		unsure_if(step, qp->qp_type > IBV_QPT_UD || number(step, "modify"));
		COMMAND_ON(step, qp, "qp", 0x50b, 0x505, qp->qp_num, "$qp->qp_num");
	} else if (given(step, "srq")) {
		unsure_if(step, srq_state_of(object(step, "srq"))->type != IBV_SRQT_BASIC);
		COMMAND_ON(step, srq, "srq", 0x90f, 0x90d,
			   CALL_UNFAULTED(rmp_number(pointer(step, "srq"))), "rmp_number($srq)");
	} else if (wq) {
		COMMAND_ON(step, wq, "wq", 0x90b, 0x909, wq->wq_num, "$wq->wq_num");
	} else if (table) {
		COMMAND_ON(step, ind_tbl, "table", 0x919, 0x917, table->ind_tbl_num,
			   "$table->ind_tbl_num");
	} else if (take_over_cq(step, object(step, "cq"))) {
		COMMAND_ON(step, cq, "cq", QUERY_CQ, MODIFY_CQ,
			   CALL_UNFAULTED(cq_number(pointer(step, "cq"))), "cq_number($cq)");
	}
}

OP(devx_queue_command, .number = 230,
   .summary = "query, or modify in no field, the first that is given of qp, srq, wq, table and cq",
   DIRECT_QUEUE_OP, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("cq", CQ, 0), OBJECT("qp", QP, USE_OPTIONAL),
		  OBJECT("srq", SRQ, USE_OPTIONAL), OBJECT("wq", WQ, USE_OPTIONAL),
		  OBJECT("table", RWQ_TABLE, USE_OPTIONAL), NUMBER("modify", 1, 0) },
   .source = "mlx5dv_devx_cq_query($cq, MAILBOXES($.command))", .run = command_on_queue);
