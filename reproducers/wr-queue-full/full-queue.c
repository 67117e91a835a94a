/*
 * The worse case, which no program of ops can reach: a request on a full send queue changes one
 * that has been posted. The CQ is never polled, so the queue stays full.
 *
 * Build:  cc full-queue.c -libverbs -lmlx5
 * Run:    ./a.out, or with no device: verbsfuzz exec ./a.out
 */
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <infiniband/mlx5dv.h>

static int post_write(struct ibv_qp_ex *qp, char *text)
{
	ibv_wr_start(qp);
	ibv_wr_rdma_write(qp, 1, 0);
	ibv_wr_set_inline_data(qp, text, strlen(text));
	return ibv_wr_complete(qp);
}

static struct ibv_qp *create_qp(struct ibv_pd *pd, struct ibv_cq *cq)
{
	struct ibv_qp_init_attr_ex attr = {
		.send_cq = cq,
		.recv_cq = cq,
		.cap = { .max_send_wr = 16, .max_send_sge = 1, .max_inline_data = 32 },
		.qp_type = IBV_QPT_RC,
		.comp_mask = IBV_QP_INIT_ATTR_PD | IBV_QP_INIT_ATTR_SEND_OPS_FLAGS,
		.pd = pd,
		.send_ops_flags = IBV_QP_EX_WITH_RDMA_WRITE,
	};

	return ibv_create_qp_ex(pd->context, &attr);
}

/* The library takes no request before RTS. */
static int connect_to_itself(struct ibv_qp *qp)
{
	struct ibv_qp_attr attr = { .qp_state = IBV_QPS_INIT,
				    .port_num = 1,
				    .path_mtu = IBV_MTU_1024,
				    .dest_qp_num = qp->qp_num };
	struct ibv_port_attr port;

	if (ibv_query_port(qp->context, 1, &port) ||
	    ibv_query_gid(qp->context, 1, 0, &attr.ah_attr.grh.dgid) ||
	    ibv_modify_qp(qp, &attr,
			  IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS))
		return -1;
	attr.qp_state = IBV_QPS_RTR;
	attr.ah_attr.dlid = port.lid;
	attr.ah_attr.is_global = attr.ah_attr.port_num = 1;
	if (ibv_modify_qp(qp, &attr,
			  IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN |
				  IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER))
		return -1;
	attr.qp_state = IBV_QPS_RTS;
	return ibv_modify_qp(qp, &attr,
			     IBV_QP_STATE | IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT |
				     IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC);
}

int main(void)
{
	struct ibv_device **list = ibv_get_device_list(NULL);
	struct ibv_context *context = list && *list ? ibv_open_device(*list) : NULL;
	struct ibv_pd *pd = context ? ibv_alloc_pd(context) : NULL;
	struct ibv_cq *cq = pd ? ibv_create_cq(context, 256, NULL, NULL, 0) : NULL;
	struct ibv_qp *qp = cq ? create_qp(pd, cq) : NULL;
	struct mlx5dv_qp queues = {};
	char posted[] = "posted", refused[] = "refused";

	if (!qp || connect_to_itself(qp) ||
	    mlx5dv_init_obj(&(struct mlx5dv_obj){ .qp = { qp, &queues } }, MLX5DV_OBJ_QP))
		errx(2, "cannot make a QP on mlx5");
	for (unsigned int i = 0; i < queues.sq.wqe_cnt; i++)
		if (post_write(ibv_qp_to_qp_ex(qp), posted))
			break;
	if (post_write(ibv_qp_to_qp_ex(qp), refused) != ENOMEM)
		errx(2, "the queue is not full");
	for (size_t at = 0; at + strlen(refused) <= (size_t)queues.sq.wqe_cnt * queues.sq.stride;
	     at++)
		if (!memcmp((char *)queues.sq.buf + at, refused, strlen(refused)))
			errx(1, "BUG: the refused request's data is in the queue, at byte %zu", at);

	ibv_destroy_qp(qp);
	ibv_destroy_cq(cq);
	ibv_dealloc_pd(pd);
	ibv_close_device(context);
	ibv_free_device_list(list);
	return 0;
}
