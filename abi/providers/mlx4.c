/* mlx4: ConnectX up to ConnectX-3. */
#include <rdma/mlx4-abi.h>

#include "abi/settings.h"

static const struct queue_layout queues[] = {
	{ OBJECT_CQ,
	  { RING_AT(mlx4_ib_create_cq, buf_addr), MEMORY_AT(mlx4_ib_create_cq, db_addr) } },
	{ OBJECT_QP,
	  { MEMORY_AT(mlx4_ib_create_qp, buf_addr), MEMORY_AT(mlx4_ib_create_qp, db_addr) } },
	{},
};

const struct provider provider_mlx4 = {
	PROVIDER(mlx4),
	.library = "libmlx4.so",
	.driver_id = RDMA_DRIVER_MLX4,
	.parent_drivers = { "mlx4_core" },
	.capabilities = CAP(RC) | CAP(MULTICAST) | CAP(QUERIES_FIRMWARE) | CAP(CQ_EX) | CAP(QP_EX) |
			CAP(REREG) | CAP(WINDOWS) | CAP(TYPE_1_BINDS),
	.settings = SETTING(GENERATION) | SETTING(DOORBELL_OFFSET),
	.oldest_kernel = RELEASE(6, 12),
	.sure = MODEST_LIMITS(RC),
	.unfailing_destroys = TYPE(CQ) | TYPE(PD) | TYPE(MW),
	.queues = queues,
};
