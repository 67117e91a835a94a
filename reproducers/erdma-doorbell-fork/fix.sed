# file: providers/erdma/erdma_db.c
52i\
	if (ibv_dontfork_range(page->page_buf, ctx->page_size)) {\
		free(page->page_buf);\
		goto err_alloc;\
	}\

101a\
		ibv_dofork_range(page->page_buf, ctx->page_size);
# file: providers/erdma/erdma_verbs.c
368d
