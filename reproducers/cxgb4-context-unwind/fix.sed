# file: providers/cxgb4/dev.c
200i\
	if (!rhp->cqid2ptr) {\
		free(rhp->qpid2ptr);\
		free(rhp->mmid2ptr);\
		rhp->qpid2ptr = NULL;\
		rhp->mmid2ptr = NULL;\
	}
200,205d
