/* The messages between two ids, by their names in the specification: REQ, REP, RTU, REJ and DREQ.
 */
#include <string.h>

#include "mock/cm/cm.h"

/* The private data of each message, less the header that the kernel puts in a request. */
#define REQ_BYTES 56
#define REP_BYTES 196
#define REJ_BYTES 148
#define SIDR_REQ_BYTES 180
#define SIDR_REP_BYTES 136

#define MAX_RETRIES 7
#define TIMEWAIT_MILLISECONDS 2000

/* As enum ib_cm_rej_reason, and for datagrams enum ib_cm_sidr_status. */
enum {
	REJ_TIMEOUT = 4,
	REJ_INVALID_SERVICE_ID = 8,
	REJ_CONSUMER_DEFINED = 28,
	REJ_VENDOR_OPTION = 35,
	SIDR_UNSUPPORTED = 1,
	SIDR_REJECT = 2,
};

/* The whole field is delivered, however little of it the sender has filled. */
static void put_private_data(struct cm_event *event, const uint8_t *data, size_t size, size_t whole)
{
	struct rdma_ucm_conn_param *connection = &event->reply.param.conn;
	struct rdma_ucm_ud_param *datagram = &event->reply.param.ud;

	memcpy(event->id->is_datagram ? datagram->private_data : connection->private_data, data,
	       size);
	*(event->id->is_datagram ? &datagram->private_data_len : &connection->private_data_len) =
		whole;
}

/* One side's initiator is the other's responder. */
static void offer(struct cm_id *peer, struct cm_event *event, const struct rdma_ucm_conn_param *own)
{
	struct rdma_ucm_conn_param *theirs = &event->reply.param.conn;

	peer->agreed.qp_num = theirs->qp_num = own->qp_num;
	peer->agreed.responder_resources = theirs->responder_resources = own->initiator_depth;
	peer->agreed.initiator_depth = theirs->initiator_depth = own->responder_resources;
	peer->agreed.rnr_retry_count = theirs->rnr_retry_count =
		MIN(own->rnr_retry_count, MAX_RETRIES);
	theirs->flow_control = own->flow_control;
	theirs->srq = own->srq;
}

static void part(struct cm_id *id, enum cm_state state)
{
	struct cm_id *peer = id->peer;

	id->state = peer->state = state;
	id->peer = peer->peer = NULL;
}

static struct cm_id *arrive(struct cm_id *id, struct cm_id *listener, struct device *device)
{
	struct cm_id *passive = cm_id_new(listener->channel, id->port_space, id->is_datagram);

	passive->listener = listener;
	passive->devices = listener->devices;
	passive->device_count = listener->device_count;
	passive->device = id->remote_device = device;
	passive->remote_device = id->device;
	passive->source = id->destination;
	passive->destination = id->source;
	passive->ack_timeout = id->ack_timeout;
	passive->type_of_service = id->type_of_service;
	passive->agreed.retry_count = id->agreed.retry_count;
	passive->state = ID_REQ_RECEIVED;
	passive->peer = id;
	id->peer = passive;
	id->state = ID_REQ_SENT;
	return passive;
}

/* rdma_connect(). A request that finds the backlog full is sent again, so that sets no limit. */
int cm_connect(struct cm_request *request)
{
	const struct rdma_ucm_conn_param *own = &request->in.connect.conn_param;
	struct cm_id *id = request->id, *listener;
	size_t whole = id->is_datagram ? SIDR_REQ_BYTES : REQ_BYTES;
	struct cm_event *event;
	struct device *device;

	if (!own->valid || id->state != ID_ROUTE_RESOLVED || own->private_data_len > whole)
		return -EINVAL;
	listener = cm_find_listener(id);
	device = listener ? cm_choose_device(listener, id->device) : NULL;
	id->agreed = *own;
	id->agreed.retry_count = MIN(own->retry_count, MAX_RETRIES);
	id->state = ID_CLOSED;
	if (!listener) {
		cm_raise(id, id->is_datagram ? CM_UNREACHABLE : CM_REJECTED,
			 id->is_datagram ? SIDR_UNSUPPORTED : REJ_INVALID_SERVICE_ID);
		return 0;
	}
	if (!device || (network && !network->joins(id->device, device))) {
		cm_raise(id, CM_UNREACHABLE, -ETIMEDOUT);
		return 0;
	}
	event = cm_raise(arrive(id, listener, device), CM_CONNECT_REQUEST, 0);
	put_private_data(event, own->private_data, own->private_data_len, whole);
	if (id->is_datagram)
		return 0;
	offer(id->peer, event, own);
	event->reply.param.conn.retry_count = id->agreed.retry_count;
	event->reply.ece = request->in.connect.ece;
	return 0;
}

/* cma_sidr_rep_handler(): a datagram's "connection" only tells where to send. */
static void answer_datagram(struct cm_id *id, const struct rdma_ucm_conn_param *own)
{
	struct cm_event *event = cm_raise(id->peer, CM_ESTABLISHED, 0);

	event->reply.param.ud.qp_num = own->qp_num;
	event->reply.param.ud.qkey = CM_QKEY;
	event->reply.param.ud.ah_attr = cm_address_vector(id->peer, id->device);
	put_private_data(event, own->private_data, own->private_data_len, SIDR_REP_BYTES);
	part(id, ID_CLOSED);
}

static int establish(struct cm_id *id, struct cm_id *passive)
{
	id->state = id->peer->state = ID_ESTABLISHED;
	cm_raise(passive, CM_ESTABLISHED, 0);
	return 0;
}

