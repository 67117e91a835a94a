/* Posting work requests. */
#ifndef FUZZ_HELPERS_WORK_H
#define FUZZ_HELPERS_WORK_H

#include <stdbool.h>
#include <stdint.h>

#include <infiniband/verbs.h>

#define MAX_SGES 8

/* Cuts a range into @count SGEs, and returns them. */
static inline struct ibv_sge *split(struct ibv_sge *sges, uint64_t address, uint32_t length,
				    uint32_t lkey, int count)
{
	for (int i = 0; i < count; i++) {
		sges[i] = (struct ibv_sge){ address, length / (count - i), lkey };
		address += sges[i].length;
		length -= sges[i].length;
	}
	return sges;
}

static inline int post_send(struct ibv_qp *qp, struct ibv_send_wr *wr)
{
	struct ibv_send_wr *refused = NULL;

	return ibv_post_send(qp, wr, &refused);
}

static inline int post_recv(struct ibv_qp *qp, struct ibv_recv_wr *wr)
{
	struct ibv_recv_wr *refused = NULL;

	return ibv_post_recv(qp, wr, &refused);
}

static inline void set_data(struct ibv_qp_ex *qp, const struct ibv_send_wr *wr)
{
	struct ibv_data_buf buffers[MAX_SGES];

	for (int i = 0; i < wr->num_sge; i++)
		buffers[i] = (struct ibv_data_buf){ (void *)(uintptr_t)wr->sg_list[i].addr,
						    wr->sg_list[i].length };
	if (wr->send_flags & IBV_SEND_INLINE && wr->num_sge == 1)
		ibv_wr_set_inline_data(qp, buffers[0].addr, buffers[0].length);
	else if (wr->send_flags & IBV_SEND_INLINE)
		ibv_wr_set_inline_data_list(qp, wr->num_sge, buffers);
	else if (wr->num_sge == 1)
		ibv_wr_set_sge(qp, wr->sg_list->lkey, wr->sg_list->addr, wr->sg_list->length);
	else
		ibv_wr_set_sge_list(qp, wr->num_sge, wr->sg_list);
}

static inline void build_wr(struct ibv_qp_ex *qp, const struct ibv_send_wr *wr)
{
	qp->wr_id = wr->wr_id;
	qp->wr_flags = wr->send_flags;
	if (wr->opcode == IBV_WR_BIND_MW)
		ibv_wr_bind_mw(qp, wr->bind_mw.mw, wr->bind_mw.rkey, &wr->bind_mw.bind_info);
	else if (wr->opcode == IBV_WR_LOCAL_INV)
		ibv_wr_local_inv(qp, wr->invalidate_rkey);
	else if (wr->opcode == IBV_WR_RDMA_WRITE)
		ibv_wr_rdma_write(qp, wr->wr.rdma.rkey, wr->wr.rdma.remote_addr);
	else if (wr->opcode == IBV_WR_RDMA_WRITE_WITH_IMM)
		ibv_wr_rdma_write_imm(qp, wr->wr.rdma.rkey, wr->wr.rdma.remote_addr, wr->imm_data);
	else if (wr->opcode == IBV_WR_RDMA_READ)
		ibv_wr_rdma_read(qp, wr->wr.rdma.rkey, wr->wr.rdma.remote_addr);
	else if (wr->opcode == IBV_WR_ATOMIC_CMP_AND_SWP)
		ibv_wr_atomic_cmp_swp(qp, wr->wr.atomic.rkey, wr->wr.atomic.remote_addr,
				      wr->wr.atomic.compare_add, wr->wr.atomic.swap);
	else if (wr->opcode == IBV_WR_ATOMIC_FETCH_AND_ADD)
		ibv_wr_atomic_fetch_add(qp, wr->wr.atomic.rkey, wr->wr.atomic.remote_addr,
					wr->wr.atomic.compare_add);
	else if (wr->opcode == IBV_WR_SEND_WITH_INV)
		ibv_wr_send_inv(qp, wr->invalidate_rkey);
	else if (wr->opcode == IBV_WR_SEND_WITH_IMM)
		ibv_wr_send_imm(qp, wr->imm_data);
	else
		ibv_wr_send(qp);
	if (qp->qp_base.qp_type == IBV_QPT_XRC_SEND)
		ibv_wr_set_xrc_srqn(qp, wr->qp_type.xrc.remote_srqn);
	if (wr->opcode != IBV_WR_BIND_MW && wr->opcode != IBV_WR_LOCAL_INV)
		set_data(qp, wr);
}

static inline int post_with_wr_calls(struct ibv_qp *plain, struct ibv_send_wr *wr)
{
	struct ibv_qp_ex *qp = ibv_qp_to_qp_ex(plain);

	ibv_wr_start(qp);
	build_wr(qp, wr);
	return ibv_wr_complete(qp);
}

static inline int post_both(struct ibv_qp *qp, const struct ibv_mr *mr, bool send)
{
	struct ibv_sge sge = { (uintptr_t)mr->addr, 1, mr->lkey };
	struct ibv_recv_wr receive = { .sg_list = &sge, .num_sge = 1 }, *bad_receive;
	struct ibv_send_wr wr = { .sg_list = &sge, .num_sge = 1, .opcode = IBV_WR_SEND }, *bad_wr;
	int error = ibv_post_recv(qp, &receive, &bad_receive);

	return error || !send ? error : ibv_post_send(qp, &wr, &bad_wr);
}

#endif
