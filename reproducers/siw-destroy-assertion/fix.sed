# file: providers/siw/siw.c
193d
195i\
	rv = ibv_cmd_destroy_cq(base_cq);\
	if (rv)\
		return rv;\

199,203d
410,411d
413i\
	rv = ibv_cmd_destroy_qp(base_qp);\
	if (rv)\
		return rv;\

418,423d
