#include "exec/wire.h"

/* The outputs of a write() command are members of one struct, which must stay whole. */
static bool lies_in_reply(const struct uverbs_request *request, enum field field)
{
	return field >= FIELD_NEW_HANDLE &&
	       request->value[field] - (uintptr_t)request->reply < request->reply_size;
}

static field_set pointers_of(const struct uverbs_request *request)
{
	return request->present >> FIELD_SCALARS << FIELD_SCALARS;
}

void pieces_list(struct pieces *pieces, const struct uverbs_request *request)
{
	pieces->count = pieces->inputs = 0;
	for_each_field(field, pointers_of(request)) {
		if (lies_in_reply(request, field))
			continue;
		pieces->places[pieces->count++] =
			(struct iovec){ to_pointer(request->value[field]), request->size[field] };
		pieces->inputs += field < FIELD_NEW_HANDLE;
	}
	pieces->places[pieces->count++] = (struct iovec){ request->reply, request->reply_size };
}

void pieces_move(struct uverbs_request *request, const struct pieces *copies)
{
	const struct iovec *next = copies->places;
	char *reply = copies->places[copies->count - 1].iov_base;

	for_each_field(field, pointers_of(request))
		request->value[field] = lies_in_reply(request, field) ?
						(uintptr_t)reply + request->value[field] -
							(uintptr_t)request->reply :
						(uintptr_t)next++->iov_base;
	request->reply = request->reply ? reply : NULL;
}
