/* mlx5's DEVX event channels, and the channels that answer asynchronous queries. */
#include "fuzz/helpers/events.h"
#include "fuzz/ops/direct/mlx5_devx.h"
#include "fuzz/ops/flight.h"
#include "seam/state/pool.h"

KIND(DEVX_CHANNEL, .noun = "DEVX event channel", .prefix = "events",
     .c_type = "struct mlx5dv_devx_event_channel *", .in_context = true);
KIND(CMD_COMP, .noun = "command completion channel", .prefix = "answers",
     .c_type = "struct mlx5dv_devx_cmd_comp *", .in_context = true);

#define EVENT_COMPLETION 0x00
#define EVENT_CQ_ERROR 0x04
#define EVENT_PORT_CHANGE 0x09
#define EVENT_COOKIE 0xc00c1e
#define OMIT_DATA MLX5DV_DEVX_CREATE_EVENT_CHANNEL_FLAGS_OMIT_EV_DATA

#define CHANNEL OBJECT("channel", DEVX_CHANNEL, 0)
#define SUBJECT OBJECT("obj", DEVX_OBJ, USE_OPTIONAL)
#define EVENT IMPLIED("event", 8, "a CQ's error with an object, or else a change of the port")
#define ROOM NUMBER("size", 10, 1023)

struct answers {
	uint64_t posted, taken;
};

static void create_channel(struct step *step)
{
	unsigned int flags = number(step, "flags");

	expect_devx(step, RELEASE(5, 3));
	invalid_if(step, flags & ~OMIT_DATA, "a flag is unknown");
	intend(VERB_OPEN_DEVX_EVENTS);
	intend_field(FIELD_FLAGS, flags);
	if (made(step, CALL(step, mlx5dv_devx_create_event_channel(pointer(step, "ctx"), flags))))
		step->result->resource->length = sizeof(uint64_t) + (flags ? 0 : 64);
}

OP(mlx5dv_devx_create_event_channel, .number = 240, .summary = "create a channel for DEVX events",
   DEVX_OP, .makes = KIND_DEVX_CHANNEL, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0),
		  FLAGS("flags", 32, CONSTANTS({ "OMIT_EV_DATA", OMIT_DATA }), 0) },
   .source =
	   "mlx5dv_devx_create_event_channel($ctx, $flags{MLX5DV_DEVX_CREATE_EVENT_CHANNEL_FLAGS_})",
   .run = create_channel);

static void destroy_channel(struct step *step)
{
	CALL_VOID(step, mlx5dv_devx_destroy_event_channel(pointer(step, "channel")));
}

OP(mlx5dv_devx_destroy_event_channel, .number = 241, .summary = "destroy a channel for DEVX events",
   DEVX_OP, .arguments = { OBJECT("channel", DEVX_CHANNEL, USE_ENDS) },
   .source = "mlx5dv_devx_destroy_event_channel($channel)", .run = destroy_channel);

static uint16_t expect_subscription(struct step *step)
{
	const struct mlx5dv_devx_event_channel *channel = pointer(step, "channel");
	uint16_t usual = given(step, "obj") ? EVENT_CQ_ERROR : EVENT_PORT_CHANGE;
	uint16_t event = number_or(step, "event", usual);

	unsure_if(step, event != usual && !(given(step, "obj") && event == EVENT_COMPLETION));
	intend(VERB_SUBSCRIBE);
	intend_field(FIELD_CHANNEL, channel->fd);
	intend_handle(FIELD_HANDLE, object(step, "obj"));
	return event;
}

static void subscribe(struct step *step)
{
	uint16_t events[] = { expect_subscription(step) };

	intend_field(FIELD_USER_HANDLE, EVENT_COOKIE);
	returned(step, CALL(step, mlx5dv_devx_subscribe_devx_event(
					  pointer(step, "channel"), pointer(step, "obj"),
					  sizeof(events), events, EVENT_COOKIE)));
}

OP(mlx5dv_devx_subscribe_devx_event, .number = 242,
   .summary = "subscribe to an event of a DEVX object, or of the device", DEVX_OP,
   .convention = RETURNS_ERRNO, .arguments = { CHANNEL, SUBJECT, EVENT },
   .source =
	   "mlx5dv_devx_subscribe_devx_event($channel, $obj, 2, (uint16_t[]){ $event }, 0xc00c1e)",
   .run = subscribe);

static void subscribe_by_fd(struct step *step)
{
	struct mlx5dv_devx_event_channel *channel = pointer(step, "channel");
	uint16_t event = expect_subscription(step);

	invalid_if(step, true, "the descriptor is not an eventfd");
	intend_field(FIELD_FD, channel->fd);
	returned(step, CALL(step, mlx5dv_devx_subscribe_devx_event_fd(
					  channel, channel->fd, pointer(step, "obj"), event)));
}

OP(mlx5dv_devx_subscribe_devx_event_fd, .number = 243,
   .summary = "ask for an event to signal a descriptor that is no eventfd", DEVX_OP,
   .convention = RETURNS_ERRNO, .arguments = { CHANNEL, SUBJECT, EVENT },
   .source = "mlx5dv_devx_subscribe_devx_event_fd($channel, $channel->fd, $obj, $event)",
   .run = subscribe_by_fd);

