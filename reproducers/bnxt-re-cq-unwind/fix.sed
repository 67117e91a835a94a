# file: providers/bnxt_re/verbs.c
396i\
		if (ret)\
			goto destroy;
396,397d
400i\
		if (cq->toggle_map == MAP_FAILED) {\
			DECLARE_COMMAND_BUFFER(release, BNXT_RE_OBJECT_GET_TOGGLE_MEM,\
					       BNXT_RE_METHOD_RELEASE_TOGGLE_MEM, 1);\
\
			fill_attr_in_obj(release, BNXT_RE_RELEASE_TOGGLE_MEM_HANDLE, cq->mem_handle);\
			execute_ioctl(ibvctx, release);\
			goto destroy;\
		}
400,401d
408a\
	destroy:\
	ibv_cmd_destroy_cq(&cq->ibvcq);
