/* What only one provider's header can tell. */
#ifndef FUZZ_HELPERS_COMPAT_H
#define FUZZ_HELPERS_COMPAT_H

#include <stdbool.h>

#include <infiniband/mlx5dv.h>

/* Of the type that a parent domain's allocator is given. */
static inline bool is_doorbell_record(uint64_t resource_type)
{
	return resource_type == MLX5DV_RES_TYPE_DBR;
}

#endif
