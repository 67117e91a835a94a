/* What most drivers do. */
#include "mock/providers/provider.h"

void plain_alloc_pd(struct pd *pd, struct uverbs_request *request)
{
	request_put(request, FIELD_DRIVER_OUT, pd->number);
}

int plain_create_cq(struct cq *cq, struct uverbs_request *request)
{
	return REPLY(request, (uint64_t)cq->number);
}

/* ib_umem_get() */
static int pin_range(struct pin **pin, const struct registration *registration)
{
	if (registration->dmah || registration->access & IB_UVERBS_ACCESS_ON_DEMAND)
		return -EOPNOTSUPP;
	if (!registration->length)
		return -EINVAL;
	return pin_memory(pin, registration->start, registration->length, registration->access);
}

int plain_reg_user_mr(struct mr *mr, const struct registration *registration)
{
	return pin_range(&mr->holder.object.pins[0], registration);
}

/* ib_umem_dmabuf_get_pinned() */
int plain_reg_dmabuf_mr(struct mr *mr, const struct registration *registration)
{
	if (registration->dmah)
		return -EOPNOTSUPP;
	return pin_dmabuf(&mr->holder.object.pins[0], registration->fd, registration->start,
			  registration->length, registration->access, false);
}

/* In place, so the key stays. */
int plain_rereg_mr(struct mr *mr, unsigned int flags, const struct registration *registration)
{
	struct pin **pin = &mr->holder.object.pins[0], *new_pin = NULL;
	int error;

	/* ib_umem_check_rereg() */
	if (!(flags & REREG_TRANSLATION))
		return access_is_writable(registration->access) && !(*pin)->writable ? -EACCES : 0;
	error = pin_range(&new_pin, registration);
	if (error) {
		pin_release(new_pin);
		return error;
	}
	pin_release(*pin);
	*pin = new_pin;
	return 0;
}
