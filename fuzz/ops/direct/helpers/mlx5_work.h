/* The work requests that only mlx5 has. */
#ifndef FUZZ_OPS_DIRECT_HELPERS_MLX5_WORK_H
#define FUZZ_OPS_DIRECT_HELPERS_MLX5_WORK_H

#include <endian.h>

#include <infiniband/mlx5dv.h>

#include "fuzz/helpers/work.h"

#define MAX_KEY_ENTRIES 64

/*
 * One range of an MR, as a list of entries, or as a pattern of them if it is to @repeat. Either way
 * the key reaches the range's bytes in their own order.
 */
struct key_layout {
	struct mlx5dv_mkey *mkey;
	struct ibv_sge range;
	uint32_t access;
	uint16_t entries; /* with none, the key keeps its layout and its access */
	uint32_t repeat;
	bool with_setters;
};

/* @count requests in one batch, with ids that count up. */
struct batch {
	uint64_t wr_id;
	unsigned int flags;
	int count;
	bool aborted;
};

static inline struct mlx5dv_qp_ex *start_batch(struct ibv_qp_ex *qp, struct batch batch)
{
	ibv_wr_start(qp);
	qp->wr_id = batch.wr_id;
	qp->wr_flags = batch.flags;
	return mlx5dv_qp_ex_from_ibv_qp_ex(qp);
}

static inline int end_batch(struct ibv_qp_ex *qp, struct batch batch)
{
	if (!batch.aborted)
		return ibv_wr_complete(qp);
	ibv_wr_abort(qp);
	return 0;
}

static inline void build_layout(struct mlx5dv_qp_ex *qp, const struct key_layout *layout)
{
	struct mlx5dv_mr_interleaved pattern[MAX_KEY_ENTRIES];
	struct ibv_sge list[MAX_KEY_ENTRIES];
	uint16_t entries = layout->entries;
	uint32_t period = layout->range.length / (layout->repeat ?: 1);

	split(list, layout->range.addr, period, layout->range.lkey, entries);
	for (int i = 0; i < entries; i++)
		pattern[i] =
			(struct mlx5dv_mr_interleaved){ list[i].addr, list[i].length,
							period - list[i].length, list[i].lkey };
	if (!layout->with_setters && layout->repeat) {
		mlx5dv_wr_mr_interleaved(qp, layout->mkey, layout->access, layout->repeat, entries,
					 pattern);
	} else if (!layout->with_setters) {
		mlx5dv_wr_mr_list(qp, layout->mkey, layout->access, entries, list);
	} else {
		mlx5dv_wr_mkey_configure(qp, layout->mkey, entries ? 2 : 0,
					 &(struct mlx5dv_mkey_conf_attr){ 0 });
		if (!entries)
			return;
		mlx5dv_wr_set_mkey_access_flags(qp, layout->access);
		if (layout->repeat)
			mlx5dv_wr_set_mkey_layout_interleaved(qp, layout->repeat, entries, pattern);
		else
			mlx5dv_wr_set_mkey_layout_list(qp, entries, list);
	}
}

static inline int post_layouts(struct ibv_qp *plain, struct batch batch,
			       const struct key_layout *layout)
{
	struct ibv_qp_ex *qp = ibv_qp_to_qp_ex(plain);
	struct mlx5dv_qp_ex *direct = start_batch(qp, batch);

	for (; batch.count--; qp->wr_id++)
		build_layout(direct, layout);
	return end_batch(qp, batch);
}

/* Each copies the first half of @range to the second. */
static inline int post_copies(struct ibv_qp *plain, struct batch batch, struct ibv_sge range)
{
	struct ibv_qp_ex *qp = ibv_qp_to_qp_ex(plain);
	struct mlx5dv_qp_ex *direct = start_batch(qp, batch);
	uint32_t half = range.length / 2;

	for (; batch.count--; qp->wr_id++)
		mlx5dv_wr_memcpy(direct, range.lkey, range.addr + half, range.lkey, range.addr,
				 half);
	return end_batch(qp, batch);
}

/* Each is a NOP, padded to @units of 16 bytes. */
static inline int post_raw_wqes(struct ibv_qp *plain, struct batch batch, unsigned int units)
{
	struct ibv_qp_ex *qp = ibv_qp_to_qp_ex(plain);
	struct mlx5dv_qp_ex *direct = start_batch(qp, batch);
	struct mlx5_wqe_ctrl_seg wqe[64] = { { .qpn_ds = htobe32(plain->qp_num << 8 | units) } };

	wqe->fm_ce_se = batch.flags & IBV_SEND_SIGNALED ? MLX5_WQE_CTRL_CQ_UPDATE : 0;
	for (; batch.count--; qp->wr_id++)
		mlx5dv_wr_raw_wqe(direct, wqe);
	return end_batch(qp, batch);
}

#endif
