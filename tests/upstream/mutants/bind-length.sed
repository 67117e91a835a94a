# A bind is one byte short.
# title: keys: valid access refused in 
# file: providers/mlx5/qp.c
/void set_umr_mkey_seg(/,/^}/s/->len = .*;/& mkey->len = htobe64(be64toh(mkey->len) - 1);/
