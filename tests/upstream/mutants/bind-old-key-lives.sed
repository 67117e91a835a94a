# The device is not told the new key.
# title: keys: 
# file: providers/mlx5/qp.c
530i\
	rkey--;
