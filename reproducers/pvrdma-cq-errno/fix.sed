# file: providers/vmw_pvrdma/cq.c
222i\
	if (cqe < 1) {\
		errno = EINVAL;\
		return NULL;\
	}
222,223d
