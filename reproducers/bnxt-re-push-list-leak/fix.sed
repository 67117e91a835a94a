# file: providers/bnxt_re/main.c
281a\
	bnxt_re_destroy_pbuf_list(cntx);
