# file: providers/mlx5/verbs.c
635a\
	if (size > SIZE_MAX / 2) {\
		errno = ENOMEM;\
		return NULL;\
	}
