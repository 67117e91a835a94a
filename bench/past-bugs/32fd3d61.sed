# A failed MADV_DOFORK is not tried again page by page.
# file: libibverbs/memory.c
610c\
	if (true)
