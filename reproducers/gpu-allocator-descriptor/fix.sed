# file: pyverbs/dmabuf_alloc.c
232a\
	close(dmabuf->fd);
