/* mlx5: making queues over the library's memory. */
#include "mock/providers/mlx5/mlx5.h"

#define DOORBELL_RECORD_BYTES 8

#define MAX_USER_INDEX 0xffffff
#define CQ_FLAGS                                                                         \
	(MLX5_IB_CREATE_CQ_FLAGS_CQE_128B_PAD | MLX5_IB_CREATE_CQ_FLAGS_UAR_PAGE_INDEX | \
	 MLX5_IB_CREATE_CQ_FLAGS_REAL_TIME_TS)
#define QP_FLAGS                                                                              \
	(MLX5_QP_FLAG_SIGNATURE | MLX5_QP_FLAG_SCATTER_CQE | MLX5_QP_FLAG_ALLOW_SCATTER_CQE | \
	 MLX5_QP_FLAG_BFREG_INDEX | MLX5_QP_FLAG_UAR_PAGE_INDEX | DC_TYPES)
#define DC_TYPES (MLX5_QP_FLAG_TYPE_DCT | MLX5_QP_FLAG_TYPE_DCI)
#define MAX_TAGS 127
#define HASH_KEY_BYTES 40

/* mlx5_ib_db_map_user() pins a page of records once for each context. */
static int pin_doorbell(struct uobject *object, const struct uverbs_request *request,
			uint64_t address)
{
	if (!request_has(request, FIELD_DOORBELL_BUFFER))
		return pin_shared_page(&object->pins[PIN_DOORBELL], address, DOORBELL_RECORD_BYTES,
				       object->file);
	return pin_queue(&object->pins[PIN_DOORBELL], request, FIELD_DOORBELL_BUFFER, address,
			 DOORBELL_RECORD_BYTES, 0);
}

/* The firmware refuses a UAR that is not the context's own. */
static bool cq_has_uar(const struct uverbs_file *file, const struct uverbs_request *request,
		       const struct mlx5_ib_create_cq *ucmd)
{
	if (request_has(request, FIELD_UAR))
		return mlx5_owns_uar(file, request_get(request, FIELD_UAR));
	if (ucmd->flags & MLX5_IB_CREATE_CQ_FLAGS_UAR_PAGE_INDEX)
		return mlx5_owns_uar(file, ucmd->uar_page_index);
	return !mlx5_file(file)->dynamic_uars;
}

/* mlx5_ib_create_cq() */
int fake_mlx5_create_cq(struct cq *cq, struct uverbs_request *request)
{
	uint64_t entries = power_of_two_above(cq->entries + 1ULL);
	struct mlx5_ib_create_cq ucmd;
	int error;

	if (entries > MLX5_MAX_CQ_ENTRIES ||
	    request_size(request, FIELD_DRIVER_IN) < offsetof(struct mlx5_ib_create_cq, flags))
		return -EINVAL;
	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (ucmd.flags & ~CQ_FLAGS || (ucmd.cqe_size != 64 && ucmd.cqe_size != 128) ||
	    ucmd.reserved0 || ucmd.reserved1)
		return -EINVAL;
	error = pin_queue(&cq->object.pins[PIN_QUEUE], request, FIELD_QUEUE_BUFFER, ucmd.buf_addr,
			  entries * ucmd.cqe_size, IB_UVERBS_ACCESS_LOCAL_WRITE);
	error = error ?: pin_doorbell(&cq->object, request, ucmd.db_addr);
	if (error)
		return error;
	if (!cq_has_uar(cq->object.file, request, &ucmd))
		return -EINVAL;
	if (ucmd.cqe_comp_en || ucmd.flags & MLX5_IB_CREATE_CQ_FLAGS_CQE_128B_PAD)
		return -EOPNOTSUPP;
	cq->entries = entries - 1;
	cq->entry_size = ucmd.cqe_size;
	if (network)
		mlx5_disarm(cq);
	request_put(request, FIELD_DRIVER_OUT, cq->number);
	return 0;
}

