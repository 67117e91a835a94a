# mlx4 takes the QP table's mutex only after the kernel has freed the number.
# target: threads
# file: providers/mlx4/verbs.c
1266d
1269d
1272a\
	pthread_mutex_lock(&to_mctx(ibqp->context)->qp_table_mutex);
