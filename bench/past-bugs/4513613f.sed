# mlx5 always sends a CQ's doorbell page in 16 bits.
# file: providers/mlx5/verbs.c
1230c\
		if (false) {
