# rdma_resolve_addrinfo() holds the id's mutex while it waits for its event.
# target: cm
# file: librdmacm/cma.c
3221d
3223a\
	pthread_mutex_unlock(&id_priv->mut);
