/* Where the driver's part of a request for a queue names the memory that is to be pinned. */
#include <string.h>

#include "abi/provider.h"

#define MAX_DRIVER_BYTES 128

static void pin_parts(const struct uverbs_request *request, const struct queue_memory *parts,
		      struct event *event)
{
	char data[MAX_DRIVER_BYTES];

	request_read(request, FIELD_DRIVER_IN, data, sizeof(data));
	for (size_t i = 0; i < MAX_PINS && parts[i].extent; i++) {
		uint64_t address;
		uint32_t length = 1;

		memcpy(&address, data + parts[i].address, sizeof(address));
		if (parts[i].extent == EXTENT_GIVEN)
			memcpy(&length, data + parts[i].length, sizeof(length));
		if (address || parts[i].extent != EXTENT_FIRST_BYTE)
			event_pin(event, address, length);
	}
}

void uverbs_queue_pins(const struct uverbs_request *request, struct event *event)
{
	const struct provider *provider = request->provider;

	if (provider->queue_pins)
		provider->queue_pins(request, event);
	for (const struct queue_layout *row = provider->queues; row && row->type; row++) {
		if (row->type == event->object &&
		    row->resized == (request->command->verb == VERB_RESIZE_CQ) &&
		    (!row->qp_type || row->qp_type == request_get(request, FIELD_TYPE))) {
			pin_parts(request, row->parts, event);
			return;
		}
	}
}
