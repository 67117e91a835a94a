# A type 1 bind keeps the old key.
# title: results: wrong mw->rkey in ibv_bind_mw
# file: providers/mlx5/qp.c
/^int mlx5_bind_mw(/,/^}/s/bind_mw.rkey = .*;/& wr.bind_mw.rkey = mw->rkey;/
