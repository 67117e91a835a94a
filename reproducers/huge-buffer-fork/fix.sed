# file: providers/mlx5/buf.c
208a\
	ibv_dofork_range(buf->ibv_buf.addr, buf->ibv_buf.size);
