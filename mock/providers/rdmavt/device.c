/* rdmavt: the devices, and making and resizing their queues. */
#include <string.h>

#include "mock/providers/rdmavt/rdmavt.h"

#define MAX_SRQ_WR 0x1ffff
#define MAX_SRQ_SGE 128

static uint64_t offer_ring(struct uobject *object, uint32_t entries, size_t entry_size)
{
	return uobject_offer(object, sizeof(struct rvt_rwq) + (entries + 1ULL) * entry_size,
			     OFFER_MEMORY);
}

/* Moves what the ring holds to the start of a new one, which the library must then map. */
static int resize_ring(struct uobject *object, uint32_t *entries, uint32_t wanted,
		       size_t entry_size, uint64_t *offset)
{
	struct rvt_rwq *old = ring_of(object), *new;
	uint32_t slots = *entries + 1, used = (slots + old->head.val - old->tail.val) % slots;

	if (wanted < used)
		return -EINVAL;
	*offset = offer_ring(object, wanted, entry_size);
	object->file->starved = false;
	if (!object->entries[1])
		return -ENOMEM;
	new = (struct rvt_rwq *)object->entries[1]->buffer->data;
	for (uint32_t i = 0; i < used; i++)
		memcpy(entry_at(new, i, entry_size),
		       entry_at(old, (old->tail.val + i) % slots, entry_size), entry_size);
	new->head.val = used;
	uobject_replace_entry(object);
	*entries = wanted;
	return 0;
}

static int make_cq(struct cq *cq, struct uverbs_request *request)
{
	return REPLY(request, offer_ring(&cq->object, cq->entries, sizeof(struct ib_uverbs_wc)));
}

/* rvt_resize_cq() */
static int remake_cq(struct cq *cq, uint32_t entries, struct uverbs_request *request)
{
	uint64_t offset;

	return resize_ring(&cq->object, &cq->entries, entries, sizeof(struct ib_uverbs_wc), &offset) ?:
		       REPLY(request, offset);
}

/* rvt_create_qp() */
static int make_qp(struct qp *qp, struct uverbs_request *request)
{
	const struct ib_uverbs_qp_cap *capacity = &qp->capacity;

	if (qp->srq)
		return REPLY(request, (uint64_t)0);
	if (!capacity->max_send_sge && !capacity->max_send_wr && !capacity->max_recv_sge &&
	    !capacity->max_recv_wr)
		return -EINVAL;
	return REPLY(request, offer_ring(&qp->object, capacity->max_recv_wr,
					 receive_size(capacity->max_recv_sge)));
}

/* rvt_create_srq() */
static int make_srq(struct srq *srq, struct uverbs_request *request)
{
	if (srq->type != IB_UVERBS_SRQT_BASIC)
		return -EOPNOTSUPP;
	if (srq->entries - 1 >= MAX_SRQ_WR || srq->max_sge - 1 >= MAX_SRQ_SGE)
		return -EINVAL;
	srq->limit = request_get(request, FIELD_LIMIT);
	return REPLY(request, offer_ring(&srq->object, srq->entries, receive_size(srq->max_sge)));
}

/* rvt_modify_srq(). The command has no reply, so the request says where the offset is to go. */
static int remake_srq(struct srq *srq, uint32_t entries, struct uverbs_request *request)
{
	uint64_t address, offset;
	int error;

	if (entries > MAX_SRQ_WR ||
	    (!(request_get(request, FIELD_FLAGS) & SRQ_LIMIT) && srq->limit > entries))
		return -EINVAL;
	request_read(request, FIELD_DRIVER_IN, &address, sizeof(address));
	if (!address)
		return -EFAULT;
	error = resize_ring(&srq->object, &srq->entries, entries, receive_size(srq->max_sge),
			    &offset);
	return error ?: copy_to_user(address, &offset, sizeof(offset));
}

#define RDMAVT                                                                      \
	.limits = { 0x2ffff,	0x3fff,	 0x60,                                      \
		    UINT32_MAX, 1 << 24, QP_TYPE(RC) | QP_TYPE(UC) | QP_TYPE(UD) }, \
	.offsets = OFFSETS_RISING, .create_cq = make_cq, .resize_cq = remake_cq,    \
	.create_qp = make_qp, .create_srq = make_srq, .resize_srq = remake_srq,     \
	.missing_events = BIT(ASYNC_QP_REQ_ERR) | BIT(ASYNC_QP_ACCESS_ERR),         \
	.queues = &rdmavt_queues, .methods[VERB_RING_DOORBELL] = rdmavt_post_send

const struct driver driver_hfi1verbs = {
	.device_prefix = "hfi1_",
	.hardware = { { 0x8086, 0x24f0, 2, LINK_INFINIBAND } },
	RDMAVT,
};

const struct driver driver_ipathverbs = {
	.device_prefix = "qib",
	.hardware = { { 0x1077, 0x7322, 2, LINK_INFINIBAND } },
	RDMAVT,
};
