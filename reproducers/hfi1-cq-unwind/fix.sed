# file: providers/hfi1verbs/verbs.c
180i\
	cq = calloc(1, sizeof(*cq));
180d
