# A type 1 bind keeps the old key.
# title: results: wrong mw->rkey in ibv_bind_mw
# file: providers/mlx5/qp.c
3718a\
	wr.bind_mw.rkey = mw->rkey;
