/*
 * Leaks. A file may be open in several processes, any of which may release what another has made.
 * So a process's leaving it is only noted, as a *parting*, and what is still there when the file or
 * the host ends is put down to its maker's parting. A process that is killed has none.
 */
#include "exec/server/server.h"
#include "mock/cm/cm.h"

struct parting {
	const struct client *client;
	site_t close; /* 0 for an exit */
	int status;
	bool leaves_file; /* that it had opened itself, and that nobody has closed since */
	uint64_t group;
	struct parting *next;
};

/* The objects of one type that one site has made. */
struct heap_of_leaks {
	const struct parting *parting;
	const char *noun;
	site_t made;
	unsigned int count;
	struct heap_of_leaks *next;
};

typedef bool leak_visitor(const struct origin *made, const char *noun, void *context);

/* Stops when @visit gives true, and returns that. Doorbell pages are the library's own. */
static bool visit_objects(const struct handle *handle, leak_visitor *visit, void *context)
{
	for (size_t number = 0; number < handle->opened.capacity; number++) {
		const struct kernel_object *object = handle->opened.objects[number];

		if (object && object->alive && object->type != OBJECT_UAR &&
		    visit(&object->made, object_type_name(object->type), context))
			return true;
	}
	if (!file_is_cm_channel(handle->file))
		return false;
	for_each_id(id)
		if (&id->channel->file == handle->file && id->ledger &&
		    visit(id->ledger, "cm id", context))
			return true;
	return false;
}

static bool is_made_by(const struct origin *made, const char *noun, void *client)
{
	(void)noun;
	return made->process == ((const struct client *)client)->ledger.id;
}

bool leaks_has_objects(const struct handle *handle, const struct client *client)
{
	return visit_objects(handle, is_made_by, (void *)client);
}

uint64_t leaks_group_of_exit(const struct client *client)
{
	return client->ledger.id * 2ULL;
}

void leaks_note_parting(struct handle *handle, struct client *client, site_t site, int status)
{
	bool is_own = !site && handle->descriptor.made.process == client->ledger.id;
	static uint64_t closes;
	struct parting *parting;

	if ((handle->partings && handle->partings->client == client && !handle->partings->close) ||
	    (!is_own && !leaks_has_objects(handle, client)))
		return;
	parting = POOL_NEW(struct parting);
	*parting = (struct parting){ client,
				     site,
				     status,
				     is_own,
				     site ? 2 * closes++ + 1 : leaks_group_of_exit(client),
				     handle->partings };
	handle->partings = parting;
}

void leaks_note_close(struct handle *handle)
{
	for (struct parting *parting = handle->partings; parting; parting = parting->next)
		parting->leaves_file = false;
}

struct survey {
	const struct handle *handle;
	struct heap_of_leaks *heaps;
};

static bool add_to_heap(const struct origin *made, const char *noun, void *context)
{
	struct survey *survey = context;
	const struct parting *parting = survey->handle->partings;
	struct heap_of_leaks *heap = survey->heaps;

	while (parting && parting->client->ledger.id != made->process)
		parting = parting->next;
	if (!parting)
		return false;
	while (heap &&
	       (heap->made != site_of(made) || heap->noun != noun || heap->parting != parting))
		heap = heap->next;
	if (!heap) {
		heap = POOL_NEW(struct heap_of_leaks);
		*heap = (struct heap_of_leaks){ parting, noun, site_of(made), 0, survey->heaps };
		survey->heaps = heap;
	}
	heap->count++;
	return false;
}

static void report_leak(enum finding_kind kind, const struct heap_of_leaks *heap)
{
	const struct parting *parting = heap->parting;

	if (!parting->client->host->was_refused_destroy)
		report(parting->client->host,
		       &(struct report){ kind, heap->noun, .made = heap->made,
					 .group = parting->group, .count = heap->count,
					 .after_error = parting->status },
		       "the program never releases it");
}

void leaks_report(struct handle *handle)
{
	enum finding_kind at_close = handle->opened.is_uverbs ? FINDING_OBJECT_LEFT_AT_CLOSE :
				     handle->opened.gpu	      ? FINDING_HANDLE_LEFT_AT_CLOSE :
								FINDING_ID_LEFT_AT_CLOSE;
	struct survey survey = { handle };

	if (!handle->partings)
		return;
	visit_objects(handle, add_to_heap, &survey);
	for (const struct heap_of_leaks *heap = survey.heaps; heap; heap = heap->next)
		report_leak(heap->parting->close ? at_close : FINDING_OBJECT_LEFT_AT_EXIT, heap);
	for (const struct parting *parting = handle->partings; parting; parting = parting->next)
		if (parting->leaves_file && handle->noun)
			report_leak(FINDING_FD_LEFT_AT_EXIT,
				    &(struct heap_of_leaks){ parting, handle->noun,
							     site_of(&handle->descriptor.made) });
	handle->partings = NULL;
}
