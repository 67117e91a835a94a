/* rxe: the device, and making its objects. */
#include <string.h>

#include "mock/providers/rxe/rxe.h"

#define MAX_WORK_REQUESTS (1 << 20)
#define MAX_SGE 32
#define MAX_SRQ_SGE 27
#define MAX_CQE 32767
#define CACHE_LINE 64
#define MTU_1024 3
#define MR_ACCESS                                                                                \
	(IB_UVERBS_ACCESS_LOCAL_WRITE | IB_UVERBS_ACCESS_REMOTE_WRITE |                          \
	 IB_UVERBS_ACCESS_REMOTE_READ | IB_UVERBS_ACCESS_REMOTE_ATOMIC |                         \
	 IB_UVERBS_ACCESS_MW_BIND | IB_UVERBS_ACCESS_ON_DEMAND | IB_UVERBS_ACCESS_FLUSH_GLOBAL | \
	 IB_UVERBS_ACCESS_FLUSH_PERSISTENT | IB_UVERBS_ACCESS_OPTIONAL_RANGE)

static unsigned int capable_access(const struct device *device)
{
	bool on_demand = kernel_since(6, 15) && device_setting(device, SETTING_ODP) != ODP_OFF;

	return IB_UVERBS_ACCESS_FLUSH_GLOBAL | IB_UVERBS_ACCESS_FLUSH_PERSISTENT |
	       (on_demand ? IB_UVERBS_ACCESS_ON_DEMAND : 0);
}

static bool has_verb(const struct device *device, enum verb verb)
{
	(void)device;
	return verb != VERB_ALLOC_MW || kernel_since(5, 14);
}

static void describe_device(const struct device *device,
			    struct ib_uverbs_ex_query_device_resp *reply,
			    struct uverbs_request *request)
{
	(void)device, (void)request;
	reply->base.vendor_id = 0xffffff;
	reply->base.max_qp_wr = MAX_WORK_REQUESTS;
	reply->base.max_sge = MAX_SGE;
	reply->base.max_cqe = MAX_CQE;
	reply->base.max_srq_wr = MAX_WORK_REQUESTS;
	reply->base.max_srq_sge = MAX_SRQ_SGE;
	reply->base.max_sge_rd = MAX_SGE;
	reply->base.atomic_cap = 1;
}

static void describe_port(const struct device *device, struct ib_uverbs_query_port_resp *reply)
{
	(void)device;
	reply->active_mtu = MTU_1024;
}

/* rxe_reg_user_mr() */
static int reg_user_mr(struct mr *mr, const struct mr_attr *attr)
{
	struct pin **pin = &mr->holder.object.pins[0];

	if (attr->dmah || attr->access & ~MR_ACCESS)
		return -EOPNOTSUPP;
	if (!(attr->access & IB_UVERBS_ACCESS_ON_DEMAND)) {
		int error = pin_memory(pin, attr->start, attr->length, attr->access);

		/* rxe_mr_fill_pages_from_sgt(): no memory here is persistent. */
		return !error && attr->access & IB_UVERBS_ACCESS_FLUSH_PERSISTENT ? -EINVAL : error;
	}
	if (!attr->start && attr->length == UINT64_MAX)
		return -EINVAL;
	return pin_on_demand(pin, attr->start, attr->length, attr->access);
}

/* rxe_queue_init() and do_mmap_info(). Rounds @entries up to what the ring holds. */
static int new_ring(struct uobject *object, unsigned int slot, uint32_t *entries, size_t entry_size,
		    struct mminfo *place)
{
	uint64_t slots = power_of_two_above(*entries + 1ULL);
	uint64_t *offsets_used = object->device->driver_data, offset = PAGE_BYTES + *offsets_used;
	struct rxe_queue_buf *ring;
	struct map_entry *entry;

