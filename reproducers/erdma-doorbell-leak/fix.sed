# file: providers/erdma/erdma_db.c
82i\
	uintptr_t page_mask = ~((uintptr_t)ctx->page_size - 1);
82d
102i\
		free(page->page_buf);
