# file: providers/ipathverbs/verbs.c
158i\
	cq = calloc(1, sizeof(*cq));
158d
