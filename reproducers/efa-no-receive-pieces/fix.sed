# file: providers/efa/verbs.c
2131i\
	if (!attr->cap.max_recv_sge)\
		attr->cap.max_recv_sge = 1;\

