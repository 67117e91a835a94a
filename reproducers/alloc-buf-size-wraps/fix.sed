# file: providers/mlx5/verbs.c
635a\
	if (size / MLX5_Q_CHUNK_SIZE >= INT_MAX) {\
		errno = ENOMEM;\
		return NULL;\
	}
