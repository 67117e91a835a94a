# file: providers/vmw_pvrdma/qp.c
216a\
\
	if ((attr->cap.max_send_wr | attr->cap.max_recv_wr) >> 17 ||\
	    (attr->cap.max_send_sge | attr->cap.max_recv_sge) >> 8) {\
		errno = EINVAL;\
		return NULL;\
	}
# file: providers/vmw_pvrdma/cq.c
225i\
	if (cqe >> 24) {\
		errno = EINVAL;\
		return NULL;\
	}\

