# file: providers/bnxt_re/verbs.c
541,542d
547i\
	if (cq->toggle_size)\
		munmap(cq->toggle_map, cq->toggle_size);
