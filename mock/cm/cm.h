/*
 * The connection manager, as /dev/infiniband/rdma_cm shows it: the kernel's ucma.c, cma.c and cm.c.
 *
 * A *channel* is an open file of it. An *id* is like a socket, and its events go to its channel.
 * The messages between two ids take no time, and none is lost.
 *
 * The hosts of a network share the machine's own IP addresses, and so one space of ports. A RoCE
 * device also has the address in its GID, which leads to its host alone.
 */
#ifndef MOCK_CM_CM_H
#define MOCK_CM_CM_H

#include <netinet/in.h>

#include <rdma/rdma_user_cm.h>

#include "abi/cm.h"
#include "mock/device.h"
#include "mock/files/file.h"
#include "mock/memory/address_space.h"

#define CM_MAJOR 10
#define CM_MINOR 122
#define CM_QKEY 0x01234567
#define DEFAULT_PKEY 0xffff

/* As enum rdma_cm_event_type. */
enum cm_event_type {
	CM_ADDR_RESOLVED = 0,
	CM_ADDR_ERROR = 1,
	CM_ROUTE_RESOLVED = 2,
	CM_ROUTE_ERROR = 3,
	CM_CONNECT_REQUEST = 4,
	CM_CONNECT_RESPONSE = 5,
	CM_UNREACHABLE = 7,
	CM_REJECTED = 8,
	CM_ESTABLISHED = 9,
	CM_DISCONNECTED = 10,
	CM_DEVICE_REMOVAL = 11,
	CM_MULTICAST_JOIN = 12,
	CM_TIMEWAIT_EXIT = 15,
	CM_USER = 18,
	CM_INTERNAL = 19,
};

enum cm_state {
	ID_IDLE,
	ID_BOUND,
	ID_LISTENING,
	ID_ADDR_RESOLVED,
	ID_ROUTE_RESOLVED,
	/* From here on, as enum ib_cm_state */
	ID_REQ_SENT,
	ID_REQ_RECEIVED,
	ID_REP_SENT,
	ID_REP_RECEIVED,
	ID_ESTABLISHED,
	ID_TIMEWAIT,
	ID_CLOSED,
	ID_REMOVED, /* its device was */
	ID_DESTROYED,
};

struct endpoint {
	sa_family_t family; /* 0 if there is none yet */
	uint16_t port;
	struct in6_addr ip; /* an IPv4 one is mapped */
};

struct cm_group {
	uint32_t handle, events_read;
	struct cm_group *next;
};

struct cm_id {
	uint32_t handle;
	uint64_t user_handle; /* 0 until a request is accepted, and till then it has no events */
	struct cm_channel *channel;
	enum cm_state state;
	uint32_t events_read;
	struct cm_id *listener; /* to which it came, until the event that says so has been read */
	void *ledger;		/* not the kernel's */

	uint16_t port_space;
	bool is_datagram, has_port, reuses_address, keeps_family;
	struct endpoint source, destination;
	struct device *devices; /* of its host */
	unsigned int device_count;
	struct device *device, *remote_device; /* or NULL */

	struct cm_id *peer;
	struct rdma_ucm_conn_param agreed; /* for its own QP, but for the peer's number */
	uint8_t ack_timeout, type_of_service;
	struct cm_group *groups;
};

struct cm_event {
	struct cm_id *id;
	struct cm_group *group; /* or NULL */
	struct rdma_ucm_event_resp reply;
	struct cm_event *next;
};

struct cm_channel {
	struct file file;
	struct cm_event *first;
};

struct cm_ports {
	struct cm_id **ids; /* by handle */
	size_t capacity;
	uint16_t last_port;
	uint32_t last_group;
};

/* Declares @id. It goes through those of every host. */
#define for_each_id(id)                                                                       \
	for (size_t at_##id = 0; kernel.ports && at_##id < kernel.ports->capacity; at_##id++) \
		for (struct cm_id * (id) = kernel.ports->ids[at_##id]; (id); (id) = NULL)

/* A write() to a channel. What the caller has left out of @in is zero. */
struct cm_request {
	struct cm_channel *channel;
	struct cm_id *id; /* that it names */
	uint16_t room;	  /* for the reply */
	union {
		struct rdma_ucm_create_id create;
		struct rdma_ucm_destroy_id destroy;
		struct rdma_ucm_bind_ip bind_ip;
		struct rdma_ucm_bind bind;
		struct rdma_ucm_resolve_ip resolve_ip;
		struct rdma_ucm_resolve_addr resolve;
		struct rdma_ucm_query query;
		struct rdma_ucm_connect connect;
		struct rdma_ucm_accept accept;
		struct rdma_ucm_reject reject;
		struct rdma_ucm_init_qp_attr qp;
		struct rdma_ucm_join_ip_mcast join_ip;
		struct rdma_ucm_join_mcast join;
		struct rdma_ucm_get_event get_event;
		struct rdma_ucm_set_option option;
		struct rdma_ucm_migrate_id migrate;
		struct {
			uint32_t id, reserved, event, status, argument[2];
		} own_event;
	} in;
};

typedef int cm_handler(struct cm_request *request);

static inline int cm_reply(const struct cm_request *request, uint64_t address, const void *reply,
			   size_t size)
{
	return copy_to_user(address, reply, MIN(size, request->room));
}

/* commands.c */
struct file *cm_open(struct device *unused);
bool file_is_cm_channel(const struct file *file);

/* events.c */
/* Queues an event, whose reply the caller may go on to fill. */
struct cm_event *cm_raise(struct cm_id *id, enum cm_event_type type, int status);
/* Moves the unread events of @id, or only those of @group, to @channel; or drops them. */
void cm_move_events(struct cm_id *id, const struct cm_group *group, struct cm_channel *channel);
cm_handler cm_get_event, cm_write_event;

/* ids.c */
struct cm_id *cm_id_new(struct cm_channel *channel, uint16_t port_space, bool is_datagram);
cm_handler cm_create_id, cm_set_option;

/* addresses.c */
/* False for a family that is not IP. */
bool endpoint_read(struct endpoint *endpoint, const void *socket_address);
/* Returns its size. */
uint16_t endpoint_write(const struct endpoint *endpoint, void *socket_address);
/* The one that would take a request from @id; NULL if there is none. */
struct cm_id *cm_find_listener(const struct cm_id *id);
/* Of @id's host: the device that it has, or else would get, for a link to @remote or to any. */
struct device *cm_choose_device(const struct cm_id *id, const struct device *remote);
cm_handler cm_bind_ip, cm_bind, cm_listen, cm_resolve_ip, cm_resolve_addr, cm_resolve_route;

/* connections.c */
void cm_destroy(struct cm_id *id);
void cm_remove_device(const struct device *device);
/* Ends the connections between two devices, as if each had seen the other die. */
void cm_sever(const struct device *one, const struct device *other);
cm_handler cm_connect, cm_accept, cm_reject, cm_disconnect, cm_notify;

/* queries.c */
/* How @id's device reaches @remote. */
struct ib_uverbs_ah_attr cm_address_vector(const struct cm_id *id, const struct device *remote);
cm_handler cm_query, cm_query_route, cm_init_qp_attr;

/* groups.c */
cm_handler cm_join_ip, cm_join, cm_leave;

#endif
