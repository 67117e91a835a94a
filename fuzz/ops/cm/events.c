/* Events. The program holds each until it acknowledges it, and meanwhile keeps its id. */
#include "fuzz/ops/cm/cm.h"

#define USER_EVENT 18 /* which older headers lack */

KIND(CM_EVENT, .noun = "cm event", .prefix = "event", .c_type = "struct rdma_cm_event *");

/* The state of an event is the id that it has brought, until the program takes that. */
static void get_event(struct step *step)
{
	struct object *owner, *result;
	struct rdma_cm_event *event;
	bool is_request;

	unsure_if(step, true);
	if (!cm_begin(step) ||
	    !cm_returned(step, CALL(step, rdma_get_cm_event(pointer(step, "channel"), &event))))
		return;
	TRACE("event: %s, status %d", rdma_event_str(event->event), event->status);
	result = made(step, event);
	is_request = event->event == RDMA_CM_EVENT_CONNECT_REQUEST;
	owner = model_find(KIND_CM_ID, is_request ? event->listen_id : event->id);
	verify(owner && model_linked(owner, KIND_CM_CHANNEL) == object(step, "channel"),
	       "id of an event");
	model_link(result, owner, USE_NEEDS);
	id_state_of(owner)->events++;
	if (event->event == RDMA_CM_EVENT_MULTICAST_JOIN ||
	    event->event == RDMA_CM_EVENT_MULTICAST_ERROR)
		groups_link(owner, NULL, result);
	if (!is_request)
		return;
	result->resource->state = event->id;
	verify(event->id->context == event->listen_id->context, "context of a new id");
	verify(event->id->verbs, "device of a new id");
}

CM_OP(rdma_get_cm_event, .number = 430, .summary = "take an event, if there is one",
      .reaches = MAKES_PD, .makes = KIND_CM_EVENT, .convention = RETURNS_MINUS_ONE,
      .arguments = { OBJECT("channel", CM_CHANNEL, USE_NEEDS) },
      .source = "$new;\n>rdma_get_cm_event($channel, &$=)", .run = get_event);

static void ack_event(struct step *step)
{
	const struct object *event = object(step, "event");

	if (!cm_begin(step))
		return;
	if (event->resource->state) {
		SAY("rdma_destroy_id($event->id);");
		verify(!CALL_UNFAULTED(rdma_destroy_id(event->resource->state)), "id of an event");
	}
	id_state_of(model_linked(event, KIND_CM_ID))->events--;
	cm_returned(step, CALL(step, rdma_ack_cm_event(event->pointer)));
}

CM_OP(rdma_ack_cm_event, .number = 431,
      .summary = "acknowledge an event, and destroy the id of a request unless it was taken",
      .convention = RETURNS_MINUS_ONE, .arguments = { OBJECT("event", CM_EVENT, USE_ENDS) },
      .source = "rdma_ack_cm_event($event)", .run = ack_event);

static void take_id(struct step *step)
{
	const struct object *event = object(step, "event");

	if (!cm_begin(step) ||
	    skip_if(step, !event->resource->state, "the event has no new id to give"))
		return;
	id_state_of(id_made(step, event->resource->state))->is_passive = true;
	model_link(step->result, model_linked(event, KIND_CM_CHANNEL), USE_NEEDS);
	event->resource->state = NULL;
}

CM_OP(take_id, .number = 432, .summary = "take the new id from the event of a request",
      .makes = KIND_CM_ID, .arguments = { OBJECT("event", CM_EVENT, 0) }, .source = "$event->id",
      .run = take_id);

static void write_event(struct step *step)
{
	unsure_if(step, settings_release(seam.settings) < RELEASE(6, 18));
	if (cm_begin(step))
		cm_returned(step,
			    CALL(step, rdma_write_cm_event(pointer(step, "id"), USER_EVENT, 0, 1)));
}

CM_OP(rdma_write_cm_event, .number = 433, .summary = "queue an event of the program's own",
      .convention = RETURNS_MINUS_ONE, .arguments = { CM_ID },
      .source = "rdma_write_cm_event($id, RDMA_CM_EVENT_USER, 0, 1)",
      .run = IF_HAVE(rdma_write_cm_event, write_event));
