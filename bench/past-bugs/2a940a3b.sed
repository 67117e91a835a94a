# A UMEM is not kept from a child.
# file: providers/mlx5/verbs.c
6069c\
	if (false)
6104d
6172d
