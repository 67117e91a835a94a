# file: providers/bnxt_re/main.c
264i\
	if (ret) {\
		bnxt_re_free_context(&cntx->ibvctx.context);\
		return NULL;\
	}
264,265d
