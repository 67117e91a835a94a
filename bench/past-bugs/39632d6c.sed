# mthca locks a QP's send CQ and then its receive CQ, whichever they are.
# target: threads
# file: providers/mthca/verbs.c
651s/send_cq->cqn < recv_cq->cqn/1/
680d
683d
694i\
	pthread_mutex_lock(&to_mctx(qp->context)->qp_table_mutex);
