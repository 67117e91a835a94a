/* What an id says of its addresses, its path and the attributes for its QP. */
#include <endian.h>
#include <string.h>

#include "mock/cm/cm.h"
#include "mock/providers/driver.h"

#define MTU_4096 5
#define HOP_LIMIT 64
#define PACKET_LIFETIME 16
#define EXACTLY 2 /* a selector in a path record */
#define RATE_10_GBPS 3

/* struct sockaddr_ib */
struct gid_address {
	uint16_t family, pkey;
	uint32_t flow;
	uint8_t gid[16];
	uint64_t service, service_mask, scope;
};

/* As the specification lays it out, big-endian. */
struct packed_path {
	uint32_t service[2];
	uint8_t dgid[16], sgid[16];
	uint16_t dlid, slid;
	uint32_t flow_and_hop_limit;
	uint8_t traffic_class, reversible;
	uint16_t pkey, service_level;
	uint8_t mtu, rate, lifetime, unused[7];
};

static uint16_t lid_of(const struct device *device)
{
	return has_ethernet(device) ? 0 : device->lid;
}

static uint8_t mtu_of(const struct device *device)
{
	struct ib_uverbs_query_port_resp port = { .active_mtu = MTU_4096 };

	if (device->driver->query_port)
		device->driver->query_port(device, &port);
	return port.active_mtu;
}

static uint8_t path_mtu(const struct cm_id *id)
{
	return MIN(mtu_of(id->device), mtu_of(id->remote_device));
}

struct ib_uverbs_ah_attr cm_address_vector(const struct cm_id *id, const struct device *remote)
{
	struct ib_uverbs_ah_attr vector = { .dlid = lid_of(remote), .port_num = 1 };

	if (!port_needs_grh(id->device))
		return vector;
	vector.is_global = true;
	vector.grh.hop_limit = HOP_LIMIT;
	vector.grh.traffic_class = id->type_of_service;
	device_gid(remote, vector.grh.dgid);
	return vector;
}

static bool has_path(const struct cm_id *id)
{
	return id->state >= ID_ROUTE_RESOLVED;
}

static uint16_t put_gid(const struct cm_id *id, const struct device *device,
			const struct endpoint *endpoint, void *to)
{
	struct gid_address address = { AF_IB, DEFAULT_PKEY };

	if (device)
		device_gid(device, address.gid);
	address.service = htobe64((uint64_t)id->port_space << 16 | endpoint->port);
	memcpy(to, &address, sizeof(address));
	return sizeof(address);
}

/* ucma_query_addr() and ucma_query_gid() */
static int query_addresses(const struct cm_request *request, bool as_gids)
{
	struct rdma_ucm_query_addr_resp reply = {};
	const struct cm_id *id = request->id;

	if (request->room < offsetof(struct rdma_ucm_query_addr_resp, ibdev_index))
		return -ENOSPC;
	if (id->device) {
		reply.node_guid = htobe64(id->device->guid);
		reply.ibdev_index = id->device->index;
		reply.port_num = 1;
		reply.pkey = DEFAULT_PKEY;
	}
	reply.src_size = as_gids ? put_gid(id, id->device, &id->source, &reply.src_addr) :
				   endpoint_write(&id->source, &reply.src_addr);
	reply.dst_size = as_gids ?
				 put_gid(id, id->remote_device, &id->destination, &reply.dst_addr) :
				 endpoint_write(&id->destination, &reply.dst_addr);
	return cm_reply(request, request->in.query.response, &reply, sizeof(reply));
}

/* ucma_query_path() */
static int query_path(const struct cm_request *request)
{
	const struct cm_id *id = request->id;
	struct {
		uint32_t count, reserved, flags, unused;
		struct packed_path path;
	} reply = { has_path(id), .flags = IB_PATH_GMP | IB_PATH_PRIMARY | IB_PATH_BIDIRECTIONAL };

	static_assert(sizeof(reply) == sizeof(struct rdma_ucm_query_path_resp) +
					       sizeof(struct ib_path_rec_data),
		      "the reply has one path");
	if (request->room < sizeof(struct rdma_ucm_query_path_resp))
		return -ENOSPC;
	if (has_path(id)) {
		reply.path = (struct packed_path){
			.dlid = htobe16(lid_of(id->remote_device)),
			.slid = htobe16(lid_of(id->device)),
			.flow_and_hop_limit = htobe32(port_needs_grh(id->device) ? HOP_LIMIT : 0),
			.traffic_class = id->type_of_service,
			.reversible = BIT(7),
			.pkey = DEFAULT_PKEY,
			.mtu = EXACTLY << 6 | path_mtu(id),
			.rate = EXACTLY << 6 | RATE_10_GBPS,
			.lifetime = EXACTLY << 6 | PACKET_LIFETIME,
		};
		device_gid(id->remote_device, reply.path.dgid);
		device_gid(id->device, reply.path.sgid);
	}
	return cm_reply(request, request->in.query.response, &reply, sizeof(reply));
}

