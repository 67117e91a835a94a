/* mlx5: creating CQs and QPs over the library's memory. */
#include "mock/providers/mlx5/mlx5.h"

#define DOORBELL_RECORD_BYTES 8

#define MAX_USER_INDEX 0xffffff
#define CQ_FLAGS                                                                         \
	(MLX5_IB_CREATE_CQ_FLAGS_CQE_128B_PAD | MLX5_IB_CREATE_CQ_FLAGS_UAR_PAGE_INDEX | \
	 MLX5_IB_CREATE_CQ_FLAGS_REAL_TIME_TS)
#define QP_FLAGS                                                                              \
	(MLX5_QP_FLAG_SIGNATURE | MLX5_QP_FLAG_SCATTER_CQE | MLX5_QP_FLAG_ALLOW_SCATTER_CQE | \
	 MLX5_QP_FLAG_BFREG_INDEX | MLX5_QP_FLAG_UAR_PAGE_INDEX)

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
	request_put(request, FIELD_DRIVER_OUT, cq->number);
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

/* mlx5_ib_create_qp() */
int fake_mlx5_create_qp(struct qp *qp, struct uverbs_request *request)
{
	const struct uverbs_file *file = qp->object.file;
	struct mlx5_ib_create_qp_resp reply = {};
	struct pin **pins = qp->object.pins;
	struct mlx5_ib_create_qp ucmd;
	struct mlx5_queue_pair *state;
	uint64_t receive, send;
	int error;

	if (qp->type > IB_UVERBS_QPT_RAW_PACKET || qp->rwq_table)
		return unmodelled(-EOPNOTSUPP, "a QP of type %u", qp->type);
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
	if (!queues_are_valid(qp, &ucmd) || !qp_has_uar(file, &ucmd))
		return -EINVAL;

	qp->driver_data = state = POOL_NEW(struct mlx5_queue_pair);
	*state = (struct mlx5_queue_pair){ ucmd.sq_wqe_count, ucmd.rq_wqe_count, ucmd.rq_wqe_shift,
					   mlx5_file(file)->cqe_version ? ucmd.uidx : 0,
					   ucmd.flags & MLX5_QP_FLAG_SIGNATURE };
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
		request_write(request, FIELD_DRIVER_OUT, &reply, sizeof(reply));
	return error;
}

/* mlx5_ib_create_srq() */
int fake_mlx5_create_srq(struct srq *srq, struct uverbs_request *request)
{
	uint64_t entries = power_of_two_above(srq->entries + 1ULL);
	struct mlx5_ib_create_srq ucmd;
	int error;

	if (srq->type != IB_UVERBS_SRQT_BASIC)
		return unmodelled(-EOPNOTSUPP, "an SRQ for XRC or tag matching");
	srq->entry_size = MAX(power_of_two_above(16 + 16ULL * MIN(srq->max_sge, UINT16_MAX)), 32);
	if (entries > MLX5_MAX_QUEUE_ENTRIES || srq->entry_size > 512)
		return -EINVAL;
	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	error = pin_memory(&srq->object.pins[PIN_QUEUE], ucmd.buf_addr, entries * srq->entry_size,
			   0);
	error = error ?: pin_doorbell(&srq->object, request, ucmd.db_addr);
	srq->entries = entries - 1;
	if (!error)
		request_put(request, FIELD_DRIVER_OUT, srq->number);
	return error;
}
