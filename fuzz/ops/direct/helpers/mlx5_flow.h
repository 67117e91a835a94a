/* Flows in mlx5's own format. */
#ifndef FUZZ_OPS_DIRECT_HELPERS_MLX5_FLOW_H
#define FUZZ_OPS_DIRECT_HELPERS_MLX5_FLOW_H

#include <endian.h>
#include <stdint.h>

#include <infiniband/mlx5dv.h>

/* A mask or a value of the outer headers, all zeros. */
union match {
	struct mlx5dv_flow_match_parameters parameters;
	uint64_t words[9];
};
#define MATCH_ALL (&(union match){ .words = { 64 } }.parameters)

/* Sets the TTL of an IPv4 packet. */
#define SET_TTL ((uint64_t[]){ htobe64(0x100a000800000040) })

#endif
