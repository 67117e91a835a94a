/* mlx4: creating queues over the library's memory. */
#include <string.h>

#include "mock/providers/mlx4/mlx4.h"

#define SMALL_CQE_BYTES 32
#define SEGMENT_BYTES 16
#define MAX_LOG_WQES 14
#define MIN_LOG_STRIDE 6
#define MAX_LOG_STRIDE 10
#define MAX_SRQ_SGE 31
#define MAX_LOG_TABLE 7
#define XRC_TARGET_BIT BIT(23)
#define WQ_RESET 0
#define WQ_ERR 2

/* The descriptor knows only the least that a CQ's ring takes, which is @scale times too little. */
static int pin_ring(struct pin **pins, const struct uobject *object,
		    const struct uverbs_request *request, unsigned int scale)
{
	struct event event = { .object = object->type };
	const struct range *ring = &event.pins[PIN_RING], *record = &event.pins[PIN_RECORD];
	int error;

	uverbs_queue_pins(request, &event);
	error = pin_memory(&pins[PIN_RING], ring->start, ring->length * scale,
			   IB_UVERBS_ACCESS_LOCAL_WRITE);
	if (error || !record->length)
		return error;
	/* mlx4_ib_db_map_user() */
	return pin_shared_page(&pins[PIN_RECORD], record->start, record->length, object->file);
}

int fake_mlx4_create_cq(struct cq *cq, struct uverbs_request *request)
{
	unsigned int scale = generation_is(cq->object.device, GENERATION_OLDEST) ? 1 : 2;
	int error;

	if (cq->flags & ~IB_UVERBS_CQ_FLAGS_TIMESTAMP_COMPLETION)
		return -EINVAL;
	error = pin_ring(cq->object.pins, &cq->object, request, scale);
	if (error)
		return error;
	cq->entries = power_of_two_above(cq->entries + 1) - 1;
	cq->entry_size = scale * SMALL_CQE_BYTES;
	mlx4_take_ring(cq);
	return plain_create_cq(cq, request);
}

/* mlx4_ib_resize_cq() */
int fake_mlx4_resize_cq(struct cq *cq, uint32_t entries, struct uverbs_request *request)
{
	struct pin *pins[PIN_RECORD + 1] = {};
	int error;

	entries = power_of_two_above(entries + 1) - 1;
	if (entries == cq->entries)
		return 0;
	error = pin_ring(pins, &cq->object, request, cq->entry_size / SMALL_CQE_BYTES);
	if (error) {
		pin_release(pins[PIN_RING]);
		return error;
	}
	mlx4_leave_ring(cq);
	pin_release(cq->object.pins[PIN_RING]);
	cq->object.pins[PIN_RING] = pins[PIN_RING];
	cq->entries = entries;
	mlx4_take_ring(cq);
	return 0;
}

/* _mlx4_ib_create_qp_rss() and set_qp_rss() */
static int check_rss(const struct qp *qp, const struct uverbs_request *request)
{
	const uint64_t addresses = MLX4_IB_RX_HASH_SRC_IPV4 | MLX4_IB_RX_HASH_SRC_IPV6,
		       ports = MLX4_IB_RX_HASH_SRC_PORT_TCP | MLX4_IB_RX_HASH_SRC_PORT_UDP;
	struct mlx4_ib_create_qp_rss ucmd;
	uint64_t sources;

	if (request_size(request, FIELD_DRIVER_IN) < sizeof(ucmd))
		return -EINVAL;
	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (request_size(request, FIELD_DRIVER_OUT) || ucmd.comp_mask || ucmd.reserved1 ||
	    memcmp(ucmd.reserved, (uint8_t[sizeof(ucmd.reserved)]){}, sizeof(ucmd.reserved)) != 0)
		return -EOPNOTSUPP;
	if (qp->type != IB_UVERBS_QPT_RAW_PACKET || qp->send_cq || qp->capacity.max_send_wr ||
	    ucmd.rx_hash_function != MLX4_IB_RX_HASH_FUNC_TOEPLITZ)
		return -EOPNOTSUPP;
	/* Each source goes with its destination, which is the next bit, and ports with addresses.
	 */
	sources = ucmd.rx_hash_fields_mask & (addresses | ports);
	if (ucmd.rx_hash_fields_mask != (sources | sources << 1))
		return -EOPNOTSUPP;
	return sources & ports && !(sources & addresses) ? -EOPNOTSUPP : 0;
}

/* set_rq_size() */
static int size_receive_queue(struct qp *qp, uint32_t inline_bytes)
{
	struct ib_uverbs_qp_cap *capacity = &qp->capacity;

	if (qp->srq || qp->type == IB_UVERBS_QPT_XRC_INI) {
		capacity->max_recv_sge = 0;
		return capacity->max_recv_wr || inline_bytes ? -EINVAL : 0;
	}
	if (!capacity->max_recv_wr || !capacity->max_recv_sge ||
	    inline_bytes > qp->object.device->driver->limits.max_sge * SEGMENT_BYTES)
		return -EINVAL;
	capacity->max_recv_wr = power_of_two_above(capacity->max_recv_wr);
	capacity->max_recv_sge = power_of_two_above(capacity->max_recv_sge);
	return 0;
}

