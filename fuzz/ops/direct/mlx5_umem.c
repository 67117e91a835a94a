/* mlx5 UMEMs: memory that is pinned for DEVX objects. */
#include "fuzz/ops/memory.h"
#include "seam/state/pool.h"

KIND(UMEM, .noun = "UMEM", .prefix = "umem", .c_type = "struct mlx5dv_devx_umem *",
     .in_context = true);

#define UMEM_ACCESS (IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_READ)
#define ALL_PAGE_SIZES (~(PAGE_BYTES - 1))

static const struct constant masks[] = { { "DMABUF", MLX5DV_UMEM_MASK_DMABUF }, {} };

static void expect_umem(struct step *step, const struct span *span)
{
	unsigned int access = number(step, "access");

	expect_access(step, access);
	unsure_if(step, access & ~UMEM_ACCESS || !setting(SETTING_DEVX) ||
				settings_release(seam.settings) < RELEASE(4, 19));
	intend(VERB_REG_UMEM);
	intend_field(FIELD_ADDRESS, (uintptr_t)span->address);
	intend_field(FIELD_LENGTH, span->length);
	intend_field(FIELD_ACCESS, access);
}

static void umem_reg(struct step *step)
{
	struct span span = span_of(step, object(step, "mem"));

	if (!expect_pinning(step, &span, number(step, "access")))
		return;
	expect_umem(step, &span);
	intend_no_field(FIELD_FD);
	made_in_kernel(step,
		       CALL(step, mlx5dv_devx_umem_reg(pointer(step, "ctx"), span.address,
						       span.length, number(step, "access"))),
		       OBJECT_UMEM);
}

OP(mlx5dv_devx_umem_reg, .number = 57, .summary = "register memory as a UMEM",
   .areas = AREA_UMEM | AREA_IMPORT, .only = &provider_mlx5, .makes = KIND_UMEM,
   .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), OBJECT("mem", MEMORY, USE_NULLABLE | USE_BACKS),
		  LENGTH, ACCESS(IBV_ACCESS_LOCAL_WRITE), OFFSET },
   .source = "mlx5dv_devx_umem_reg($ctx, $address, $length, $access{IBV_ACCESS_})",
   .run = umem_reg);

static void umem_reg_ex(struct step *step)
{
	uint64_t mask =
		(given(step, "fd") ? MLX5DV_UMEM_MASK_DMABUF : 0) ^ number(step, "flip_mask");
	bool of_dmabuf = mask & MLX5DV_UMEM_MASK_DMABUF;
	struct span span = span_of(step, object(step, of_dmabuf ? "fd" : "mem"));
	struct mlx5dv_devx_umem_in in[1];

	FILL(mlx5dv_devx_umem_in, in);
	SET_AS(in, addr, span.address, "$address");
	SET(in, size, span.length);
	SET_AS(in, access, number(step, "access"), "$access{IBV_ACCESS_}");
	SET(in, pgsz_bitmap, number(step, "page_sizes"));
	SET_FLAGS(in, comp_mask, mask, masks, "MLX5DV_UMEM_MASK_");

	step->facts &= ~FACT(DMABUF);
	if (of_dmabuf) {
		SET_AS(in, dmabuf_fd, span_fd(&span), "$fd");
		expect_dmabuf(step, &span);
		intend_field(FIELD_FD, in->dmabuf_fd);
	} else if (expect_pinning(step, &span, in->access)) {
		intend_no_field(FIELD_FD);
	} else {
		return;
	}
	expect_umem(step, &span);
	intend_field(FIELD_PAGE_SIZES, in->pgsz_bitmap);
	invalid_if(step, mask & ~MLX5DV_UMEM_MASK_DMABUF, "a mask bit is unknown");
	unsure_if(step, !(in->pgsz_bitmap & PAGE_BYTES));
	if (!made_in_kernel(step, CALL(step, mlx5dv_devx_umem_reg_ex(pointer(step, "ctx"), in)),
			    OBJECT_UMEM))
		return;
	step->result->facts |= step->facts & FACT(DMABUF);
	if (!of_dmabuf && span.of)
		model_link(step->result, span.of, USE_BACKS);
}

