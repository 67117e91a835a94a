/* Event channels, ids and endpoints. */
#include "fuzz/ops/cm/cm.h"

#include "seam/state/pool.h"

KIND(CM_CHANNEL, .noun = "event channel", .prefix = "events",
     .c_type = "struct rdma_event_channel *");
KIND(CM_ID, .noun = "cm id", .prefix = "id", .c_type = "struct rdma_cm_id *");

const struct constant port_spaces[] = {
	{ "TCP", RDMA_PS_TCP },
	{ "UDP", RDMA_PS_UDP },
	{ "IPOIB", RDMA_PS_IPOIB },
	{ "IB", RDMA_PS_IB },
	{},
};

static void create_channel(struct step *step)
{
	if (cm_begin(step))
		made(step, CALL(step, rdma_create_event_channel()));
}

CM_OP(rdma_create_event_channel, .number = 400, .summary = "open a channel for the events of ids",
      .reaches = OPENS_DEVICES, .makes = KIND_CM_CHANNEL, .convention = RETURNS_NULL_AND_ERRNO,
      .source = ">rdma_create_event_channel()\nnever_wait($=);", .run = create_channel);

static void destroy_channel(struct step *step)
{
	if (cm_begin(step))
		CALL_VOID(step, rdma_destroy_event_channel(pointer(step, "channel")));
}

CM_OP(rdma_destroy_event_channel, .number = 401, .summary = "close an event channel",
      .arguments = { OBJECT("channel", CM_CHANNEL, USE_ENDS) },
      .source = "rdma_destroy_event_channel($channel)", .run = destroy_channel);

struct object *id_made(struct step *step, struct rdma_cm_id *id)
{
	struct object *result = made(step, id);

	if (result)
		result->resource->state = POOL_NEW(struct id_state);
	return result;
}

static void create_id(struct step *step)
{
	enum rdma_port_space space = number(step, "ps");
	const struct constant *known = port_spaces;
	struct rdma_cm_id *id;

	while (known->name && known->value != space)
		known++;
	invalid_if(step, !known->name, "there is no such port space");
	if (!cm_begin(step) ||
	    !cm_returned(step,
			 CALL(step, rdma_create_id(pointer(step, "channel"), &id, COOKIE, space))))
		return;
	if (is_synchronous(id_made(step, id)))
		SAY("never_wait($=->channel);");
	else
		verify(id->channel == pointer(step, "channel"), "id->channel");
	verify(id->context == COOKIE, "id->context");
	verify(id->ps == space, "id->ps");
}

CM_OP(rdma_create_id, .number = 402, .summary = "create an id; with no channel it is synchronous",
      .reaches = OPENS_DEVICES, .makes = KIND_CM_ID, .convention = RETURNS_MINUS_ONE,
      .arguments = { OBJECT("channel", CM_CHANNEL, USE_OPTIONAL | USE_NEEDS), PORT_SPACE },
      .source = "$new;\n>rdma_create_id($channel, &$=, COOKIE, $ps{RDMA_PS_})", .run = create_id);

static void forget_request(struct object *id)
{
	const struct object *listener = model_linked(id, KIND_CM_ID);

	if (listener)
		id_state_of(listener)->events--;
	model_unlink(id, KIND_CM_ID);
}

static void destroy_id(struct step *step)
{
	struct object *id = object(step, "id");

	if (!cm_begin(step))
		return;
	if (id_state_of(id)->is_endpoint) {
		SAY_CALL("(rdma_destroy_ep($id), 0)");
		CALL_VOID(step, rdma_destroy_ep(id->pointer));
	} else {
		cm_returned(step, CALL(step, rdma_destroy_id(id->pointer)));
	}
	if (step->status == STATUS_OK)
		forget_request(id);
}

CM_OP(rdma_destroy_id, .number = 403,
      .summary = "destroy an id, with rdma_destroy_ep() if it is an endpoint",
      .reaches = "ibv_dealloc_pd ibv_destroy_cq ibv_destroy_qp", .convention = RETURNS_MINUS_ONE,
      .arguments = { OBJECT("id", CM_ID, USE_ENDS) }, .source = "rdma_destroy_id($id)",
      .run = destroy_id);

static void migrate_id(struct step *step)
{
	struct object *id = object(step, "id"), *channel = object(step, "channel");

	if (!cm_begin(step) ||
	    skip_if(step, id_state_of(id)->events, "it would wait for events to be acknowledged"))
		return;
	invalid_if(step, !channel && is_synchronous(id), "the id is synchronous already");
	if (!cm_returned(step, CALL(step, rdma_migrate_id(id->pointer, pointer(step, "channel")))))
		return;
	forget_request(id);
	model_unlink(id, KIND_CM_CHANNEL);
	if (channel)
		model_link(id, channel, USE_NEEDS);
	else
		SAY("never_wait($id->channel);");
}