	entry_size = power_of_two_above(MAX(entry_size, CACHE_LINE));
	entry = map_entry_add(object->file, offset, buffer_new(sizeof(*ring) + slots * entry_size));
	if (!entry)
		return -ENOMEM;
	entry->once = true;
	object->entries[slot] = entry;
	ring = (struct rxe_queue_buf *)entry->buffer->data;
	ring->log2_elem_size = __builtin_ctzl(entry_size);
	ring->index_mask = slots - 1;
	*entries = slots - 1;
	*place = (struct mminfo){ .offset = offset, .size = entry->buffer->size };
	*offsets_used += entry->buffer->size;
	return 0;
}

/* rxe_queue_resize(): what the ring holds moves to the start of a new one. */
static int resize_ring(struct uobject *object, uint32_t *entries, uint32_t wanted,
		       struct mminfo *place)
{
	struct rxe_queue_buf *old = ring_of(object, 0), *new;
	size_t entry_size = 1UL << old->log2_elem_size;
	int error;

	if (power_of_two_above(wanted + 1ULL) <= ring_count(old))
		return -EINVAL;
	error = new_ring(object, 1, &wanted, entry_size, place);
	if (error)
		return error;
	new = ring_of(object, 1);
	for (; new->producer_index < ring_count(old); new->producer_index++)
		memcpy(entry_at(new, new->producer_index),
		       entry_at(old, old->consumer_index + new->producer_index), entry_size);
	old->consumer_index = old->producer_index;
	uobject_replace_entry(object);
	*entries = wanted;
	return 0;
}

/* rxe_create_cq() */
static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	struct rxe_create_cq_resp reply;
	int error;

	if (request_size(request, FIELD_DRIVER_OUT) < sizeof(reply))
		return -EINVAL;
	if (cq->flags)
		return -EOPNOTSUPP;
	if (!cq->entries || cq->entries > MAX_CQE)
		return -EINVAL;
	error = new_ring(&cq->object, 0, &cq->entries, sizeof(struct ib_uverbs_wc), &reply.mi);
	if (!error)
		request_write(request, FIELD_DRIVER_OUT, &reply, sizeof(reply));
	return error;
}

/* rxe_resize_cq() */
static int remake_cq(struct cq *cq, uint32_t entries, struct uverbs_request *request)
{
	struct rxe_resize_cq_resp reply;

	if (request_size(request, FIELD_DRIVER_OUT) < sizeof(reply) || entries > MAX_CQE ||
	    entries < ring_count(ring_of(&cq->object, 0)))
		return -EINVAL;
	return resize_ring(&cq->object, &cq->entries, entries, &reply.mi) ?: REPLY(request, reply);
}

/* rxe_create_qp() */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	struct ib_uverbs_qp_cap *capacity = &qp->capacity;
	struct rxe_create_qp_resp reply = {};
	size_t payload;
	int error;

	if (request_size(request, FIELD_DRIVER_OUT) < sizeof(reply) ||
	    request_has(request, FIELD_DRIVER_IN))
		return -EINVAL;
	if (qp->flags & ~IB_UVERBS_QP_CREATE_SQ_SIG_ALL || qp->type > IB_UVERBS_QPT_UD)
		return -EOPNOTSUPP;
	/* rxe_qp_chk_cap() */
	if (capacity->max_send_wr > MAX_WORK_REQUESTS || capacity->max_send_sge > MAX_SGE ||
	    capacity->max_inline_data > MAX_SGE * sizeof(struct rxe_sge))
		return -EINVAL;
	if (!qp->srq &&
	    (capacity->max_recv_wr > MAX_WORK_REQUESTS || capacity->max_recv_sge > MAX_SGE))
		return -EINVAL;

	payload = MAX(capacity->max_send_sge * sizeof(struct rxe_sge), capacity->max_inline_data);
	capacity->max_send_sge = payload / sizeof(struct rxe_sge);
	capacity->max_inline_data = payload;
	error = new_ring(&qp->object, 0, &capacity->max_send_wr,
			 sizeof(struct rxe_send_wqe) + payload, &reply.sq_mi);
	if (!error && !qp->srq)
		error = new_ring(&qp->object, 1, &capacity->max_recv_wr,
				 sizeof(struct rxe_recv_wqe) +
					 capacity->max_recv_sge * sizeof(struct rxe_sge),
				 &reply.rq_mi);
	if (!error)
		request_write(request, FIELD_DRIVER_OUT, &reply, sizeof(reply));
	return error;
}

