# file: providers/bnxt_re/db.c
310i\
	ucntx->udpi.wcdpi = 0;