OP(mlx5dv_devx_umem_reg_ex, .number = 58,
   .summary = "register memory or a dma-buf as a UMEM; giving fd sets its mask bit",
   .areas = AREA_DMABUF | AREA_UMEM, .only = &provider_mlx5, .makes = KIND_UMEM,
   .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), OBJECT("mem", MEMORY, USE_OPTIONAL | USE_REWIRES),
		  LENGTH, ACCESS(IBV_ACCESS_LOCAL_WRITE), OFFSET,
		  OBJECT("fd", DMABUF, USE_OPTIONAL), NUMBER("page_sizes", 64, ALL_PAGE_SIZES),
		  FLAGS("flip_mask", 64, masks, 0) },
   .source = "mlx5dv_devx_umem_reg_ex($ctx, &$.in)", .run = umem_reg_ex);

static void umem_dereg(struct step *step)
{
	returned(step, CALL(step, mlx5dv_devx_umem_dereg(pointer(step, "umem"))));
}

OP(mlx5dv_devx_umem_dereg, .number = 59, .summary = "deregister a UMEM",
   .areas = AREA_DMABUF | AREA_UMEM | AREA_IMPORT, .only = &provider_mlx5,
   .convention = RETURNS_ERRNO, .arguments = { OBJECT("umem", UMEM, USE_ENDS) },
   .source = "mlx5dv_devx_umem_dereg($umem)", .run = umem_dereg);

static void umem_import(struct step *step)
{
	struct mlx5dv_devx_umem *original = pointer(step, "umem"), *umem;
	struct mlx5dv_export_sizes sizes = {};
	char *data;

	mlx5dv_get_export_sizes(&sizes);
	data = pool_allocate(sizes.devx_umem_attrs_size + 1);
	verify(!CALL_UNFAULTED(mlx5dv_devx_umem_export(original, data)) &&
		       !data[sizes.devx_umem_attrs_size],
	       "export");
	umem = CALL(step, mlx5dv_devx_umem_import(pointer(step, "ctx"), data));
	if (made(step, umem))
		verify(umem->umem_id == original->umem_id, "umem_id");
}

OP(mlx5dv_devx_umem_import, .number = 60,
   .summary = "export a UMEM with mlx5dv_devx_umem_export(), and import the result",
   .areas = AREA_UMEM | AREA_IMPORT, .only = &provider_mlx5, .makes = KIND_UMEM,
   .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0), OBJECT("umem", UMEM, USE_TWIN) },
   .source = "NEED(!mlx5dv_devx_umem_export($umem, host_buffer));\n"
	     ">mlx5dv_devx_umem_import($ctx, host_buffer)",
   .run = IF_HAVE(mlx5dv_devx_umem_import, umem_import));

static void umem_unimport(struct step *step)
{
	CALL_VOID(step, mlx5dv_devx_umem_unimport(pointer(step, "umem")));
	if ((step->facts & (FACT(ORPHANED) | FACT(FORK_TRACKING) | FACT(IMPORTED))) !=
	    (FACT(ORPHANED) | FACT(FORK_TRACKING)))
		return;
	note(FINDING_PAGES_STAY_PROTECTED,
	     "no request tells the library whether a twin has deregistered the UMEM");
	pages_excuse_fork();
}

OP(mlx5dv_devx_umem_unimport, .number = 61, .summary = "drop one twin of a UMEM",
   .areas = AREA_UMEM | AREA_IMPORT, .only = &provider_mlx5,
   .arguments = { OBJECT("umem", UMEM, USE_UNIMPORTS) },
   .source = "mlx5dv_devx_umem_unimport($umem)",
   .run = IF_HAVE(mlx5dv_devx_umem_import, umem_unimport));
