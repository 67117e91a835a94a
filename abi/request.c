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
	[FIELD_XRCD] = "xrcd",
	[FIELD_RWQ_TABLE] = "rwq_table",
	[FIELD_MASK] = "mask",
	[FIELD_MAX_TAGS] = "max_tags",
	[FIELD_SOURCE_QPN] = "source_qpn",
	[FIELD_LID] = "lid",
	[FIELD_MATCHER] = "matcher",
	[FIELD_DESTINATION] = "destination",
	[FIELD_TAG] = "tag",
	[FIELD_PRIORITY] = "priority",
	[FIELD_TABLE_TYPE] = "table_type",
	[FIELD_BODY] = "body",
	[FIELD_CAPACITY] = "capacity",
	[FIELD_QUEUE_BUFFER] = "queue buffer",
	[FIELD_RECEIVE_BUFFER] = "receive buffer",
	[FIELD_SEND_BUFFER] = "send buffer",
	[FIELD_DOORBELL_BUFFER] = "doorbell buffer",
	[FIELD_ACTIONS] = "actions",
	[FIELD_COUNTERS] = "counters",
	[FIELD_DRIVER_IN] = "driver's data",
};

const char *field_name(enum field field)
{
	return field_names[field];
}

void request_read(const struct uverbs_request *request, enum field field, void *to, size_t size)
{
	size_t sent = MIN(size, request_size(request, field));

	if (sent)
		memcpy(to, to_pointer(request->value[field]), sent);
	if (sent < size)
		memset((char *)to + sent, 0, size - sent);
}

void request_write_part(struct uverbs_request *request, enum field field, const void *from,
			size_t size)
{
	char *to = to_pointer(request_get(request, field));

	size = MIN(size, request_size(request, field));
	if (!size)
		return;
	memcpy(to, from, size);
	mark_initialised(to, size);
}

void request_write(struct uverbs_request *request, enum field field, const void *from, size_t size)
{
	size_t room = request_size(request, field);

	/* The kernel copies a write() command's reply out whole, with its reserved fields cleared.
	 */
	if (room && request->reply) {
		memset(request->reply, 0, request->reply_size);
		request->reply = NULL;
	}
	request_write_part(request, field, from, size);
	if (size < room)
		memset((char *)to_pointer(request_get(request, field)) + size, 0, room - size);
}

void request_put(struct uverbs_request *request, enum field field, uint64_t value)
{
	request_write(request, field, &value, sizeof(value));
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
