/* librdmacm, with both sides in one process. */
#include <arpa/inet.h>
#include <rdma/rdma_cma.h>

#include "verbs.h"

static struct rdma_event_channel *channel;
static struct sockaddr_in address = { AF_INET };

/* It stays valid until the next. */
static struct rdma_cm_event *expect(enum rdma_cm_event_type type)
{
	static struct rdma_cm_event copy;
	static char data[256];
	struct rdma_cm_event *event;

	NEED(!rdma_get_cm_event(channel, &event));
	if (event->event != type)
		fprintf(stderr, "%s came\n", rdma_event_str(event->event));
	NEED(event->event == type);
	copy = *event;
	if (event->param.conn.private_data)
		copy.param.conn.private_data = memcpy(data, event->param.conn.private_data,
						      event->param.conn.private_data_len);
	rdma_ack_cm_event(event);
	return &copy;
}

static struct rdma_cm_id *new_id(void)
{
	struct rdma_cm_id *id;

	NEED(!rdma_create_id(channel, &id, NULL, RDMA_PS_TCP));
	return id;
}

static struct rdma_cm_id *with_qp(struct rdma_cm_id *id)
{
	NEED(!rdma_create_qp(
		id, NULL,
		&(struct ibv_qp_init_attr){ .cap = { 1, 1, 1, 1 }, .qp_type = IBV_QPT_RC }));
	return id;
}

static void drop(struct rdma_cm_id *id)
{
	if (id->qp)
		rdma_destroy_qp(id);
	NEED(!rdma_destroy_id(id));
}

static struct rdma_cm_id *call(void)
{
	struct rdma_cm_id *id = new_id();

	NEED(!rdma_resolve_addr(id, NULL, (struct sockaddr *)&address, 100));
	expect(RDMA_CM_EVENT_ADDR_RESOLVED);
	NEED(!rdma_resolve_route(id, 100));
	expect(RDMA_CM_EVENT_ROUTE_RESOLVED);
	NEED(!rdma_connect(with_qp(id),
			   &(struct rdma_conn_param){ "hello", 6, .responder_resources = 3 }));
	return id;
}

static struct rdma_cm_id *answer(void)
{
	const struct rdma_cm_event *event = expect(RDMA_CM_EVENT_CONNECT_REQUEST);

	NEED(!strcmp(event->param.conn.private_data, "hello") &&
	     event->param.conn.initiator_depth == 3);
	return event->id;
}

static void refusals(void)
{
	struct rdma_cm_id *active = call(), *passive = answer(), *other = new_id();
	const struct rdma_cm_event *event;

	NEED(rdma_bind_addr(other, (struct sockaddr *)&address) && errno == EADDRINUSE);
	NEED(!rdma_reject(passive, "no", 3));
	event = expect(RDMA_CM_EVENT_REJECTED);
	NEED(event->id == active && event->status == 28 &&
	     !strcmp(event->param.conn.private_data, "no"));
	NEED(!rdma_resolve_addr(other, NULL,
				(struct sockaddr *)&(struct sockaddr_in){
					AF_INET, 1, { inet_addr("198.51.100.77") } },
				100));
	expect(RDMA_CM_EVENT_ADDR_ERROR);
	drop(active);
	drop(passive);
	drop(other);
}

static void connection(bool in_order)
{
	struct rdma_cm_id *active = call(), *passive = with_qp(answer());

	NEED(!rdma_accept(passive, NULL));
	NEED(expect(RDMA_CM_EVENT_ESTABLISHED)->id == active);
	NEED(expect(RDMA_CM_EVENT_ESTABLISHED)->id == passive);
	if (in_order)
		NEED(!rdma_disconnect(active));
	drop(active);
	NEED(expect(RDMA_CM_EVENT_DISCONNECTED)->id == passive);
	drop(passive);
}

int main(int count, char **arguments)
{
	struct rdma_cm_id *listener;

	channel = NEED(rdma_create_event_channel());
	listener = new_id();
	address.sin_addr.s_addr = inet_addr(arguments[NEED(count - 1)]);
	NEED(!rdma_bind_addr(listener, (struct sockaddr *)&address) && !rdma_listen(listener, 4));
	address.sin_port = NEED(rdma_get_src_port(listener));
	refusals();
	connection(true);
	connection(false);
	drop(listener);
	listener = call();
	NEED(expect(RDMA_CM_EVENT_REJECTED)->status == 8);
	drop(listener);
	rdma_destroy_event_channel(channel);
	return 0;
}
