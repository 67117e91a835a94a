# file: providers/ocrdma/ocrdma_main.c
106i\
	free(dev->qp_tbl);
