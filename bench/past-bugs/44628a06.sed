# A range is counted though madvise() has failed.
# file: libibverbs/memory.c
685a\
				node->refcnt += inc;\
				goto out;
