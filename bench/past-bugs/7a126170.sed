# ibv_destroy_cq() does not wait for its events to be acknowledged.
# target: threads
# file: libibverbs/cmd_cq.c
262,264d
