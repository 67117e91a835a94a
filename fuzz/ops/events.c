/* Completion channels, and asynchronous events. */
#include "fuzz/helpers/events.h"
#include "fuzz/ops/flight.h"

KIND(CHANNEL, .noun = "completion channel", .prefix = "channel",
     .c_type = "struct ibv_comp_channel *", .in_context = true);

static void create_channel(struct step *step)
{
	struct ibv_comp_channel *channel;

	intend(VERB_OPEN_CHANNEL);
	channel = CALL(step, ibv_create_comp_channel(pointer(step, "ctx")));
	if (made(step, channel))
		verify(channel->context == pointer(step, "ctx"), "channel->context");
}

OP(ibv_create_comp_channel, .number = 151, .summary = "create a completion channel",
   .areas = AREA_QUEUE, .makes = KIND_CHANNEL, .convention = RETURNS_NULL,
   .arguments = { OBJECT("ctx", CONTEXT, 0) }, .source = "ibv_create_comp_channel($ctx)",
   .run = create_channel);

static void destroy_channel(struct step *step)
{
	returned(step, CALL(step, ibv_destroy_comp_channel(pointer(step, "channel"))));
}

OP(ibv_destroy_comp_channel, .number = 152, .summary = "destroy a completion channel",
   .areas = AREA_QUEUE, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("channel", CHANNEL, USE_ENDS) },
   .source = "ibv_destroy_comp_channel($channel)", .run = destroy_channel);

static void req_notify_cq(struct step *step)
{
	const struct object *cq = object(step, "cq");
	bool solicited_only = number(step, "solicited_only");

	if (skip_if(step, cq_state_of(cq)->polling, "a poll of the CQ has not ended"))
		return;
	unsure_if(step,
		  !model_linked(cq, KIND_CHANNEL) || (solicited_only && !device_has(CAP(STRICT))));
	if (returned(step, CALL(step, ibv_req_notify_cq(cq->pointer, solicited_only))) &&
	    seam.backend->work && !device_is_removed())
		seam.backend->work->arm(name_of(cq), solicited_only);
}

OP(ibv_req_notify_cq, .number = 127, .summary = "ask for an event at the next completion",
   .areas = AREA_QUEUE, .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("cq", CQ, 0), NUMBER("solicited_only", 1, 0) },
   .source = "ibv_req_notify_cq($cq, $solicited_only)", .run = req_notify_cq);

/* A read of the mock's never blocks, so with no event the call fails. */
static void prepare_to_read(struct step *step, int fd)
{
	unsure_if(step, true);
	if (seam.backend->is_real)
		await_event(fd);
}

static void get_cq_event(struct step *step)
{
	struct ibv_comp_channel *channel = pointer(step, "channel");
	const struct object *owner;
	struct ibv_cq *cq;
	void *cq_context;

	prepare_to_read(step, channel->fd);
	if (!device_does_work())
		SAY("/* This needs the device: under `verbsfuzz exec` nothing stands in for its events. */");
	if (!returned_negative(step, CALL(step, take_cq_event(channel, &cq, &cq_context))))
		return;
	/* Once the event is acknowledged, another thread may destroy what it names. */
	if (step->overlapped)
		return;
	owner = model_find(KIND_CQ, cq);
	verify(owner && model_linked(owner, KIND_CHANNEL) == object(step, "channel"),
	       "CQ of an event");
	verify(cq_context == COOKIE, "cq_context of an event");
}

OP(ibv_get_cq_event, .number = 153,
   .summary = "take a completion event, if there is one, and acknowledge it", .areas = AREA_QUEUE,
   .convention = RETURNS_STATUS, .arguments = { OBJECT("channel", CHANNEL, 0) },
   .source =
	   "await_event($channel->fd);\n>take_cq_event($channel, &(struct ibv_cq *){ 0 }, &(void *){ 0 })",
   .run = get_cq_event);

static enum kind subject_of(enum ibv_event_type type)
{
	switch (type) {
	case IBV_EVENT_CQ_ERR:
		return KIND_CQ;
	case IBV_EVENT_QP_FATAL ... IBV_EVENT_PATH_MIG_ERR:
	case IBV_EVENT_QP_LAST_WQE_REACHED:
		return KIND_QP;
	case IBV_EVENT_SRQ_ERR:
	case IBV_EVENT_SRQ_LIMIT_REACHED:
		return KIND_SRQ;
	case IBV_EVENT_WQ_FATAL:
		return KIND_WQ;
	default:
		return KIND_NONE;
	}
}

static void get_async_event(struct step *step)
{
	struct ibv_context *context = pointer(step, "ctx");
	struct ibv_async_event event;

	prepare_to_read(step, context->async_fd);
	SAY("/* An event comes only if the device raises it; nothing here stands in for that. */");
	if (!returned_negative(step, CALL(step, take_async_event(context, &event))))
		return;
	/* A library that cannot ask after the QP may take it to have failed, and flush it. */
	if (current->failures)
		flight_go_blind();
	TRACE("event: %s", ibv_event_type_str(event.event_type));
	/* Every member of the union that is a pointer lies in the same place. */
	verify(!subject_of(event.event_type) || step->overlapped ||
		       model_find(subject_of(event.event_type), event.element.qp),
	       "element of an event");
}

OP(ibv_get_async_event, .number = 154,
   .summary = "take an asynchronous event, if there is one, and acknowledge it",
   .areas = AREA_QUEUE, .convention = RETURNS_STATUS, .arguments = { OBJECT("ctx", CONTEXT, 0) },
   .source =
	   "await_event($ctx->async_fd);\n>take_async_event($ctx, &(struct ibv_async_event){ 0 })",
   .run = get_async_event);

static void raise_event(struct step *step)
{
	const struct object *subject = object(step, "qp")	   ?:
					       object(step, "srq") ?:
					       object(step, "wq")  ?:
					       object(step, "cq")  ?:
								     object(step, "ctx");
	bool is_qp = subject->kind == KIND_QP;

	if (skip_if(step, !seam.backend->work, "a real device cannot be made to fail") ||
	    skip_if(step, device_is_removed(), "a removed device does no work") ||
	    skip_if(step, is_qp && state_of(subject)->was_connected,
		    "the QP has been part of a connection") ||
	    skip_if(step, is_qp && !state_of(subject)->ready, "only a QP that is at work can fail"))
		return;
	if (is_qp)
		flight_note_error();
	else if (subject->kind == KIND_CQ || subject->kind == KIND_SRQ)
		flight_go_blind();
	BIND("subject", "%s", c_variable(subject));
	seam.backend->work->raise_event(name_of(subject));
	returned(step, 0);
}

OP(raise_event, .number = 155,
   .summary =
	   "have the device report a fatal error of the first queue that is given, or else that its port is up",
   .areas = AREA_QUEUE,
   .arguments = { OBJECT("ctx", CONTEXT, 0), OBJECT("qp", QP, USE_OPTIONAL),
		  OBJECT("srq", SRQ, USE_OPTIONAL), OBJECT("wq", WQ, USE_OPTIONAL),
		  OBJECT("cq", CQ, USE_OPTIONAL) },
   .source =
	   "/* The device must now raise an event for $subject; nothing here stands in for that. */",
   .run = raise_event);
