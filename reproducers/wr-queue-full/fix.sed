# file: providers/mlx5/qp.c
1257a\
\
		/* The builder and its setters still run, so give them a place that nothing reads. */\
		static uint64_t discarded[4096 / sizeof(uint64_t)];\
\
		mqp->cur_ctrl = (void *)discarded;
