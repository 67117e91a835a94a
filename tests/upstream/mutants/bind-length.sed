# A bind is one byte short.
# title: keys: valid access refused in 
# file: providers/mlx5/qp.c
553a\
		mkey->len = htobe64(be64toh(mkey->len) - 1);
