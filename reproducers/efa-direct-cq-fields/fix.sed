# file: providers/efa/verbs.c
1403i\
	struct ibv_cq_ex *cq = create_cq(ibvctx, attr_ex, &local_efa_attr);\
\
	if (cq)\
		verbs_init_cq(ibv_cq_ex_to_cq(cq), ibvctx, attr_ex->channel,\
			      attr_ex->cq_context);\
	return cq;
1403d
