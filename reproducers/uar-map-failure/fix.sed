# file: providers/mlx5/verbs.c
261a\
	bf->uar_handle = read_attr_obj(MLX5_IB_ATTR_UAR_OBJ_ALLOC_HANDLE, handle);\

274,276d
