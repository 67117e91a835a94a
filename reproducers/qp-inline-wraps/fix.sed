# file: providers/mlx5/verbs.c
1735a\
	if (attr->cap.max_inline_data > ctx->max_sq_desc_sz)\
		return -EINVAL;
