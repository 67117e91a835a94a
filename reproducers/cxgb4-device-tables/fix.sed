# file: providers/cxgb4/dev.c
226i\
	list_del(&dev->list);\
	free(dev->mmid2ptr);\
	free(dev->qpid2ptr);\
	free(dev->cqid2ptr);
