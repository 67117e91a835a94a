# file: providers/mlx5/verbs.c
2522a\
	if (attr->cap.max_recv_sge > UINT16_MAX) {\
		errno = EINVAL;\
		return NULL;\
	}
