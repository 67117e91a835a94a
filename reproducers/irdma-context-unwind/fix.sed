# file: providers/irdma/umain.c
226i\
	verbs_uninit_context(&iwvctx->ibv_ctx);
