/* mlx5's UARs, VARs and packet pacing entries, and its own calls for device memory. */
#include "fuzz/executor/store.h"
#include "fuzz/ops/direct/mlx5_devx.h"
#include "seam/libc/libc.h"
#include "seam/state/pool.h"

KIND(UAR, .noun = "UAR", .prefix = "uar", .c_type = "struct mlx5dv_devx_uar *", .in_context = true);
KIND(VAR, .noun = "VAR", .prefix = "var", .c_type = "struct mlx5dv_var *", .in_context = true);
KIND(PACING, .noun = "packet pacing entry", .prefix = "pp", .c_type = "struct mlx5dv_pp *",
     .in_context = true);

/* An installed library may be older than this flag. */
#ifndef MLX5DV_UAR_ALLOC_TYPE_NC_DEDICATED
#define MLX5DV_UAR_ALLOC_TYPE_NC_DEDICATED (1U << 31)
#endif

#define UAR_FLAGS (MLX5DV_UAR_ALLOC_TYPE_NC | MLX5DV_UAR_ALLOC_TYPE_NC_DEDICATED)
#define PACING_CONTEXT_BYTES 48

static bool shares_register(const struct object *made)
{
	for (int index = 0; index < made->call; index++) {
		const struct object *other = model_object(index);

		if (other && other->alive && other->kind == KIND_UAR &&
		    ((struct mlx5dv_devx_uar *)other->pointer)->reg_addr ==
			    ((struct mlx5dv_devx_uar *)made->pointer)->reg_addr)
			return true;
	}
	return false;
}

/* The kernel's object is the library's own, which cuts it into several. */
static void alloc_uar(struct step *step)
{
	uint32_t flags = number(step, "flags");
	struct mlx5dv_devx_uar *uar;

	invalid_if(step, flags & ~UAR_FLAGS, "a flag is unknown");
	unsure_if(step, !flags && !setting(SETTING_BLUEFLAME));
	expect_release(step, RELEASE(5, 7));
	uar = CALL(step, mlx5dv_devx_alloc_uar(pointer(step, "ctx"), flags));
	if (!made(step, uar))
		return;
	verify((uintptr_t)uar->reg_addr - (uintptr_t)uar->base_addr < PAGE_BYTES, "uar->reg_addr");
	verify(flags & MLX5DV_UAR_ALLOC_TYPE_NC || step->overlapped ||
		       !shares_register(step->result),
	       "register of a dedicated UAR");
}

OP(mlx5dv_devx_alloc_uar, .number = 231, .summary = "allocate a doorbell register", DEVX_OP,
   .makes = KIND_UAR, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0),
		  FLAGS("flags", 32,
			CONSTANTS({ "NC", MLX5DV_UAR_ALLOC_TYPE_NC },
				  { "NC_DEDICATED", MLX5DV_UAR_ALLOC_TYPE_NC_DEDICATED }),
			0) },
   .source = "mlx5dv_devx_alloc_uar($ctx, $flags{MLX5DV_UAR_ALLOC_TYPE_})", .run = alloc_uar);

static void free_uar(struct step *step)
{
	CALL_VOID(step, mlx5dv_devx_free_uar(pointer(step, "uar")));
}

OP(mlx5dv_devx_free_uar, .number = 232, .summary = "free a doorbell register", DEVX_OP,
   .arguments = { OBJECT("uar", UAR, USE_ENDS) }, .source = "mlx5dv_devx_free_uar($uar)",
   .run = free_uar);

static void export_uar(struct step *step)
{
	intend(VERB_EXPORT_DMABUF);
	if (!made_descriptor(step,
			     CALL(step, mlx5dv_devx_uar_export_dmabuf_fd(pointer(step, "uar")))))
		return;
	step->result->facts |= FACT(DEVICE_MEMORY) | FACT(DMABUF);
	step->result->resource->length = PAGE_BYTES;
	store_of(step->result->resource)->untracked = true;
}

