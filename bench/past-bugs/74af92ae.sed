# ibv_cmd_create_qp() takes the padding of the caller's struct for mask bits.
# file: libibverbs/cmd_qp.c
392c\
	memcpy(&attr_ex, attr, sizeof(*attr));\
	attr_ex.comp_mask |= IBV_QP_INIT_ATTR_PD;
