# file: providers/qedr/qelr_verbs.c
2770i\
	if (qp->sq.db_rec_map && qp->sq.db_rec_map != MAP_FAILED)\
		munmap(qp->sq.db_rec_map, cxt->kernel_page_size);\
	if (qp->rq.db_rec_map && qp->rq.db_rec_map != MAP_FAILED)\
		munmap(qp->rq.db_rec_map, cxt->kernel_page_size);
