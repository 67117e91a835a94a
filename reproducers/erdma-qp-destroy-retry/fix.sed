# file: providers/erdma/erdma_verbs.c
518d
524i\
	erdma_clear_qp(ctx, qp);