/* mlx5_ib_resize_cq() */
int fake_mlx5_resize_cq(struct cq *cq, uint32_t wanted, struct uverbs_request *request)
{
	uint64_t entries = power_of_two_above(wanted + 1ULL);
	struct mlx5_ib_resize_cq ucmd;
	struct pin *ring = NULL;
	int error;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (entries > MLX5_MAX_CQ_ENTRIES || ucmd.reserved0 || ucmd.reserved1 ||
	    ucmd.cqe_size != cq->entry_size)
		return -EINVAL;
	if (entries == cq->entries + 1ULL)
		return 0;
	error = pin_memory(&ring, ucmd.buf_addr, entries * ucmd.cqe_size,
			   IB_UVERBS_ACCESS_LOCAL_WRITE);
	if (error) {
		pin_release(ring);
		return error;
	}
	mlx5_end_ring(cq);
	pin_release(cq->object.pins[PIN_QUEUE]);
	cq->object.pins[PIN_QUEUE] = ring;
	cq->entries = entries - 1;
	return 0;
}

static bool qp_has_uar(const struct uverbs_file *file, const struct mlx5_ib_create_qp *ucmd)
{
	switch (ucmd->flags & (MLX5_QP_FLAG_UAR_PAGE_INDEX | MLX5_QP_FLAG_BFREG_INDEX)) {
	case MLX5_QP_FLAG_UAR_PAGE_INDEX:
		return mlx5_owns_uar(file, ucmd->bfreg_index);
	case MLX5_QP_FLAG_BFREG_INDEX:
		return mlx5_owns_legacy_register(file, ucmd->bfreg_index);
	case 0:
		return !mlx5_file(file)->dynamic_uars;
	default:
		return false;
	}
}

/* set_rq_size() and set_user_buf_size() */
static bool queues_are_valid(const struct qp *qp, const struct mlx5_ib_create_qp *ucmd)
{
	if (qp->capacity.max_recv_wr > MLX5_MAX_QUEUE_ENTRIES || ucmd->rq_wqe_shift > 9)
		return false;
	if (ucmd->rq_wqe_count > MLX5_MAX_QUEUE_ENTRIES ||
	    (!qp->srq && !ucmd->rq_wqe_count != !qp->capacity.max_recv_wr))
		return false;
	return ucmd->sq_wqe_count <= MLX5_MAX_QUEUE_ENTRIES &&
	       !(ucmd->sq_wqe_count & (ucmd->sq_wqe_count - 1));
}

static int pin_unless_empty(struct pin **pin, const struct uverbs_request *request,
			    enum field attribute, uint64_t address, uint64_t length)
{
	return length ? pin_queue(pin, request, attribute, address, length, 0) : 0;
}

/* create_rss_raw_qp_tir() */
static int make_rss_qp(const struct qp *qp, const struct uverbs_request *request)
{
	struct mlx5_ib_create_qp_rss ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (qp->type != IB_UVERBS_QPT_RAW_PACKET || qp->send_cq || qp->flags || ucmd.comp_mask ||
	    ucmd.rx_hash_function != MLX5_RX_HASH_FUNC_TOEPLITZ)
		return -EOPNOTSUPP;
	return ucmd.rx_key_len == HASH_KEY_BYTES ? 0 : -EINVAL;
}

