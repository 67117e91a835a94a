# file: providers/mlx5/cq.c
1959s/nent/(size_t)&/
1968s/nent/(size_t)&/
1971s/ i / (size_t)i /
