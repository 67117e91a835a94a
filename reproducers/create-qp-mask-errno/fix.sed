# file: providers/mlx5/verbs.c
2516i\
	if (!check_comp_mask(attr->comp_mask, MLX5_CREATE_QP_SUP_COMP_MASK))\
		errno = EOPNOTSUPP;
