/* Reading, answering and describing a decoded request. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <rdma/ib_user_ioctl_verbs.h>

#include "abi/tables.h"
#include "base/sanitizer.h"

static const char *const field_names[FIELD_COUNT] = {
	[FIELD_HANDLE] = "handle",
	[FIELD_PD] = "pd",
	[FIELD_DM] = "dm",
	[FIELD_DMAH] = "dmah",
	[FIELD_SEND_CQ] = "send_cq",
	[FIELD_RECV_CQ] = "recv_cq",
	[FIELD_ADDRESS] = "address",
	[FIELD_FD] = "fd",
	[FIELD_OFFSET] = "offset",
	[FIELD_LENGTH] = "length",
	[FIELD_IOVA] = "iova",
	[FIELD_ACCESS] = "access",
	[FIELD_FLAGS] = "flags",
	[FIELD_DRIVER_FLAGS] = "driver_flags",
	[FIELD_TYPE] = "type",
	[FIELD_ALIGNMENT] = "alignment",
	[FIELD_ADVICE] = "advice",
	[FIELD_ENTRIES] = "entries",
	[FIELD_VECTOR] = "vector",
	[FIELD_USER_HANDLE] = "user_handle",
	[FIELD_EVENT_FD] = "event_fd",
	[FIELD_PORT] = "port",
	[FIELD_CPU] = "cpu",
	[FIELD_HINT] = "hint",
	[FIELD_PAGE_SIZES] = "page_sizes",
	[FIELD_SIGNAL_ALL] = "signal_all",
	[FIELD_UAR] = "uar",
	[FIELD_STATE] = "state",
	[FIELD_PEER] = "peer",
	[FIELD_INDEX] = "index",
	[FIELD_SRQ] = "srq",
	[FIELD_CHANNEL] = "channel",
	[FIELD_MAX_SGE] = "max_sge",
	[FIELD_LIMIT] = "limit",
	[FIELD_BODY] = "body",
	[FIELD_CAPACITY] = "capacity",
	[FIELD_QUEUE_BUFFER] = "queue buffer",
	[FIELD_RECEIVE_BUFFER] = "receive buffer",
	[FIELD_SEND_BUFFER] = "send buffer",
	[FIELD_DOORBELL_BUFFER] = "doorbell buffer",
	[FIELD_DRIVER_IN] = "driver's data",
};

static const char *const type_names[OBJECT_TYPE_COUNT] = {
	[OBJECT_NONE] = "object",
	[OBJECT_PD] = "PD",
	[OBJECT_MR] = "MR",
	[OBJECT_MW] = "MW",
	[OBJECT_CQ] = "CQ",
	[OBJECT_QP] = "QP",
	[OBJECT_DM] = "DM",
	[OBJECT_DMAH] = "DMA handle",
	[OBJECT_UMEM] = "UMEM",
	[OBJECT_UAR] = "UAR",
	[OBJECT_GEM] = "GEM handle",
	[OBJECT_SRQ] = "SRQ",
	[OBJECT_AH] = "address handle",
	[OBJECT_PAGE] = "shared page",
};

const char *field_name(enum field field)
{
	return field_names[field];
}

const char *object_type_name(enum object_type type)
{
	return type_names[type];
}

void request_read(const struct uverbs_request *request, enum field field, void *to, size_t size)
{
	size_t sent = MIN(size, request_size(request, field));

	if (sent)
		memcpy(to, to_pointer(request->value[field]), sent);
	if (sent < size)
		memset((char *)to + sent, 0, size - sent);
}

void request_write(struct uverbs_request *request, enum field field, const void *from, size_t size)
{
	size_t room = request_size(request, field);
	char *to = to_pointer(request_get(request, field));

	if (!room)
		return;
	/* The kernel copies a write() command's reply out whole, with its reserved fields cleared.
	 */
	if (request->reply) {
		memset(request->reply, 0, request->reply_size);
		request->reply = NULL;
	}
	memcpy(to, from, MIN(size, room));
	mark_initialised(to, MIN(size, room));
	if (size < room)
		memset(to + size, 0, room - size);
}

void request_put(struct uverbs_request *request, enum field field, uint64_t value)
{
	request_write(request, field, &value, sizeof(value));
}

static uint32_t answer(const struct uverbs_request *request, enum field field)
{
	uint32_t value;

	request_read(request, field, &value, sizeof(value));
	return value;
}

static void registration_pins(const struct uverbs_request *request, struct event *event)
{
	event->on_demand = request_get(request, FIELD_ACCESS) & IB_UVERBS_ACCESS_ON_DEMAND;
	if (request_has(request, FIELD_ADDRESS) && !request_has(request, FIELD_FD))
		event_pin(event, request_get(request, FIELD_ADDRESS),
			  request_get(request, FIELD_LENGTH));
}

void uverbs_event(const struct uverbs_request *request, struct event *event)
{
	const struct uverbs_command *command = request->command;

	*event = (struct event){ .new_fd = -1 };
	if (!command)
		return;
	event->object = command->type;
	event->handle = request_get(request, FIELD_HANDLE);
	if (request_has(request, FIELD_NEW_FD))
		event->new_fd = (int)answer(request, FIELD_NEW_FD);
	if (request_has(request, FIELD_NEW_HANDLE)) {
		event->type = EVENT_MADE;
		event->sets_pins = true;
		event->sets_paging = true;
		event->handle = answer(request, FIELD_NEW_HANDLE);
	}

	switch (command->verb) {
	case VERB_DESTROY:
		event->type = EVENT_DESTROYED;
		break;
	case VERB_REREG_MR:
		event->type = EVENT_CHANGED;
		event->sets_pins = request_get(request, FIELD_FLAGS) & REREG_TRANSLATION;
		event->sets_paging = request_get(request, FIELD_FLAGS) & REREG_ACCESS;
		event->object = OBJECT_MR;
		registration_pins(request, event);
		break;
	case VERB_REG_MR:
	case VERB_REG_UMEM:
		registration_pins(request, event);
		break;
	case VERB_CREATE_CQ:
	case VERB_CREATE_QP:
		uverbs_queue_pins(request, event);
		break;
	default:
		break;
	}
}

void uverbs_describe(const struct uverbs_request *request, char *text, size_t size)
{
	static const char *const transports[] = {
		[TRANSPORT_METHOD] = "ioctl",
		[TRANSPORT_WRITE] = "write",
		[TRANSPORT_INVOKE_WRITE] = "ioctl INVOKE_WRITE",
	};
	const char *transport = transports[request->transport];
	size_t used;

	if (request->command)
		used = snprintf(text, size, "%s %s", transport, request->command->name);
	else if (request->transport == TRANSPORT_METHOD)
		used = snprintf(text, size, "%s object %#x method %#x", transport, request->object,
				request->number);
	else
		used = snprintf(text, size, "%s command %#x", transport, request->number);

	for (enum field field = 0; field < FIELD_SCALARS && used < size; field++) {
		int64_t value = (int64_t)request_get(request, field);
		bool decimal = value >= -1 && value < 0x10000 && field != FIELD_ACCESS;

		if (request_has(request, field) && field != FIELD_USER_HANDLE)
			used += snprintf(text + used, size - used,
					 decimal ? " %s=%" PRId64 : " %s=%#" PRIx64,
					 field_names[field], value);
	}
}