/* rdma_accept(): a REP, or with no parameters the RTU that answers one. */
int cm_accept(struct cm_request *request)
{
	const struct rdma_ucm_conn_param *own = &request->in.accept.conn_param;
	struct cm_id *id = request->id;
	struct cm_event *event;

	if (!own->valid && id->state == ID_REP_RECEIVED && id->peer->state == ID_ESTABLISHED) {
		id->state = ID_ESTABLISHED;
		return 0;
	}
	if (!own->valid)
		return id->state == ID_REP_RECEIVED ? establish(id, id->peer) : -EINVAL;
	if (id->state != ID_REQ_RECEIVED ||
	    own->private_data_len > (id->is_datagram ? SIDR_REP_BYTES : REP_BYTES))
		return -EINVAL;
	id->user_handle = request->in.accept.uid;
	if (id->is_datagram) {
		answer_datagram(id, own);
		return 0;
	}
	id->agreed.responder_resources = own->responder_resources;
	id->agreed.initiator_depth = own->initiator_depth;
	id->state = ID_REP_SENT;
	id->peer->state = ID_REP_RECEIVED;
	event = cm_raise(id->peer, CM_CONNECT_RESPONSE, 0);
	offer(id->peer, event, own);
	put_private_data(event, own->private_data, own->private_data_len, REP_BYTES);
	event->reply.ece = request->in.accept.ece;
	return 0;
}

/* cm_establish(): a packet has come before the RTU. */
int cm_notify(struct cm_request *request)
{
	struct cm_id *id = request->id;

	if (id->state != ID_REP_SENT)
		return id->state == ID_ESTABLISHED ? -EISCONN : -EINVAL;
	id->state = ID_ESTABLISHED;
	cm_raise(id, CM_ESTABLISHED, 0);
	return 0;
}

static void refuse(struct cm_id *id, int reason, const uint8_t *data, size_t size)
{
	put_private_data(cm_raise(id->peer, id->is_datagram ? CM_UNREACHABLE : CM_REJECTED,
				  id->is_datagram ? SIDR_REJECT : reason),
			 data, size, id->is_datagram ? SIDR_REP_BYTES : REJ_BYTES);
	part(id, ID_CLOSED);
}

int cm_reject(struct cm_request *request)
{
	const struct rdma_ucm_reject *in = &request->in.reject;
	int reason = in->reason ?: REJ_CONSUMER_DEFINED;
	struct cm_id *id = request->id;

	if ((reason != REJ_CONSUMER_DEFINED && reason != REJ_VENDOR_OPTION) ||
	    id->state < ID_REQ_SENT || id->state > ID_REP_RECEIVED ||
	    in->private_data_len > (id->is_datagram ? SIDR_REP_BYTES : REJ_BYTES))
		return -EINVAL;
	refuse(id, reason, in->private_data, in->private_data_len);
	return 0;
}

static void leave_timewait(void *argument)
{
	struct cm_id *id = argument;

	if (id->state != ID_TIMEWAIT)
		return;
	id->state = ID_CLOSED;
	cm_raise(id, CM_TIMEWAIT_EXIT, 0);
}

/* A DREQ, and the DREP that the peer's kernel sends at the latest when its id goes. */
static void disconnect(struct cm_id *id)
{
	struct cm_id *both[] = { id->peer, id };

	part(id, ID_TIMEWAIT);
	for (size_t i = 0; i < ARRAY_SIZE(both); i++) {
		cm_raise(both[i], CM_DISCONNECTED, 0);
		if (network)
			network->later(TIMEWAIT_MILLISECONDS, leave_timewait, both[i]);
	}
}

/* rdma_disconnect() hides whether there was anything to send. */
int cm_disconnect(struct cm_request *request)
{
	struct cm_id *id = request->id;

	if (id->state < ID_REQ_SENT && id->state != ID_LISTENING)
		return -EINVAL;
	if (id->state == ID_ESTABLISHED)
		disconnect(id);
	return 0;
}

/* cm_destroy_id(): the peer is told, in whatever way the state allows. */
static void abandon(struct cm_id *id)
{
	if (id->state == ID_ESTABLISHED)
		disconnect(id);
	else if (id->state == ID_REQ_SENT && id->is_datagram)
		part(id, ID_CLOSED);
	else if (id->peer)
		refuse(id, id->state == ID_REQ_SENT ? REJ_TIMEOUT : REJ_CONSUMER_DEFINED,
		       (const uint8_t *)"", 0);
}

/* ucma_destroy_private_ctx(). Requests that nobody has read go with their listener. */
void cm_destroy(struct cm_id *id)
{
	abandon(id);
	cm_move_events(id, NULL, NULL);
	id->state = ID_DESTROYED;
	kernel.ports->ids[id->handle] = NULL;
	for_each_id(other)
		if (other->listener == id)
			cm_destroy(other);
}

/* cma_process_remove() */
void cm_remove_device(const struct device *device)
{
	for_each_id(id) {
		if (id->device != device)
			continue;
		cm_raise(id, CM_DEVICE_REMOVAL, 0);
		id->user_handle = 0;
		abandon(id);
		id->state = ID_REMOVED;
		id->has_port = false;
	}
}

void cm_sever(const struct device *one, const struct device *other)
{
	for_each_id(id)
		if (id->state == ID_ESTABLISHED && id->device == one && id->remote_device == other)
			disconnect(id);
}
