# file: providers/mana/cq.c
136i\
	if (cqe < 1 || cqe > INT32_MAX / COMP_ENTRY_SIZE) {\
		errno = EINVAL;\
		return NULL;\
	}\

