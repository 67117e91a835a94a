# efa unmaps a CQ doorbell's address, not its page.
# file: providers/efa/verbs.c
1443i\
	cq->db_mmap_addr = (void *)cq->db;
