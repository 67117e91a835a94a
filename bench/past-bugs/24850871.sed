# mlx5 leaves no room in the send queue for configuring an mkey.
# file: providers/mlx5/verbs.c
1627s/MLX5DV_QP_EX_WITH_MKEY_CONFIGURE/0/
