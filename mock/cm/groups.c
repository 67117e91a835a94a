/* Joining and leaving multicast groups. */
#include <string.h>

#include "mock/cm/cm.h"

#define MULTICAST_QPN 0xffffff
#define FIRST_MULTICAST_LID 0xc000

/* cma_set_mgid() and cma_iboe_set_mgid(): the last bytes of the IP address name the group. */
static struct ib_uverbs_ah_attr vector_of(const struct cm_id *id, const struct endpoint *group)
{
	struct ib_uverbs_ah_attr vector = {
		.grh = { .dgid = { 0xff, 0x12, 0x40, 0x01, 0xff, 0xff }, .hop_limit = 1 },
		.dlid = has_ethernet(id->device) ? 0 : FIRST_MULTICAST_LID,
		.is_global = true,
		.port_num = 1,
	};

	memcpy(vector.grh.dgid + 12, group->ip.s6_addr + 12, 4);
	return vector;
}

/* ucma_process_join() */
static int join(struct cm_request *request, const void *address, uint64_t user_handle,
		uint64_t response)
{
	struct cm_id *id = request->id;
	struct cm_group *group;
	struct endpoint wanted;
	struct cm_event *event;

	if (request->room < sizeof(struct rdma_ucm_create_id_resp))
		return -ENOSPC;
	if (!endpoint_read(&wanted, address))
		return wanted.family == AF_IB ? unmodelled(-EINVAL, "an AF_IB address") : -EINVAL;
	if (!id->device || !id->is_datagram ||
	    (id->state != ID_BOUND && id->state != ID_ADDR_RESOLVED))
		return -EINVAL;
	group = POOL_NEW(struct cm_group);
	*group = (struct cm_group){ kernel.ports->last_group++, .next = id->groups };
	id->groups = group;
	event = cm_raise(id, CM_MULTICAST_JOIN, 0);
	event->group = group;
	event->reply.uid = user_handle;
	event->reply.id = group->handle;
	event->reply.param.ud =
		(struct rdma_ucm_ud_param){ MULTICAST_QPN, CM_QKEY, vector_of(id, &wanted) };
	return cm_reply(request, response, &group->handle, sizeof(group->handle));
}

int cm_join_ip(struct cm_request *request)
{
	const struct rdma_ucm_join_ip_mcast *in = &request->in.join_ip;

	return join(request, &in->addr, in->uid, in->response);
}

int cm_join(struct cm_request *request)
{
	const struct rdma_ucm_join_mcast *in = &request->in.join;

	return in->join_flags < RDMA_MC_JOIN_FLAG_RESERVED ?
		       join(request, &in->addr, in->uid, in->response) :
		       -EINVAL;
}

/* ucma_leave_multicast() */
int cm_leave(struct cm_request *request)
{
	for_each_id(id) {
		struct cm_group **link = &id->groups, *group;

		while (*link && (*link)->handle != request->in.destroy.id)
			link = &(*link)->next;
		group = *link;
		if (!group)
			continue;
		if (id->channel != request->channel)
			return -EINVAL;
		*link = group->next;
		cm_move_events(id, group, NULL);
		return cm_reply(request, request->in.destroy.response, &group->events_read,
				sizeof(group->events_read));
	}
	return -ENOENT;
}
