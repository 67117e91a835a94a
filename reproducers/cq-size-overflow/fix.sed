# file: providers/mlx5/verbs.c
1149a\
	if (cq_attr->cqe >= 1 << 24) {\
		errno = EINVAL;\
		goto err_spl;\
	}
