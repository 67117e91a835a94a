# mlx5 follows the object of an event that has none.
# file: providers/mlx5/verbs.c
7129d
7170d