int cm_query(struct cm_request *request)
{
	uint32_t option = request->in.query.option;

	if (option > RDMA_USER_CM_QUERY_GID)
		return unmodelled(-ENOSYS, "rdma_cm query %u", option);
	return option == RDMA_USER_CM_QUERY_PATH ?
		       query_path(request) :
		       query_addresses(request, option == RDMA_USER_CM_QUERY_GID);
}

/* ucma_query_route(), which does the work of those three for a library that has no AF_IB. */
int cm_query_route(struct cm_request *request)
{
	struct rdma_ucm_query_route_resp reply = {};
	struct ib_user_path_rec *path = reply.ib_route;
	const struct cm_id *id = request->id;

	if (request->room < offsetof(struct rdma_ucm_query_route_resp, ibdev_index))
		return -ENOSPC;
	endpoint_write(&id->source, &reply.src_addr);
	endpoint_write(&id->destination, &reply.dst_addr);
	if (has_path(id)) {
		reply.num_paths = 1;
		*path = (struct ib_user_path_rec){
			.dlid = htobe16(lid_of(id->remote_device)),
			.slid = htobe16(lid_of(id->device)),
			.reversible = 1,
			.mtu = path_mtu(id),
			.hop_limit = port_needs_grh(id->device) ? HOP_LIMIT : 0,
			.traffic_class = id->type_of_service,
			.rate = RATE_10_GBPS,
			.packet_life_time = PACKET_LIFETIME,
		};
	}
	if (id->remote_device)
		device_gid(id->remote_device, path->dgid);
	if (id->device) {
		device_gid(id->device, path->sgid);
		path->pkey = DEFAULT_PKEY;
		reply.node_guid = htobe64(id->device->guid);
		reply.ibdev_index = id->device->index;
		reply.port_num = 1;
	}
	return cm_reply(request, request->in.query.response, &reply, sizeof(reply));
}

/* cma_ib_init_qp_attr() and cm_init_qp_init_attr() */
static void attributes_for_init(const struct cm_id *id, struct ib_uverbs_qp_attr *attr)
{
	attr->qp_attr_mask =
		MASK_STATE | MASK_PKEY | MASK_PORT | (id->is_datagram ? MASK_QKEY : MASK_ACCESS);
	if (id->is_datagram)
		attr->qkey = CM_QKEY;
	else if (id->state >= ID_REQ_SENT)
		attr->qp_access_flags =
			IB_UVERBS_ACCESS_REMOTE_WRITE |
			(id->agreed.responder_resources ?
				 IB_UVERBS_ACCESS_REMOTE_READ | IB_UVERBS_ACCESS_REMOTE_ATOMIC :
				 0);
}

/* cm_init_qp_rtr_attr() and cm_init_qp_rts_attr() */
static void attributes_for_traffic(const struct cm_id *id, struct ib_uverbs_qp_attr *attr)
{
	if (attr->qp_state == QP_RTR) {
		attr->qp_attr_mask =
			MASK_STATE | MASKS_OF_PEER | MASK_MAX_DEST_RD_ATOMIC | MASK_RNR_TIMER;
		attr->ah_attr = cm_address_vector(id, id->remote_device);
		attr->path_mtu = path_mtu(id);
		attr->dest_qp_num = id->agreed.qp_num;
		attr->max_dest_rd_atomic = id->agreed.responder_resources;
		return;
	}
	attr->qp_attr_mask = MASK_STATE | MASK_SQ_PSN | MASK_TIMEOUT | MASK_RETRIES |
			     MASK_RNR_RETRIES | MASK_MAX_RD_ATOMIC;
	attr->timeout = id->ack_timeout;
	attr->retry_cnt = id->agreed.retry_count;
	attr->rnr_retry = id->agreed.rnr_retry_count;
	attr->max_rd_atomic = id->agreed.initiator_depth;
}

/* rdma_init_qp_attr() */
int cm_init_qp_attr(struct cm_request *request)
{
	struct ib_uverbs_qp_attr attr = { .qp_state = request->in.qp.qp_state, .port_num = 1 };
	const struct cm_id *id = request->id;

	if (request->room < sizeof(attr))
		return -ENOSPC;
	if (attr.qp_state > QP_ERR || !id->device)
		return -EINVAL;
	if (id->is_datagram || id->state < ID_REQ_SENT ||
	    (attr.qp_state == QP_INIT && id->state <= ID_ESTABLISHED))
		attributes_for_init(id, &attr);
	else if ((attr.qp_state == QP_RTR || attr.qp_state == QP_RTS) &&
		 id->state >= ID_REQ_RECEIVED && id->state <= ID_ESTABLISHED)
		attributes_for_traffic(id, &attr);
	else
		return -EINVAL;
	return cm_reply(request, request->in.qp.response, &attr, sizeof(attr));
}
