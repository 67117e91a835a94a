# The table of QPs by number is a global variable, though each device numbers its own.
# title: results: wrong wr_id of a completion in rdma_write
# file: providers/mlx5/qp.c
/^struct mlx5_qp \*mlx5_find_qp(/i static __typeof__(((struct mlx5_context *)0)->qp_table) all_qps;
s/ctx->qp_table\[/all_qps[/g
