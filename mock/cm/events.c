/* The queue of a channel's events. */
#include <string.h>

#include "mock/cm/cm.h"

static void enqueue(struct cm_channel *channel, struct cm_event *event)
{
	struct cm_event **end = &channel->first;

	while (*end)
		end = &(*end)->next;
	*end = event;
	event->next = NULL;
	file_wake(&channel->file);
}

/* ucma_event_handler(). A connection request is the listener's event, and names the new id. */
struct cm_event *cm_raise(struct cm_id *id, enum cm_event_type type, int status)
{
	struct cm_event *event = POOL_NEW(struct cm_event);

	event->id = type == CM_CONNECT_REQUEST ? id->listener : id;
	event->reply =
		(struct rdma_ucm_event_resp){ event->id->user_handle, id->handle, type, status };
	if (event->reply.uid)
		enqueue(event->id->channel, event);
	return event;
}

void cm_move_events(struct cm_id *id, const struct cm_group *group, struct cm_channel *channel)
{
	if (channel == id->channel)
		return;
	for (struct cm_event **link = &id->channel->first, *event; (event = *link);) {
		if (event->id != id || (group && event->group != group)) {
			link = &event->next;
			continue;
		}
		*link = event->next;
		if (!channel)
			continue;
		if (event->reply.event == CM_CONNECT_REQUEST)
			kernel.ports->ids[event->reply.id]->channel = channel;
		enqueue(channel, event);
	}
}

/* ucma_get_event(). Whoever has the descriptor does the waiting. */
int cm_get_event(struct cm_request *request)
{
	struct cm_event *event = request->channel->first;

	if (request->room < offsetof(struct rdma_ucm_event_resp, reserved))
		return -ENOSPC;
	if (!event)
		return -EAGAIN;
	if (cm_reply(request, request->in.get_event.response, &event->reply, sizeof(event->reply)))
		return -EFAULT;
	request->channel->first = event->next;
	event->id->events_read++;
	if (event->group)
		event->group->events_read++;
	if (event->reply.event == CM_CONNECT_REQUEST)
		kernel.ports->ids[event->reply.id]->listener = NULL;
	return 0;
}

/* ucma_write_cm_event() */
int cm_write_event(struct cm_request *request)
{
	const __typeof__(request->in.own_event) *in = &request->in.own_event;

	if (in->event != CM_USER && in->event != CM_INTERNAL)
		return -EINVAL;
	memcpy(&cm_raise(request->id, in->event, (int)in->status)->reply.param, in->argument,
	       sizeof(in->argument));
	return 0;
}
