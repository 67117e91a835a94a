/* What a request that succeeded has done. */
#include "abi/tables.h"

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
	[OBJECT_XRCD] = "XRC domain",
	[OBJECT_WQ] = "WQ",
	[OBJECT_RWQ_TABLE] = "indirection table",
	[OBJECT_FLOW] = "flow",
	[OBJECT_COUNTERS] = "set of counters",
	[OBJECT_DEVX] = "DEVX object",
	[OBJECT_VAR] = "VAR",
	[OBJECT_PACING] = "packet pacing entry",
	[OBJECT_MATCHER] = "flow matcher",
	[OBJECT_FLOW_ACTION] = "flow action",
	[OBJECT_ANCHOR] = "steering anchor",
};

const char *object_type_name(enum object_type type)
{
	return type_names[type];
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
	case VERB_CREATE_SRQ:
	case VERB_CREATE_WQ:
		uverbs_queue_pins(request, event);
		break;
	case VERB_RESIZE_CQ:
		event->type = EVENT_CHANGED;
		event->object = OBJECT_CQ;
		uverbs_queue_pins(request, event);
		event->moves_ring = event->pin_count;
		break;
	default:
		break;
	}
}
