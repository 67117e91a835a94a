# A synchronous rdma_accept() of a datagram request keeps its event.
# target: cm
# file: librdmacm/cma.c
1960,1963d
