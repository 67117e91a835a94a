# file: libibverbs/verbs.c
379a\
	struct verbs_mr *vmr = verbs_get_mr(mr);\
	struct verbs_mr probe;\
	int ret, tries = 8;\
\
	do {\
		ret = ibv_cmd_query_mr(mr->pd, &probe, mr->handle);\
	} while (ret && --tries);\
\
	/* If it is gone, or its handle now names another MR, nothing pins the pages. */\
	if (vmr->mr_type == IBV_MR_TYPE_MR && !(vmr->access & IBV_ACCESS_ON_DEMAND) &&\
	    (ret || probe.ibv_mr.lkey != mr->lkey))\
		ibv_dofork_range(mr->addr, mr->length);
