/* Making an id, and its options. */
#include <rdma/ib_user_ioctl_verbs.h>

#include "mock/cm/cm.h"

#define USUAL_ACK_TIMEOUT 17 /* one more than the packets' lifetime */

struct cm_id *cm_id_new(struct cm_channel *channel, uint16_t port_space, bool is_datagram)
{
	struct cm_ports *ports = kernel.ports;
	struct cm_id *id = POOL_NEW(struct cm_id);

	while (id->handle < ports->capacity && ports->ids[id->handle])
		id->handle++;
	ports->ids = pool_grow(ports->ids, &ports->capacity, id->handle, sizeof(void *));
	ports->ids[id->handle] = id;
	id->channel = channel;
	id->port_space = port_space;
	id->is_datagram = is_datagram;
	id->ack_timeout = USUAL_ACK_TIMEOUT;
	return id;
}

/* ucma_create_id() and ucma_get_qp_type() */
int cm_create_id(struct cm_request *request)
{
	const struct rdma_ucm_create_id *in = &request->in.create;
	bool is_datagram = in->ps == RDMA_PS_UDP || in->ps == RDMA_PS_IPOIB;
	struct cm_id *id;

	if (request->room < sizeof(struct rdma_ucm_create_id_resp))
		return -ENOSPC;
	if (!is_datagram && in->ps != RDMA_PS_TCP && in->ps != RDMA_PS_IB)
		return -EINVAL;
	id = cm_id_new(request->channel, in->ps,
		       is_datagram || (in->ps == RDMA_PS_IB && in->qp_type == IB_UVERBS_QPT_UD));
	id->user_handle = in->uid;
	id->devices = devices;
	id->device_count = device_count;
	return cm_reply(request, in->response, &id->handle, sizeof(id->handle));
}

/* ucma_set_option_id() */
int cm_set_option(struct cm_request *request)
{
	const struct rdma_ucm_set_option *in = &request->in.option;
	bool is_byte =
		in->optname == RDMA_OPTION_ID_TOS || in->optname == RDMA_OPTION_ID_ACK_TIMEOUT;
	struct cm_id *id = request->id;
	uint32_t value = 0;

	if (in->level == RDMA_OPTION_IB && in->optname == RDMA_OPTION_IB_PATH)
		return unmodelled(-ENOSYS, "a path record from the caller");
	if (in->level != RDMA_OPTION_ID || in->optname > RDMA_OPTION_ID_ACK_TIMEOUT)
		return -ENOSYS;
	if (in->optlen != (is_byte ? 1 : sizeof(int)))
		return -EINVAL;
	if (copy_from_user(&value, in->optval, in->optlen))
		return -EFAULT;
	switch (in->optname) {
	case RDMA_OPTION_ID_TOS:
		id->type_of_service = value;
		return 0;
	case RDMA_OPTION_ID_ACK_TIMEOUT:
		if (id->is_datagram)
			return -EINVAL;
		id->ack_timeout = value;
		return 0;
	case RDMA_OPTION_ID_REUSEADDR:
		if (id->state != ID_IDLE && (!value || id->state == ID_LISTENING))
			return -EINVAL;
		id->reuses_address = value;
		return 0;
	default:
		if (id->state > ID_BOUND)
			return -EINVAL;
		id->keeps_family = value;
		return 0;
	}
}
