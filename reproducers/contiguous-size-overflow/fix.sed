# file: providers/mlx5/buf.c
444c\
	r += input_val != 1U << r && input_val;
