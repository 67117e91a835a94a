# file: providers/mlx5/verbs.c
485a\
		if (!ctx->bf_reg_size)\
			errno = EOPNOTSUPP;
