# file: providers/qedr/qelr_verbs.c
281i\
			ibv_cmd_destroy_cq(&cq->ibv_cq);
