/* Firmware commands of mlx5. A field is given by its offset and its width, in bits. */
#ifndef FUZZ_OPS_DIRECT_HELPERS_MLX5_DEVX_H
#define FUZZ_OPS_DIRECT_HELPERS_MLX5_DEVX_H

#include <stdbool.h>
#include <stdint.h>

#include <infiniband/mlx5dv.h>

struct devx_command {
	uint8_t in[272], out[512];
};

/* Its four arguments to a call. */
#define MAILBOXES(command) (command).in, sizeof((command).in), (command).out, sizeof((command).out)

static inline void devx_set(struct devx_command *command, unsigned int offset, unsigned int width,
			    uint64_t value)
{
	for (unsigned int bit = offset + width; bit-- > offset; value >>= 1)
		command->in[bit / 8] |= (value & 1) << (7 - bit % 8);
}

/* Of the object that it has made. */
static inline uint32_t devx_id(const struct devx_command *command)
{
	return (uint32_t)command->out[9] << 16 | command->out[10] << 8 | command->out[11];
}

static inline uint32_t pd_number(struct ibv_pd *pd)
{
	struct mlx5dv_pd direct = { 0 };

	mlx5dv_init_obj(&(struct mlx5dv_obj){ .pd = { pd, &direct } }, MLX5DV_OBJ_PD);
	return direct.pdn;
}

/* From here on the library leaves the CQ's entries to the caller. */
static inline uint32_t cq_number(struct ibv_cq *cq)
{
	struct mlx5dv_cq direct = { 0 };

	mlx5dv_init_obj(&(struct mlx5dv_obj){ .cq = { cq, &direct } }, MLX5DV_OBJ_CQ);
	return direct.cqn;
}

static inline uint32_t rmp_number(struct ibv_srq *srq)
{
	struct mlx5dv_srq direct = { .comp_mask = MLX5DV_SRQ_MASK_SRQN };

	mlx5dv_init_obj(&(struct mlx5dv_obj){ .srq = { srq, &direct } }, MLX5DV_OBJ_SRQ);
	return direct.srqn;
}

/* 0 if the vector has no EQ. */
static inline uint32_t eq_number(struct ibv_context *context, uint32_t vector)
{
	uint32_t number = 0;

	mlx5dv_devx_query_eqn(context, vector, &number);
	return number;
}

/* Room for an event, or for the answer to a query, after its cookie or wr_id. */
struct devx_message {
	uint64_t cookie;
	uint8_t data[1024];
};

#endif
