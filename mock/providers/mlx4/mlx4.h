/* The mlx4 driver. Each queue is a ring and a doorbell record in the library's memory. */
#ifndef MOCK_PROVIDERS_MLX4_MLX4_H
#define MOCK_PROVIDERS_MLX4_MLX4_H

#include <rdma/mlx4-abi.h>

#include "mock/providers/driver.h"

/* WQs are numbered as QPs are. Here the QPs' numbers are below this, and the WQs' from it on. */
#define MLX4_QPS (1 << 18)

enum {
	PIN_RING,
	PIN_RECORD
};

/* The latest range of WQ numbers that a context has reserved: struct mlx4_wqn_range. */
struct mlx4_range {
	uint32_t first, next, end;
};

/* queues.c */
int fake_mlx4_create_cq(struct cq *cq, struct uverbs_request *request);
int fake_mlx4_resize_cq(struct cq *cq, uint32_t entries, struct uverbs_request *request);
int fake_mlx4_create_qp(struct qp *qp, struct uverbs_request *request);
int fake_mlx4_create_srq(struct srq *srq, struct uverbs_request *request);
int fake_mlx4_create_wq(struct wq *wq, struct uverbs_request *request);
verb_handler fake_mlx4_modify_wq, fake_mlx4_create_rwq_table;

/* work.c */
extern const struct queue_operations mlx4_queues;
/* Gives every entry of a new ring to the device. */
void mlx4_take_ring(const struct cq *cq);
/* Writes the last CQE of a ring that is being replaced. */
void mlx4_leave_ring(struct cq *cq);

#endif
