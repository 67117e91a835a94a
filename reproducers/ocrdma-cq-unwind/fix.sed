# file: providers/ocrdma/ocrdma_verbs.c
280i\
	if (cq->va != MAP_FAILED)\
		munmap(cq->va, cq->cq_mem_size);
