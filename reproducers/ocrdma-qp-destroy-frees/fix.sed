# file: providers/ocrdma/ocrdma_verbs.c
1050a\
\
	status = ibv_cmd_destroy_qp(ibqp);\
	if (status)\
		return status;\

1079d
