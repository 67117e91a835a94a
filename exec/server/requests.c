/* uverbs requests, and the calls by which a client says what it does to its queues. */
#include "exec/server/traffic.h"
#include "seam/libc/libc.h"

/* Each piece gets a place of its own, which is aligned. */
static bool take_pieces(struct uverbs_request *request)
{
	static _Alignas(16) char room[MAX_DATA_BYTES + FIELD_COUNT * 16];
	const char *from = (const char *)serving.data + sizeof(*request);
	const char *end = (const char *)serving.data + serving.size;
	struct pieces pieces;
	char *to = room;

	pieces_list(&pieces, request);
	for (size_t i = 0; i < pieces.count; i++) {
		struct iovec *place = &pieces.places[i];

		if (from + place->iov_len > end)
			return false;
		place->iov_base = memcpy(to, from, place->iov_len);
		from += place->iov_len;
		to += align_up(place->iov_len, 16);
		if (i >= pieces.inputs)
			answer_with(place->iov_base, place->iov_len);
	}
	pieces_move(request, &pieces);
	return true;
}

static void *object_at(uint64_t number, enum object_type type)
{
	struct uobject *object = serving.handle->opened.is_uverbs ?
					 uobject_at(uverbs_file_in(serving.handle), number) :
					 NULL;

	return object && object->type == type && !object->dead ? object : NULL;
}

/* The ancestor that has made it, if the client has it only because it was forked. */
static const struct client *bequeather(const struct uobject *object)
{
	const struct kernel_object *record = object_find(&serving.handle->opened, object->handle);
	const struct client *ancestor = serving.client->ancestor;

	while (ancestor && ancestor->ledger.id != record->made.process)
		ancestor = ancestor->ancestor;
	return serving.handle->importer == serving.client ? NULL : ancestor;
}

/* Returns the errno with which an incident refuses it, or 0. */
static int before_destroy(struct uobject *object)
{
	const struct client *parent = bequeather(object);
	const struct provider *provider = object->device->provider;

	serving.reply.made = birth_of(object);
	if (object->type == OBJECT_MR)
		holds_check_mr((const struct key_holder *)object);
	holds_release(serving.client);
	if (object->users || object->type == OBJECT_UAR)
		return 0;
	if (!(provider->unfailing_destroys & BIT(object->type)) &&
	    points_meet(serving.host, INCIDENT_DESTROY, serving.call.site)) {
		serving.host->was_refused_destroy = true;
		return -EBUSY;
	}
	if (parent && !parent->has_exited && !parent->is_gone) {
		report(serving.host,
		       REPORT(CHILD_DESTROYS, object_type_name(object->type), serving.call.site,
			      birth_of(object)),
		       "the two share one context, so the parent loses it too");
		serving.handle->is_wrecked = true;
	}
	if (object->type == OBJECT_QP) {
		nic_run(((struct qp *)object)->shared);
		misuse_check_drained((struct qp *)object);
	}
	return 0;
}

static int before(const struct uverbs_request *request)
{
	const struct uverbs_command *command = request->command;
	uint64_t number = request_get(request, FIELD_HANDLE);
	struct qp *qp = object_at(number, OBJECT_QP);

	if (command->verb == VERB_RING_DOORBELL) {
		if (qp)
			sender_of(qp)->send_site = serving.call.site;
		return 0;
	}
	if (command->verb == VERB_DESTROY && object_at(number, command->type))
		return before_destroy(object_at(number, command->type));
	if (command->verb != VERB_ARM_CQ)
		holds_release(serving.client);
	/* What was posted by a store comes before the change. */
	if (command->verb == VERB_MODIFY_QP && qp)
		nic_run(qp->shared);
	if (command->verb == VERB_QUERY_CONTEXT)
		serving.handle->importer = serving.client;
	return 0;
}

static void after(const struct uverbs_request *request)
{
	const struct uverbs_command *command = request->command;
	const struct kernel_object *made = current->made;

	if (command->verb == VERB_OPEN_CHANNEL)
		serving.fresh->noun = "completion channel";
	if (command->verb == VERB_CREATE_QP)
		traffic_adopt(object_at(made->handle, OBJECT_QP));
	if (command->verb == VERB_MODIFY_QP)
		traffic_tend();
	if (command->verb == VERB_DESTROY &&
	    (command->type == OBJECT_CQ || command->type == OBJECT_QP ||
	     command->type == OBJECT_SRQ || command->type == OBJECT_WQ)) {
		handles_settle(NULL);
		destroys_await(object_type_name(command->type));
	}
	if (made && made->type != OBJECT_UAR)
		incidents_at_object(uverbs_file_in(serving.handle)->device);
}

int64_t serve_uverbs(void)
{
	struct uverbs_request request;
	bool is_sound;
	int error;

	if (!serving.handle->opened.is_uverbs || serving.size < sizeof(request) ||
	    serving.call.values[0] > PROVIDER_COUNT)
		return -EINVAL;
	memcpy(&request, serving.data, sizeof(request));
	request.provider = providers[serving.call.values[0]];
	request.command = request.command ? uverbs_command_of(&request) : NULL;
	if (!take_pieces(&request))
		return -EINVAL;
	if (serving.call.values[1] & PROBE_DONE)
		serving.probed = (struct range){ request_get(&request, FIELD_ADDRESS),
						 request_get(&request, FIELD_LENGTH) };
	is_sound = request.command && !request.error;
	error = (is_sound ? before(&request) : 0) ?: seam_request(serving.call.fd, &request);
	if (is_sound && !error)
		after(&request);
	return error;
}

int64_t serve_post(void)
{
	struct qp *qp = object_at(serving.call.values[0], OBJECT_QP);

	if (!qp)
		return 0;
	if (bequeather(&qp->object))
		report(serving.host,
		       REPORT(CHILD_POSTS, NULL, serving.call.site, birth_of(&qp->object)),
		       "the queues and the registered pages are the parent's, and the child has only copies");
	if (!serving.call.values[1]) {
		sender_of(qp)->receive_site = serving.call.site;
		return 0;
	}
	/* Whatever was posted earlier is not this call's to hold. */
	nic_run(qp->shared);
	sender_of(qp)->send_site = serving.call.site;
	holds_start(sender_of(qp), serving.call.values[2]);
	return 0;
}

int64_t serve_ring(void)
{
	struct qp *qp = object_at(serving.call.values[0], OBJECT_QP);

	if (!qp)
		return 0;
	sender_of(qp)->send_site = serving.call.site;
	sender_of(qp)->is_rung = true;
	nic_run(qp->shared);
	return 0;
}

int64_t serve_arm(void)
{
	struct cq *cq = object_at(serving.call.values[0], OBJECT_CQ);
	const struct queue_operations *queues = cq ? cq->object.device->driver->queues : NULL;

	if (queues && queues->notice_arming)
		queues->notice_arming(cq);
	return 0;
}