OP(mlx5dv_devx_uar_export_dmabuf_fd, .number = 233,
   .summary = "export the page of a doorbell register as a dma-buf", DEVX_OP, .makes = KIND_DMABUF,
   .convention = RETURNS_FD, .arguments = { OBJECT("uar", UAR, 0) },
   .source = "mlx5dv_devx_uar_export_dmabuf_fd($uar)",
   .run = IF_HAVE(mlx5dv_devx_uar_export_dmabuf_fd, export_uar));

static void alloc_var(struct step *step)
{
	uint32_t flags = number(step, "flags");

	expect_devx(step, RELEASE(5, 6));
	unsure_if(step, flags);
	intend(VERB_ALLOC_VAR);
	intend_field(FIELD_FLAGS, flags);
	made_in_kernel(step, CALL(step, mlx5dv_alloc_var(pointer(step, "ctx"), flags)), OBJECT_VAR);
}

OP(mlx5dv_alloc_var, .number = 234,
   .summary = "allocate a VAR, the doorbell page of a virtio queue", DEVX_OP, .makes = KIND_VAR,
   .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), NUMBER("flags", 2, 0) },
   .source = "mlx5dv_alloc_var($ctx, $flags)", .run = alloc_var);

static void free_var(struct step *step)
{
	CALL_VOID(step, mlx5dv_free_var(pointer(step, "var")));
}

OP(mlx5dv_free_var, .number = 235, .summary = "free a VAR", DEVX_OP,
   .arguments = { OBJECT("var", VAR, USE_ENDS) }, .source = "mlx5dv_free_var($var)",
   .run = free_var);

static void import_var(struct step *step)
{
	struct mlx5dv_var *original = pointer(step, "var"), *var;
	struct mlx5dv_export_sizes sizes = {};
	char *data;

	mlx5dv_get_export_sizes(&sizes);
	data = pool_allocate(sizes.var_attrs_size + 1);
	verify(!CALL_UNFAULTED(mlx5dv_var_export(original, data)) && !data[sizes.var_attrs_size],
	       "export");
	var = CALL(step, mlx5dv_var_import(pointer(step, "ctx"), data));
	if (made(step, var))
		verify(var->page_id == original->page_id && var->length == original->length &&
			       var->mmap_off == original->mmap_off,
		       "page of the VAR");
}

OP(mlx5dv_var_import, .number = 236,
   .summary = "export a VAR with mlx5dv_var_export(), and import the result", DEVX_OP,
   .makes = KIND_VAR, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), OBJECT("var", VAR, USE_TWIN) },
   .source = IMPORT_IN_C("mlx5dv_var", "var"), .run = IF_HAVE(mlx5dv_var_import, import_var));

static void unimport_var(struct step *step)
{
	CALL_VOID(step, mlx5dv_var_unimport(pointer(step, "var")));
}

OP(mlx5dv_var_unimport, .number = 237, .summary = "drop one twin of a VAR", DEVX_OP,
   .arguments = { OBJECT("var", VAR, USE_UNIMPORTS) }, .source = "mlx5dv_var_unimport($var)",
   .run = IF_HAVE(mlx5dv_var_import, unimport_var));

/* The context starts with the rate, in kb/s. */
static void alloc_pacing(struct step *step)
{
	size_t size = number(step, "size");
	uint32_t flags = number(step, "flags");

	expect_devx(step, RELEASE(5, 7));
	invalid_if(step, !size || size > PACING_CONTEXT_BYTES, "the context is empty, or too long");
	invalid_if(step, flags & ~MLX5DV_PP_ALLOC_FLAGS_DEDICATED_INDEX, "a flag is unknown");
	intend(VERB_ALLOC_PACING);
	intend_field(FIELD_FLAGS, flags);
	made_in_kernel(step,
		       CALL(step, mlx5dv_pp_alloc(pointer(step, "ctx"), size, (uint8_t[64]){ 0, 1 },
						  flags)),
		       OBJECT_PACING);
}