/* mlx5_ib_create_qp() */
int fake_mlx5_create_qp(struct qp *qp, struct uverbs_request *request)
{
	const struct uverbs_file *file = qp->object.file;
	/* alloc_bfreg() spreads QPs over the registers of its medium class; here all get the first.
	 */
	struct mlx5_ib_create_qp_resp reply = { .bfreg_index =
							mlx5_file(file)->has_medium_register };
	struct pin **pins = qp->object.pins;
	struct mlx5_ib_create_qp ucmd;
	struct mlx5_queue_pair *state = POOL_NEW(struct mlx5_queue_pair);
	uint64_t receive, send;
	int error;

	qp->driver_data = state;
	if (qp->rwq_table)
		return make_rss_qp(qp, request);
	if (qp->xrcd)
		return 0;
	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (ucmd.flags & ~QP_FLAGS)
		return -EOPNOTSUPP;
	if (qp->flags &
	    ~(IB_UVERBS_QP_CREATE_SQ_SIG_ALL | IB_UVERBS_QP_CREATE_BLOCK_MULTICAST_LOOPBACK))
		return -EOPNOTSUPP;
	/* verify_assign_uidx() */
	if (mlx5_file(file)->cqe_version && ucmd.uidx >= MAX_USER_INDEX)
		return -EINVAL;
	if (qp->type == IB_UVERBS_QPT_RAW_PACKET && !mlx5_file(file)->cqe_version)
		return -EINVAL;
	if ((qp->type == IB_UVERBS_QPT_DRIVER) != (__builtin_popcount(ucmd.flags & DC_TYPES) == 1))
		return -EINVAL;
	qp->own_states = qp->type == IB_UVERBS_QPT_DRIVER;
	state->is_dct = ucmd.flags & MLX5_QP_FLAG_TYPE_DCT;
	if (state->is_dct)
		return qp->srq ? REPLY(request, reply) : -EINVAL;
	if (!queues_are_valid(qp, &ucmd) || !qp_has_uar(file, &ucmd))
		return -EINVAL;

	*state = (struct mlx5_queue_pair){ ucmd.sq_wqe_count, ucmd.rq_wqe_count, ucmd.rq_wqe_shift,
					   mlx5_file(file)->cqe_version ? ucmd.uidx : 0,
					   ucmd.flags & MLX5_QP_FLAG_SIGNATURE };
	/* configure_requester_scat_cqe(): the answer to unsignalled work would have no CQE. */
	if (ucmd.flags & MLX5_QP_FLAG_SCATTER_CQE) {
		state->scatters_receives =
			qp->type == IB_UVERBS_QPT_RC || qp->type == IB_UVERBS_QPT_UC;
		state->scatters_reads = qp->type == IB_UVERBS_QPT_RC &&
					(qp->flags & IB_UVERBS_QP_CREATE_SQ_SIG_ALL ||
					 ucmd.flags & MLX5_QP_FLAG_ALLOW_SCATTER_CQE);
	}
	receive = (uint64_t)ucmd.rq_wqe_count << ucmd.rq_wqe_shift;
	send = (uint64_t)ucmd.sq_wqe_count * SEND_BLOCK_BYTES;
	if (qp->type == IB_UVERBS_QPT_RAW_PACKET) {
		error = pin_unless_empty(&pins[PIN_QUEUE], request, FIELD_RECEIVE_BUFFER,
					 ucmd.buf_addr, receive);
		error = error ?:
				pin_unless_empty(&pins[PIN_SEND_QUEUE], request, FIELD_SEND_BUFFER,
						 ucmd.sq_buf_addr, send);
	} else {
		error = pin_unless_empty(&pins[PIN_QUEUE], request, FIELD_QUEUE_BUFFER,
					 ucmd.buf_addr, receive + send);
	}
	error = error ?: pin_doorbell(&qp->object, request, ucmd.db_addr);
	if (!error)
		request_write_part(request, FIELD_DRIVER_OUT, &reply,
				   kernel_since(4, 20) ?
					   sizeof(reply) :
					   offsetof(struct mlx5_ib_create_qp_resp, comp_mask));
	return error;
}

/* mlx5_ib_modify_dct() and modify_dci_qp_is_ok(). A target never sends, and is never reset. */
int fake_mlx5_modify_qp(const struct qp *qp, uint64_t mask, uint64_t *state)
{
	static const uint32_t needed[][QP_RTS + 1] = {
		{ 0, MASK_PKEY | MASK_PORT, MASK_MTU,
		  MASK_SQ_PSN | MASK_TIMEOUT | MASK_RETRIES | MASK_RNR_RETRIES |
			  MASK_MAX_RD_ATOMIC },
		{ 0, MASK_PKEY | MASK_PORT | MASK_ACCESS, MASK_RNR_TIMER | MASK_AV | MASK_MTU },
	};
	bool is_dct = ((const struct mlx5_queue_pair *)qp->driver_data)->is_dct;

	if (qp->rwq_table)
		return -ENOSYS;
	if (!qp->own_states || (!is_dct && (*state == QP_RESET || (*state == QP_ERR && qp->state))))
		return 0;
	return *state == qp->state + 1 && *state <= (is_dct ? QP_RTR : QP_RTS) &&
			       !(needed[is_dct][*state] & ~mask) ?
		       0 :
		       -EINVAL;
}

