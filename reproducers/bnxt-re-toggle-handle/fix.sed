# file: providers/bnxt_re/verbs.c
546i\
	if (cq->toggle_size) {\
		DECLARE_COMMAND_BUFFER(cmd, BNXT_RE_OBJECT_GET_TOGGLE_MEM,\
				       BNXT_RE_METHOD_RELEASE_TOGGLE_MEM, 1);\
\
		fill_attr_in_obj(cmd, BNXT_RE_RELEASE_TOGGLE_MEM_HANDLE, cq->mem_handle);\
		execute_ioctl(ibvcq->context, cmd);\
	}