OP(mlx5dv_pp_alloc, .number = 238, .summary = "allocate a packet pacing entry", DEVX_OP,
   .makes = KIND_PACING, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), NUMBER("size", 6, PACING_CONTEXT_BYTES),
		  FLAGS("flags", 32,
			CONSTANTS({ "DEDICATED_INDEX", MLX5DV_PP_ALLOC_FLAGS_DEDICATED_INDEX }),
			0) },
   .source = "mlx5dv_pp_alloc($ctx, $size, (uint8_t[64]){ 0, 1 }, $flags{MLX5DV_PP_ALLOC_FLAGS_})",
   .run = alloc_pacing);

static void free_pacing(struct step *step)
{
	CALL_VOID(step, mlx5dv_pp_free(pointer(step, "pp")));
}

OP(mlx5dv_pp_free, .number = 239, .summary = "free a packet pacing entry", DEVX_OP,
   .arguments = { OBJECT("pp", PACING, USE_ENDS) }, .source = "mlx5dv_pp_free($pp)",
   .run = free_pacing);

static void alloc_dm(struct step *step)
{
	struct ibv_alloc_dm_attr attr = { .length = number(step, "length") };
	struct mlx5dv_alloc_dm_attr dv = { number(step, "type"), number(step, "dv_mask") };
	struct ibv_dm *dm;

	if (skip_if(step, dv.type && seam.backend->is_real, "no op uses steering memory"))
		return;
	invalid_if(step, dv.comp_mask, "no mask bit is defined");
	invalid_if(step, !attr.length || attr.length > setting(SETTING_DEVICE_MEMORY),
		   "the length is 0, or more than the device has");
	unsure_if(step, dv.type);
	expect_release(step, RELEASE(4, 17));
	intend(VERB_ALLOC_DM);
	intend_field(FIELD_LENGTH, attr.length);
	dm = CALL(step, mlx5dv_alloc_dm(pointer(step, "ctx"), &attr, &dv));
	if (!made_in_kernel(step, dm, OBJECT_DM))
		return;
	step->result->resource->length = attr.length;
	step->result->facts |= FACT(DEVICE_MEMORY);
	verify_handle(step->result, dm->handle);
}

OP(mlx5dv_alloc_dm, .number = 257, .summary = "as ibv_alloc_dm, with mlx5's own types", DEVX_OP,
   .makes = KIND_DM, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), NUMBER("length", 64, 256),
		  CHOICE("type", 3,
			 CONSTANTS({ "MEMIC", MLX5DV_DM_TYPE_MEMIC },
				   { "STEERING_SW_ICM", MLX5DV_DM_TYPE_STEERING_SW_ICM }),
			 MLX5DV_DM_TYPE_MEMIC),
		  NUMBER("dv_mask", 1, 0) },
   .source = "mlx5dv_alloc_dm($ctx, &(struct ibv_alloc_dm_attr){ .length = $length },\n"
	     "\t&(struct mlx5dv_alloc_dm_attr){ $type{MLX5DV_DM_TYPE_}, $dv_mask })",
   .run = alloc_dm);

/* No call of the library's unmaps it, so that is left to the caller. */
static void map_dm_operation(struct step *step)
{
	const struct object *dm = object(step, "dm");
	uint8_t operation = number(step, "op");
	char *address;

	expect_release(step, RELEASE(5, 13));
	unsure_if(step, operation > 1);
	intend(VERB_MAP_DM_OP);
	intend_handle(FIELD_HANDLE, dm);
	intend_field(FIELD_TYPE, operation);
	address = CALL(step, mlx5dv_dm_map_op_addr(dm->pointer, operation));
	if (!address) {
		step->status = STATUS_FAILED;
		return;
	}
	returned(step, CALL_UNFAULTED(seam_munmap(address - (uintptr_t)address % PAGE_BYTES,
						  dm->resource->length)));
}

OP(mlx5dv_dm_map_op_addr, .number = 258,
   .summary = "map the pages of an atomic operation on device memory, and unmap them", DEVX_OP,
   .convention = RETURNS_NULL_AND_ERRNO, .arguments = { OBJECT("dm", DM, 0), NUMBER("op", 8, 0) },
   .source = "!mlx5dv_dm_map_op_addr($dm, $op)", .run = map_dm_operation);
