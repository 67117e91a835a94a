# file: providers/efa/verbs.c
1450i\
	if (cq->db_mmap_addr)
1450s/^/\t/
