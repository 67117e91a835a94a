# file: libibverbs/memory.c
608a\
	if (ret && advice == MADV_DONTFORK && errno == ENOMEM) {\
		/* The mapped parts of the range did take the advice. */\
		madvise(addr, length, MADV_DOFORK);\
		errno = ENOMEM;\
	}
