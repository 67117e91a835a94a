# A dma-buf's descriptor is closed twice.
# title: descriptors: double close in dmabuf_free
# file: pyverbs/dmabuf_alloc.c
/^void dmabuf_free(/,/^}/{/\<close(/p}