/* create_qp_common() */
int fake_mlx4_create_qp(struct qp *qp, struct uverbs_request *request)
{
	struct mlx4_ib_create_qp ucmd;

	if (qp->rwq_table)
		return check_rss(qp, request);
	if (qp->type == IB_UVERBS_QPT_XRC_TGT) {
		qp->number |= XRC_TARGET_BIT;
		while (qp_find(qp->object.device, qp->number))
			qp->number++;
		return 0;
	}
	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	/* set_user_sq_size() */
	if (ucmd.log_sq_bb_count > MAX_LOG_WQES || ucmd.log_sq_stride < MIN_LOG_STRIDE ||
	    ucmd.log_sq_stride > MAX_LOG_STRIDE)
		return -EINVAL;
	return size_receive_queue(qp, ucmd.inl_recv_sz) ?:
		       pin_ring(qp->object.pins, &qp->object, request, 1);
}

/* mlx4_ib_create_srq() */
int fake_mlx4_create_srq(struct srq *srq, struct uverbs_request *request)
{
	if (srq->type == IB_UVERBS_SRQT_TM)
		return -EOPNOTSUPP;
	if (srq->entries >= BIT(MAX_LOG_WQES) || srq->max_sge > MAX_SRQ_SGE)
		return -EINVAL;
	srq->entries = power_of_two_above(srq->entries + 1) - 1;
	srq->entry_size = power_of_two_above((MAX(srq->max_sge, 1) + 1ULL) * SEGMENT_BYTES);
	return pin_ring(srq->object.pins, &srq->object, request, 1) ?:
		       REPLY(request, (struct mlx4_ib_create_srq_resp){ srq->number });
}

/* mlx4_ib_release_wqn(): a range that has lost a WQ gives no more numbers. */
static void release_number(struct uobject *object)
{
	struct mlx4_range *range = object->file->driver_data;

	if (((struct wq *)object)->number >= range->first)
		range->next = range->end;
}

/* mlx4_ib_alloc_wqn() */
static int take_number(struct wq *wq, uint32_t range_size)
{
	struct mlx4_range *range = wq->object.file->driver_data;
	uint32_t *reserved = wq->object.device->driver_data;

	if (range->next == range->end) {
		range->first = range->next = MLX4_QPS + align_up(*reserved, range_size);
		range->end = range->first + range_size;
		*reserved = range->end - MLX4_QPS;
	} else if (range_size != 1) {
		return -EINVAL;
	}
	wq->number = range->next++;
	wq->object.release = release_number;
	return 0;
}

/* mlx4_ib_create_wq() and create_rq(). They round the sizes up, but report them as they came. */
int fake_mlx4_create_wq(struct wq *wq, struct uverbs_request *request)
{
	const struct limits *limits = &wq->object.device->driver->limits;
	struct mlx4_ib_create_wq ucmd;

	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (request_size(request, FIELD_DRIVER_OUT) ||
	    wq->flags & ~IB_UVERBS_WQ_FLAGS_SCATTER_FCS || ucmd.comp_mask || ucmd.reserved[0] ||
	    ucmd.reserved[1] || ucmd.reserved[2] || ucmd.log_range_size > MAX_LOG_TABLE)
		return -EOPNOTSUPP;
	if (wq->entries - 1 >= limits->max_wr || wq->max_sge - 1 >= limits->max_sge)
		return -EINVAL;
	return pin_ring(wq->object.pins, &wq->object, request, 1) ?:
		       take_number(wq, BIT(ucmd.log_range_size));
}

/* mlx4_ib_modify_wq() */
int fake_mlx4_modify_wq(struct uverbs_file *file, struct uverbs_request *request)
{
	struct mlx4_ib_modify_wq ucmd;
	struct wq *wq;
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_WQ, &wq);

	if (error)
		return error;
	request_read(request, FIELD_DRIVER_IN, &ucmd, sizeof(ucmd));
	if (ucmd.comp_mask || ucmd.reserved)
		return -EOPNOTSUPP;
	if (wq->state == WQ_RESET && request_get(request, FIELD_STATE) == WQ_ERR)
		return -EINVAL;
	return modify_wq(file, request);
}

/* mlx4_ib_create_rwq_ind_table(): the WQs' numbers count up from a multiple of the table's size. */
int fake_mlx4_create_rwq_table(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t log_size = request_get(request, FIELD_ENTRIES);
	uint32_t handles[BIT(MAX_LOG_TABLE)], first = 0;

	if (log_size > MAX_LOG_TABLE)
		return -EINVAL;
	request_read(request, FIELD_BODY, handles, sizeof(handles));
	for (size_t i = 0; i < BIT(log_size); i++) {
		const struct wq *wq = (struct wq *)uobject_at(file, handles[i]);

		if (!wq || wq->object.type != OBJECT_WQ)
			return -EINVAL;
		first = i ? first : wq->number;
		if (first % BIT(log_size) || wq->number != first + i)
			return -EINVAL;
	}
	return create_rwq_table(file, request);
}
