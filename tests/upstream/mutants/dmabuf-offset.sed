# A dma-buf's offset is dropped.
# title: requests: field differs from what the caller passed in 
# file: libibverbs/cmd_mr.c
/^int ibv_cmd_reg_dmabuf_mr(/,/^}/s/.*_MR_OFFSET/offset = 0; &/
