# mlx5 refuses its UAR settings before the context owns the descriptor.
# file: providers/mlx5/mlx5.c
2397a\
	if (get_uar_info(mdev, &tot_uuars, &low_lat_uuars))\
		return NULL;