void fake_mlx5_modified_qp(struct qp *qp, struct uverbs_request *request)
{
	REPLY(request,
	      (struct mlx5_ib_modify_qp_resp){ sizeof(struct mlx5_ib_modify_qp_resp), qp->number });
}

/* mlx5_ib_create_srq() */
int fake_mlx5_create_srq(struct srq *srq, struct uverbs_request *request)
{
	uint64_t entries = power_of_two_above(srq->entries + 1ULL),
		 entry_size = mlx5_srq_entry_size(srq->max_sge);
	uint32_t *user_index = POOL_NEW(uint32_t);
	struct mlx5_ib_create_srq ucmd;
	int error;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (entries > MLX5_MAX_QUEUE_ENTRIES || entry_size > 512 || ucmd.reserved0 ||
	    ucmd.reserved1 || request_get(request, FIELD_MAX_TAGS) > MAX_TAGS)
		return -EINVAL;
	if (srq->cq && mlx5_file(srq->object.file)->cqe_version && ucmd.uidx >= MAX_USER_INDEX)
		return -EINVAL;
	*user_index = ucmd.uidx;
	srq->driver_data = user_index;
	srq->entry_size = entry_size;
	srq->entries = entries - 1;
	error = pin_memory(&srq->object.pins[PIN_QUEUE], ucmd.buf_addr, entries * entry_size, 0);
	error = error ?: pin_doorbell(&srq->object, request, ucmd.db_addr);
	return error ?: REPLY(request, (struct mlx5_ib_create_srq_resp){ srq->number });
}

/* mlx5_ib_create_wq(), which only an Ethernet port has. */
int fake_mlx5_create_wq(struct wq *wq, struct uverbs_request *request)
{
	struct mlx5_ib_create_wq ucmd;
	int error;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (!has_ethernet(wq->object.device) || ucmd.comp_mask & ~MLX5_IB_CREATE_WQ_STRIDING_RQ)
		return -EOPNOTSUPP;
	if (wq->entries > MLX5_MAX_QUEUE_ENTRIES || !ucmd.rq_wqe_count ||
	    ucmd.rq_wqe_count > MLX5_MAX_QUEUE_ENTRIES || ucmd.rq_wqe_shift > 9)
		return -EINVAL;
	error = pin_memory(&wq->object.pins[PIN_QUEUE], ucmd.buf_addr,
			   (uint64_t)ucmd.rq_wqe_count << ucmd.rq_wqe_shift, 0);
	error = error ?: pin_doorbell(&wq->object, request, ucmd.db_addr);
	return error ?:
		       REPLY(request, (struct mlx5_ib_create_wq_resp){
					      sizeof(struct mlx5_ib_create_wq_resp) });
}

/* mlx5_ib_create_flow() */
int fake_mlx5_create_flow(struct uobject *flow, const struct qp *qp,
			  const struct ib_uverbs_flow_attr *attr, struct uverbs_request *request)
{
	struct mlx5_ib_create_flow ucmd;

	(void)qp, (void)attr;
	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (ucmd.ncounters_data > 1 ||
	    request_size(request, FIELD_DRIVER_IN) <
		    sizeof(ucmd) + ucmd.ncounters_data * sizeof(*ucmd.data))
		return -EINVAL;
	/* An InfiniBand port has no table to put the rule in. */
	return has_ethernet(flow->device) ? 0 : -EOPNOTSUPP;
}

/* mlx5_ib_create_ah(): on RoCE the library asks for the port's MAC. */
int fake_mlx5_create_ah(struct ah *ah, struct uverbs_request *request)
{
	(void)ah;
	return REPLY(request,
		     (struct mlx5_ib_create_ah_resp){ sizeof(struct mlx5_ib_create_ah_resp),
						      { 2, 0, 0, 0, 0, 1 } });
}
