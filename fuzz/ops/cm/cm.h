/*
 * The ops of librdmacm.
 *
 * That library opens every device for itself, keeps it for the life of the process, and holds the
 * wrappers of whatever it makes there. So its objects mix with no others, but for memory.
 *
 * No call waits for an event, as if each channel had O_NONBLOCK. The kernel's state of an id
 * decides whether most calls succeed, and the ops do not follow it, so those may fail.
 */
#ifndef FUZZ_OPS_CM_CM_H
#define FUZZ_OPS_CM_CM_H

#include "fuzz/helpers/cm.h"
#include "fuzz/ops/compat.h"

#define CM_OP(function, ...) OP(function, .areas = AREA_CM, .needs = CAP(DATA_PATH), __VA_ARGS__)
#define CM_ID OBJECT("id", CM_ID, 0)

/* Whichever call comes first opens the devices. */
#define OPENS_DEVICES "ibv_get_device_list ibv_open_device"
#define MAKES_PD "ibv_alloc_pd ibv_dealloc_pd"
#define MAKES_QP \
	"ibv_create_comp_channel ibv_create_cq ibv_create_qp ibv_create_qp_ex ibv_destroy_cq ibv_destroy_qp"

extern const struct constant hosts[], port_spaces[];

#define HOST CHOICE("host", 3, hosts, 0)
#define CM_PORT NUMBER("port", 2, 1)
#define PORT_SPACE CHOICE("ps", 16, port_spaces, RDMA_PS_TCP)

struct id_state {
	bool is_endpoint; /* rdma_destroy_ep() takes it, with what librdmacm made for it */
	bool listens, is_passive;
	unsigned int events; /* that count as its own, and are not yet acknowledged */
	struct object *qp, *srq;
};

static inline struct id_state *id_state_of(const struct object *id)
{
	return id->resource->state;
}

static inline bool is_synchronous(const struct object *id)
{
	return !model_linked(id, KIND_CM_CHANNEL);
}

/* A request, or the answer to a join: the events that others wait for. */
static inline void id_note_event(struct step *step, const struct rdma_cm_id *id)
{
	if (id->event && (id->event->event == RDMA_CM_EVENT_CONNECT_REQUEST ||
			  id->event->event == RDMA_CM_EVENT_MULTICAST_JOIN ||
			  id->event->event == RDMA_CM_EVENT_MULTICAST_ERROR))
		step->facts |= FACT(HOLDS_EVENT);
}

/* library.c */
/* Every op starts with it. False if the call is to be skipped. */
bool cm_begin(struct step *step);
/* The same for a call that needs its "id" to have a device. */
bool cm_begin_bound(struct step *step);
/* The same for a call that, on a synchronous "id", takes the next event for its own. */
bool cm_begin_completing(struct step *step);
/* For a call that gives 0, or -1 and errno. Returns whether it succeeded. */
bool cm_returned(struct step *step, int result);

/* addresses.c. A template then has them as $host, $port and $service. */
const char *host_of(struct step *step);
int port_of(struct step *step);

/* ids.c. These return the new object, or NULL if @id is. */
struct object *id_made(struct step *step, struct rdma_cm_id *id);
/* After a call that may have made librdmacm acknowledge the request that "id" came with. */
void id_settle_request(struct step *step);

/* multicast.c */
/* Makes each group of @id depend on @qp, or @event on each; the other is NULL. */
void groups_link(const struct object *id, struct object *qp, struct object *event);

/* queues.c */
#define QUEUE_SIZES NUMBER("max_send_wr", 8, 8), NUMBER("max_recv_wr", 8, 8)
void fill_qp_attributes(struct step *step, struct ibv_qp_init_attr *attr, enum ibv_qp_type type);

#endif
