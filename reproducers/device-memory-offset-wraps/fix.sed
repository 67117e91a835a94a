# file: providers/mlx5/verbs.c
5140c\
	if (dm_offset > dm->length || length > dm->length - dm_offset)
