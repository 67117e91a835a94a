# file: providers/bnxt_re/main.c
193a\
	struct ibv_device_attr limits;
263i\
	ret = ibv_query_device(&cntx->ibvctx.context, &limits);\
	if (!ret)\
		rdev->devattr = limits;
263d
