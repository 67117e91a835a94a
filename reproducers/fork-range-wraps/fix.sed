# file: libibverbs/memory.c
636a\
	if (size > UINTPTR_MAX - page_size - (uintptr_t)base) {\
		errno = EINVAL;\
		return -1;\
	}
