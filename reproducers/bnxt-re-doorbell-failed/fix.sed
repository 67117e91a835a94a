# file: providers/bnxt_re/verbs.c
113s/$/ {/
113a\
		cntx->udpi.dbpage = NULL;
114a\
	}
