# file: providers/mlx5/verbs.c
6069c\
	umem->size = in->comp_mask & MLX5DV_UMEM_MASK_DMABUF ? 0 : in->size;\
	if (ibv_dontfork_range(in->addr, umem->size))
6099d
6104c\
	ibv_dofork_range(in->addr, umem->size);
