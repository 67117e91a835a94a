/* mlx5's own queries. */
#include "fuzz/ops/direct/mlx5_devx.h"
#include "fuzz/ops/queue_state.h"

enum subject {
	SUBJECT_DEVICE,
	SUBJECT_PORT,
	SUBJECT_CLOCK,
	SUBJECT_DATA_DIRECT,
};

static void query_device(struct step *step, struct ibv_context *context)
{
	struct mlx5dv_context attr = { .comp_mask = UINT64_MAX };

	SAY_CALL("mlx5dv_query_device($ctx, &(struct mlx5dv_context){ .comp_mask = UINT64_MAX })");
	returned(step, CALL(step, mlx5dv_query_device(context, &attr)));
}

static void query_port(struct step *step, struct ibv_context *context)
{
	struct mlx5dv_port attr;

	SAY_CALL("mlx5dv_query_port($ctx, $port, &(struct mlx5dv_port){ 0 })");
	expect_release(step, RELEASE(5, 13));
	unsure_if(step, number(step, "port") != 1);
	intend(VERB_QUERY_VPORT);
	intend_field(FIELD_PORT, number(step, "port"));
	returned(step, CALL(step, mlx5dv_query_port(context, number(step, "port"), &attr)));
}

static void query_clock(struct step *step, struct ibv_context *context)
{
	struct mlx5dv_clock_info info;

	SAY_CALL("mlx5dv_get_clock_info($ctx, &(struct mlx5dv_clock_info){ 0 })");
	expect_release(step, RELEASE(4, 16));
	returned(step, CALL(step, mlx5dv_get_clock_info(context, &info)));
}

static void query_data_direct(struct step *step, struct ibv_context *context)
{
	char path[256];

	if (skip_if_short(step, SHORT_OF_CALL, !HAVE_mlx5dv_get_data_direct_sysfs_path,
			  "the library that was built lacks this call"))
		return;
	SAY_CALL("mlx5dv_get_data_direct_sysfs_path($ctx, host_buffer, 256)");
	unsure_if(step, !setting(SETTING_DATA_DIRECT));
	intend(VERB_QUERY_DIRECT_PATH);
	returned(step, CALL(step, mlx5dv_get_data_direct_sysfs_path(context, path, sizeof(path))));
}

static void query(struct step *step)
{
	static void (*const queries[])(struct step *, struct ibv_context *) = {
		[SUBJECT_DEVICE] = query_device,
		[SUBJECT_PORT] = query_port,
		[SUBJECT_CLOCK] = query_clock,
		[SUBJECT_DATA_DIRECT] = query_data_direct,
	};

	queries[number(step, "what")](step, pointer(step, "ctx"));
}

OP(mlx5dv_query, .number = 276,
   .summary = "query the device, a port, the clock or the path of the data direct function",
   DEVX_OP, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0),
		  CHOICE("what", 2,
			 CONSTANTS({ "DEVICE", SUBJECT_DEVICE }, { "PORT", SUBJECT_PORT },
				   { "CLOCK", SUBJECT_CLOCK },
				   { "DATA_DIRECT", SUBJECT_DATA_DIRECT }),
			 SUBJECT_DEVICE),
		  NUMBER("port", 2, 1) },
   .source = "mlx5dv_query_device($ctx, &(struct mlx5dv_context){ 0 })", .run = query);

/* Asks for the call's @argument, if it is given, to be described in @description. */
#define DESCRIBE(argument, member, type, description)                                         \
	do {                                                                                  \
		if (!given(step, argument))                                                   \
			break;                                                                \
		SAY("$.obj." #member ".in = $" argument ";\n$.obj." #member                   \
		    ".out = &(struct mlx5dv_" #member "){ 0 };\n$.types |= MLX5DV_OBJ_" #type \
		    ";");                                                                     \
		obj.member.in = pointer(step, argument);                                      \
		obj.member.out = (description);                                               \
		types |= MLX5DV_OBJ_##type;                                                   \
	} while (0)

static void init_obj(struct step *step)
{
	struct mlx5dv_qp qp = { .comp_mask = UINT64_MAX };
	struct mlx5dv_srq srq = { .comp_mask = UINT64_MAX };
	struct mlx5dv_dm dm = { .comp_mask = UINT64_MAX };
	struct mlx5dv_cq cq;
	struct mlx5dv_rwq wq;
	struct mlx5dv_ah ah;
	struct mlx5dv_pd pd;
	struct mlx5dv_obj obj;
	uint64_t types = 0;

	if (given(step, "qp") && !state_of(object(step, "qp"))->sends.max_wr)
		step->facts |= FACT(EMPTY);
	if (step_skip_known(step) || (given(step, "cq") && !take_over_cq(step, object(step, "cq"))))
		return;
	DIRTY(obj);
	SAY("struct mlx5dv_obj $.obj;\nuint64_t $.types = 0;\nDIRTY($.obj);");
	DESCRIBE("pd", pd, PD, &pd);
	DESCRIBE("qp", qp, QP, &qp);
	DESCRIBE("cq", cq, CQ, &cq);
	DESCRIBE("srq", srq, SRQ, &srq);
	DESCRIBE("wq", rwq, RWQ, &wq);
	DESCRIBE("dm", dm, DM, &dm);
	DESCRIBE("ah", ah, AH, &ah);
	if (!returned(step, CALL(step, mlx5dv_init_obj(&obj, types))))
		return;
	verify(!(types & MLX5DV_OBJ_CQ) || cq.cqe_cnt > (uint32_t)obj.cq.in->cqe, "cqe_cnt");
	verify(!(types & MLX5DV_OBJ_DM) || dm.length == object(step, "dm")->resource->length,
	       "length of the device memory");
}

OP(mlx5dv_init_obj, .number = 277,
   .summary = "ask for the device's own view of each object that is given", DIRECT_QUEUE_OP,
   .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("pd", PD, 0), OBJECT("qp", QP, USE_OPTIONAL),
		  OBJECT("cq", CQ, USE_OPTIONAL), OBJECT("srq", SRQ, USE_OPTIONAL),
		  OBJECT("wq", WQ, USE_OPTIONAL), OBJECT("dm", DM, USE_OPTIONAL),
		  OBJECT("ah", AH, USE_OPTIONAL) },
   .source = "mlx5dv_init_obj(&$.obj, $.types)", .run = init_obj);
