# file: providers/bnxt_re/verbs.c
1362i\
	if (bytes < 0) {\
		errno = EINVAL;\
		return NULL;\
	}
1362,1363d
2088i\
	if (bnxt_re_check_qp_limits(cntx, attr)) {\
		errno = EINVAL;\
		return NULL;\
	}
2088,2089d
