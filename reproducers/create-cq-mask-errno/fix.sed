# file: libibverbs/cmd_cq.c
166c\
		return errno = EOPNOTSUPP;
