# file: providers/mlx4/qp.c
138i\
	bseg->lkey = 0;
139i\
	if (wr->bind_mw.bind_info.mr)
139s/^/\t/
