# ibv_fork_init() leaks its probe if madvise() fails.
# file: libibverbs/memory.c
161i\
	if (!ret)
