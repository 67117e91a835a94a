# file: providers/ionic/ionic_verbs.c
2258a\
	if (!ctx->qp_tbl.free_node) {\
		pthread_mutex_unlock(&ctx->mut);\
		rc = ENOMEM;\
		goto err_cmb;\
	}