/* rxe_create_srq() */
static int make_srq(struct srq *srq, struct uverbs_request *request)
{
	struct rxe_create_srq_resp reply = { .srq_num = srq->number };
	int error;

	if (srq->type != IB_UVERBS_SRQT_BASIC)
		return -EOPNOTSUPP;
	if (!srq->entries || srq->entries > MAX_WORK_REQUESTS || srq->max_sge > MAX_SRQ_SGE)
		return -EINVAL;
	srq->max_sge = MAX(srq->max_sge, 1);
	srq->limit = request_get(request, FIELD_LIMIT);
	error = new_ring(&srq->object, 0, &srq->entries,
			 sizeof(struct rxe_recv_wqe) + srq->max_sge * sizeof(struct rxe_sge),
			 &reply.mi);
	if (!error)
		request_write(request, FIELD_DRIVER_OUT, &reply, sizeof(reply));
	return error;
}

/* rxe_srq_from_attr(). The command has no reply, so the request says where one is to go. */
static int remake_srq(struct srq *srq, uint32_t entries, struct uverbs_request *request)
{
	struct rxe_modify_srq_cmd cmd;
	struct mminfo place;
	int error;

	request_read(request, FIELD_DRIVER_IN, &cmd, sizeof(cmd));
	if (!entries || entries > MAX_WORK_REQUESTS || entries < srq->limit)
		return -EINVAL;
	error = resize_ring(&srq->object, &srq->entries, entries, &place);
	if (error || !cmd.mmap_info_addr)
		return error;
	return copy_to_user(cmd.mmap_info_addr, &place, sizeof(place));
}

/* rxe_srq_chk_attr() holds a new limit to the old size, even in a resize. */
static int change_srq(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t mask = request_get(request, FIELD_FLAGS),
		 limit = request_get(request, FIELD_LIMIT);
	struct srq *srq;
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_SRQ, &srq);

	if (error || (mask & SRQ_LIMIT && limit > srq->entries))
		return error ?: -EINVAL;
	if (mask & SRQ_MAX_WR)
		error = remake_srq(srq, request_get(request, FIELD_ENTRIES), request);
	if (!error && mask & SRQ_LIMIT)
		srq->limit = limit;
	return error;
}

/* rxe_create_ah() */
static int make_ah(struct ah *ah, struct uverbs_request *request)
{
	return REPLY(request, (struct rxe_create_ah_resp){ ah->number });
}

const struct driver driver_rxe = {
	.device_prefix = "rxe",
	.hardware = { { .abi_version = 2, .link = LINK_ROCE } },
	.num_comp_vectors = 2,
	.gids = 1024,
	.device_data_size = sizeof(uint64_t), /* the offsets that it has given out */
	.first_mw_index = 1 << 19,
	.window_types = BIT(1) | BIT(2),
	.missing_events = BIT(ASYNC_QP_REQ_ERR) | BIT(ASYNC_QP_ACCESS_ERR),
	.query_device = describe_device,
	.query_port = describe_port,
	.capable_access = capable_access,
	.has_verb = has_verb,
	.reg_user_mr = reg_user_mr,
	.create_cq = make_cq,
	.resize_cq = remake_cq,
	.create_qp = make_qp,
	.create_srq = make_srq,
	.create_ah = make_ah,
	.queues = &rxe_queues,
	.methods = { [VERB_RING_DOORBELL] = rxe_ring_doorbell, [VERB_MODIFY_SRQ] = change_srq },
};
