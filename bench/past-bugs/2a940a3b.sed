# A UMEM is not kept from a child.
# without: umem-dmabuf-fork
# file: providers/mlx5/verbs.c
6069c\
	if (false)
6104d
6172d
