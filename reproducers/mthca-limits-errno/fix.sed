# file: providers/mthca/verbs.c
191i\
	if (cqe > 131072) {\
		errno = EINVAL;\
		return NULL;\
	}
191,192d
508i\
		{\
			errno = EINVAL;\
			return NULL;\
		}
508d
