# mlx4 cleans the CQs before the kernel has stopped the QP.
# file: providers/mlx4/verbs.c
1266i\
	if (ibqp->recv_cq)\
		mlx4_cq_clean(to_mcq(ibqp->recv_cq), ibqp->qp_num, ibqp->srq ? to_msrq(ibqp->srq) : NULL);\
	if (ibqp->send_cq)\
		mlx4_cq_clean(to_mcq(ibqp->send_cq), ibqp->qp_num, NULL);
1275,1279d
