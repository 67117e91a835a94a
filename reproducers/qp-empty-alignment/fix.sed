# file: providers/mlx5/verbs.c
2032a\
	if (!qp->buf_size)\
		return MLX5_SEND_WQE_BB;
