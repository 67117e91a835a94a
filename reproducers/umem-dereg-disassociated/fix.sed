# file: providers/mlx5/verbs.c
6169c\
	if (verbs_is_destroy_err(&ret) && ret)
