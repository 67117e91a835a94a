# efa gives up the memory of a CQ or a QP before it asks the kernel.
# file: providers/efa/verbs.c
1443i\
	if (cq->buf_mmaped)\
		munmap(cq->buf, cq->buf_size);
1451,1452d
2475i\
	efa_sq_terminate(qp);\
	efa_rq_terminate(qp);
2493,2494d
