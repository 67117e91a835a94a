# file: providers/mlx5/verbs.c
635a\
	if (size >= 1ULL << 45) {\
		errno = ENOMEM;\
		return NULL;\
	}
