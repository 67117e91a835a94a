# file: providers/ocrdma/ocrdma_verbs.c
506i\
	qp->sq_cq = get_ocrdma_cq(attrs->send_cq);\
	qp->rq_cq = get_ocrdma_cq(attrs->recv_cq);
