/* The direct verbs of mlx4. */
#include "fuzz/ops/context.h"

static void set_mlx4_attr(struct step *step)
{
	struct mlx4dv_ctx_allocators allocators = QUEUE_ALLOCATORS;

	if (may_set_allocators(step))
		allocators_set(
			step, CALL(step, mlx4dv_set_context_attr(pointer(step, "ctx"),
								 MLX4DV_SET_CTX_ATTR_BUF_ALLOCATORS,
								 &allocators)));
}

OP(mlx4dv_set_context_attr, .number = 122,
   .summary = "give an mlx4 context allocators for its queues", .areas = AREA_BUFFER,
   .only = &provider_mlx4, .convention = RETURNS_ERRNO, .arguments = { OBJECT("ctx", CONTEXT, 0) },
   .source = "mlx4dv_set_context_attr($ctx, MLX4DV_SET_CTX_ATTR_BUF_ALLOCATORS,\n"
	     "\t&(struct mlx4dv_ctx_allocators)" QUEUE_ALLOCATORS_IN_C ")",
   .run = IF_HAVE(mlx4dv_set_context_attr, set_mlx4_attr));
