# mlx5's error path takes the context from a QP that has none yet.
# file: providers/mlx5/verbs.c
2166a\
	ctx = to_mctx(qp->ibv_qp->context);
