# A dma-buf's offset is dropped.
# title: requests: field differs from what the caller passed in 
# file: libibverbs/cmd_mr.c
138i\
	offset = 0;
