# mlx5 keeps the QP of an open poll after that is destroyed.
# file: providers/mlx5/cq.c
1826,1827d