static void get_event(struct step *step)
{
	const struct object *channel = object(step, "channel");
	struct devx_message message;
	ssize_t size;

	unsure_if(step, true);
	if (seam.backend->is_real)
		await_event(((struct mlx5dv_devx_event_channel *)channel->pointer)->fd);
	size = CALL(step, mlx5dv_devx_get_event(channel->pointer, (void *)&message,
						number(step, "size")));
	if (!returned_negative(step, size))
		return;
	verify((uint64_t)size == channel->resource->length, "size of an event");
	verify(message.cookie == EVENT_COOKIE, "cookie of an event");
}

OP(mlx5dv_devx_get_event, .number = 244, .summary = "take a DEVX event, if there is one", DEVX_OP,
   .convention = RETURNS_STATUS, .arguments = { CHANNEL, ROOM },
   .source = "await_event($channel->fd);\n"
	     ">mlx5dv_devx_get_event($channel, (void *)&(struct devx_message){ 0 }, $size) < 0",
   .run = get_event);

static void raise_event(struct step *step)
{
	const struct object *subject = object(step, "obj") ?: object(step, "ctx");

	if (skip_if_short(step, SHORT_OF_CALL, !seam.backend->work,
			  "a real device cannot be made to fail") ||
	    skip_if(step, device_is_removed(), "a removed device does no work"))
		return;
	BIND("subject", "%s", c_variable(subject));
	seam.backend->work->raise_event(name_of(subject));
	returned(step, 0);
}

OP(raise_devx_event, .number = 245,
   .summary = "have the device report the events of a DEVX object, or else that its port is up",
   DEVX_OP, .arguments = { OBJECT("ctx", CONTEXT, 0), SUBJECT },
   .source =
	   "/* The device must now raise an event for $subject; nothing here stands in for that. */",
   .run = raise_event);

static void create_cmd_comp(struct step *step)
{
	expect_devx(step, RELEASE(5, 1));
	intend(VERB_OPEN_COMMAND_FILE);
	if (made(step, CALL(step, mlx5dv_devx_create_cmd_comp(pointer(step, "ctx")))))
		step->result->resource->state = POOL_NEW(struct answers);
}

OP(mlx5dv_devx_create_cmd_comp, .number = 246,
   .summary = "create a channel for the answers to asynchronous queries", DEVX_OP,
   .makes = KIND_CMD_COMP, .convention = RETURNS_NULL_AND_ERRNO,
   .arguments = { OBJECT("ctx", CONTEXT, 0) }, .source = "mlx5dv_devx_create_cmd_comp($ctx)",
   .run = create_cmd_comp);

static void destroy_cmd_comp(struct step *step)
{
	CALL_VOID(step, mlx5dv_devx_destroy_cmd_comp(pointer(step, "channel")));
}

OP(mlx5dv_devx_destroy_cmd_comp, .number = 247,
   .summary = "destroy such a channel, with any answers that it holds", DEVX_OP,
   .arguments = { OBJECT("channel", CMD_COMP, USE_ENDS) },
   .source = "mlx5dv_devx_destroy_cmd_comp($channel)", .run = destroy_cmd_comp);

static void query_async(struct step *step)
{
	struct answers *answers = object(step, "channel")->resource->state;
	struct mlx5dv_devx_cmd_comp *channel = pointer(step, "channel");
	struct devx_command command;

	devx_command_for(step, &command, false);
	BIND("wr_id", "%s", c_number(answers->posted + 1));
	intend(VERB_QUERY_DEVX_ASYNC);
	intend_field(FIELD_CHANNEL, channel->fd);
	intend_field(FIELD_USER_HANDLE, answers->posted + 1);
	intend_field(FIELD_LENGTH, sizeof(command.out));
	if (returned(step, CALL(step, mlx5dv_devx_obj_query_async(
					      pointer(step, "obj"), command.in, sizeof(command.in),
					      sizeof(command.out), answers->posted + 1, channel))))
		answers->posted++;
}

OP(mlx5dv_devx_obj_query_async, .number = 248,
   .summary = "query a DEVX object, and leave the answer in a channel", DEVX_OP,
   .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("obj", DEVX_OBJ, 0), OBJECT("channel", CMD_COMP, 0) },
   .source = "mlx5dv_devx_obj_query_async($obj, $.command.in, sizeof($.command.in),\n"
	     "\tsizeof($.command.out), $wr_id, $channel)",
   .run = query_async);

static void get_answer(struct step *step)
{
	struct answers *answers = object(step, "channel")->resource->state;
	struct mlx5dv_devx_cmd_comp *channel = pointer(step, "channel");
	size_t size = number(step, "size");
	struct devx_message message;

	invalid_if(step, answers->taken == answers->posted, "no query is waiting for its answer");
	invalid_if(step, size < sizeof(message.cookie) + sizeof((struct devx_command){}.out),
		   "the answer does not fit");
	if (seam.backend->is_real)
		await_event(channel->fd);
	if (!returned(step,
		      CALL(step, mlx5dv_devx_get_async_cmd_comp(channel, (void *)&message, size))))
		return;
	answers->taken++;
	verify(message.cookie && message.cookie <= answers->posted, "wr_id of an answer");
}

OP(mlx5dv_devx_get_async_cmd_comp, .number = 249, .summary = "take the answer to such a query",
   DEVX_OP, .convention = RETURNS_ERRNO, .arguments = { OBJECT("channel", CMD_COMP, 0), ROOM },
   .source =
	   "await_event($channel->fd);\n"
	   ">mlx5dv_devx_get_async_cmd_comp($channel, (void *)&(struct devx_message){ 0 }, $size)",
   .run = get_answer);