CM_OP(rdma_migrate_id, .number = 404,
      .summary = "move an id to a channel; with none it becomes synchronous",
      .convention = RETURNS_MINUS_ONE,
      .arguments = { OBJECT("id", CM_ID, USE_REWIRES),
		     OBJECT("channel", CM_CHANNEL, USE_OPTIONAL | USE_REWIRES) },
      .source = "rdma_migrate_id($id, $channel)", .run = migrate_id);

static void create_endpoint(struct step *step)
{
	struct rdma_addrinfo *info = pointer(step, "res");
	struct ibv_qp_init_attr attributes, *attr = number(step, "qp") ? &attributes : NULL;
	struct rdma_cm_id *id;

	if (!cm_begin(step))
		return;
	if (attr)
		fill_qp_attributes(step, attr, info->ai_qp_type);
	BIND("attr", "%s", attr ? "&$.attr" : "NULL");
	unsure_if(step, true);
	if (!cm_returned(step, CALL(step, rdma_create_ep(&id, info, NULL, attr))))
		return;
	id_state_of(id_made(step, id))->is_endpoint = true;
	verify(!!id->qp == (attr && !(info->ai_flags & RAI_PASSIVE)), "id->qp");
}

CM_OP(rdma_create_ep, .number = 405,
      .summary = "create a synchronous id that is bound, or else has a route and perhaps a QP",
      .reaches = MAKES_PD " " MAKES_QP, .makes = KIND_CM_ID, .convention = RETURNS_MINUS_ONE,
      .arguments = { OBJECT("res", ADDRINFO, 0), NUMBER("qp", 1, 1), QUEUE_SIZES },
      .source = "$new;\n>rdma_create_ep(&$=, $res, NULL, $attr)\nnever_wait($=->channel);",
      .run = create_endpoint);

/* The new id holds the request, which is its listener's event, until it is answered. */
static void get_request(struct step *step)
{
	struct object *listener = object(step, "id"), *result;
	struct rdma_cm_id *id;

	if (!cm_begin(step) ||
	    skip_if(step, !id_state_of(listener)->listens, "the id does not listen"))
		return;
	invalid_if(step, !is_synchronous(listener), "the id is not synchronous");
	unsure_if(step, true);
	if (!cm_returned(step, CALL(step, rdma_get_request(listener->pointer, &id)))) {
		id_note_event(step, listener->pointer);
		return;
	}
	result = id_made(step, id);
	*id_state_of(result) =
		(struct id_state){ id_state_of(listener)->is_endpoint, .is_passive = true };
	model_link(result, listener, USE_NEEDS);
	id_state_of(listener)->events++;
	verify(id->event && id->event->listen_id == listener->pointer, "id->event");
}

CM_OP(rdma_get_request, .number = 406,
      .summary = "take the id of a request to a synchronous listener, if there is one",
      .reaches = MAKES_PD " " MAKES_QP, .makes = KIND_CM_ID, .convention = RETURNS_MINUS_ONE,
      .arguments = { OBJECT("id", CM_ID, USE_REWIRES) },
      .source = "$new;\n>rdma_get_request($id, &$=)\nnever_wait($=->channel);", .run = get_request);

void id_settle_request(struct step *step)
{
	const struct rdma_cm_id *id = pointer(step, "id");

	if (step->status == STATUS_OK || !id->event)
		forget_request(object(step, "id"));
}

static void set_option(struct step *step)
{
	int option = (int)number(step, "option"), value = (int)number(step, "value");
	bool is_byte = option == RDMA_OPTION_ID_TOS || option == RDMA_OPTION_ID_ACK_TIMEOUT;

	BIND("type", "%s", is_byte ? "uint8_t" : "int");
	unsure_if(step, option != RDMA_OPTION_ID_TOS);
	if (cm_begin(step))
		cm_returned(step,
			    CALL(step, rdma_set_option(pointer(step, "id"), RDMA_OPTION_ID, option,
						       &value, is_byte ? 1 : sizeof(value))));
}

CM_OP(rdma_set_option, .number = 407, .summary = "set an option of an id",
      .convention = RETURNS_MINUS_ONE,
      .arguments = { CM_ID,
		     CHOICE("option", 3,
			    CONSTANTS({ "TOS", RDMA_OPTION_ID_TOS },
				      { "REUSEADDR", RDMA_OPTION_ID_REUSEADDR },
				      { "AFONLY", RDMA_OPTION_ID_AFONLY },
				      { "ACK_TIMEOUT", RDMA_OPTION_ID_ACK_TIMEOUT }),
			    RDMA_OPTION_ID_REUSEADDR),
		     NUMBER("value", 5, 1) },
      .source =
	      "rdma_set_option($id, RDMA_OPTION_ID, $option{RDMA_OPTION_ID_}, &($type){ $value }, sizeof($type))",
      .run = set_option);
