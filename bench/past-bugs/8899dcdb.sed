# efa indexes its table with the whole of a QP's number.
# file: providers/efa/verbs.c
2240i\
	ctx->qp_table[ibvqp->qp_num] = qp;
2240d
