# The device is not told the new key.
# title: keys: 
# file: providers/mlx5/qp.c
/void set_umr_mkey_seg(/,/^}/s/.*qpn_mkey = /rkey--; &/
