/* What most drivers do. */
#include "mock/providers/driver.h"

void plain_alloc_pd(struct pd *pd, struct uverbs_request *request)
{
	request_put(request, FIELD_DRIVER_OUT, pd->number);
}

int plain_create_cq(struct cq *cq, struct uverbs_request *request)
{
	return REPLY(request, (uint64_t)cq->number);
}

/* ib_umem_get() */
static int pin_range(struct pin **pin, const struct mr_attr *attr)
{
	if (attr->dmah || attr->access & IB_UVERBS_ACCESS_ON_DEMAND)
		return -EOPNOTSUPP;
	if (!attr->length)
		return -EINVAL;
	return pin_memory(pin, attr->start, attr->length, attr->access);
}

int plain_reg_user_mr(struct mr *mr, const struct mr_attr *attr)
{
	return pin_range(&mr->holder.object.pins[0], attr);
}

/* ib_umem_dmabuf_get_pinned() */
int plain_reg_dmabuf_mr(struct mr *mr, const struct mr_attr *attr)
{
	if (attr->dmah)
		return -EOPNOTSUPP;
	return pin_dmabuf(&mr->holder.object.pins[0], attr->fd, attr->start, attr->length,
			  attr->access, false);
}

/* In place, so the key stays. The old pages go first, and a failure leaves an MR with none. */
int plain_rereg_mr(struct mr *mr, unsigned int flags, const struct mr_attr *attr)
{
	struct pin **pin = &mr->holder.object.pins[0];
	int error;

	if (!(flags & REREG_TRANSLATION)) {
		if (!*pin)
			return unmodelled(-EINVAL, "a change to an MR that has lost its pages");
		/* ib_umem_check_rereg() */
		return access_is_writable(attr->access) && !(*pin)->writable ? -EACCES : 0;
	}
	pin_release(*pin);
	*pin = NULL;
	error = pin_range(pin, attr);
	if (error) {
		pin_release(*pin);
		*pin = NULL;
	}
	mr->holder.revoked = error;
	return error;
}

/* The key has left the device by the time that a command can fail. */
void plain_after_failure(struct uobject *object, enum verb verb)
{
	if (verb == VERB_REREG_MR)
		((struct mr *)object)->holder.revoked = true;
}
