/* Holding work back, and what it shows; see traffic.h. */
#include "exec/server/traffic.h"
#include "mock/nic/dma.h"

#define HOLD_TIME MILLISECONDS(100)
#define LATE_TIME MILLISECONDS(1000)
#define WATCHED_FLIGHTS 32
#define WATCHED_BYTES (256 << 10) /* of each */

static struct list held;

static bool has_buffer(const struct work *work)
{
	return !work->is_inline && work->type != WORK_BIND && work->type != WORK_INVALIDATE &&
	       work->type != WORK_MALFORMED;
}

/* 0 if its keys reach nothing. */
static uint64_t fingerprint(const struct sender *sender, const struct work *work)
{
	static uint8_t bytes[WATCHED_BYTES];
	struct scatter scatter;

	if (!has_buffer(work) || !dma_gather((struct key_user){ sender->qp, sender->qp->object.pd },
					     work->sges, work->count, sizeof(bytes), 0, &scatter))
		return 0;
	for (size_t i = 0; i < scatter.count; i++)
		if (scatter.reaches[i].pin->lost)
			return 0;
	dma_read(&scatter, bytes);
	return sender->client->is_gone ? 0 : hash_bytes(bytes, scatter.length);
}

void holds_watch(struct sender *sender)
{
	struct flight *flight = sender->first;

	for (int i = 0; flight && i < WATCHED_FLIGHTS; i++, flight = flight->next) {
		if (flight->is_watched)
			continue;
		flight->is_watched = true;
		flight->fingerprint = fingerprint(sender, &flight->work);
		flight->transfers = sender->client->host->transfers;
	}
}

/* If a device has written to this host since, the change may be its doing. */
static void check_buffers(const struct sender *sender)
{
	struct host *host = sender->client->host;

	for (struct flight *flight = sender->first; flight; flight = flight->next) {
		uint64_t now;

		if (!flight->fingerprint || flight->is_reported ||
		    flight->transfers != host->transfers)
			continue;
		now = fingerprint(sender, &flight->work);
		if (now && now != flight->fingerprint)
			report(host, REPORT(CHANGED_IN_FLIGHT, NULL, flight->site),
			       "the program wrote to the buffer of this %s before it could have completed",
			       is_answered(flight->work.type) ? "read" : "request");
		flight->fingerprint = 0;
	}
}

void holds_drop(struct sender *sender)
{
	if (sender->held_until)
		list_remove(&sender->node);
	sender->held_until = 0;
	sender->is_late = false;
}

static void expire(void *argument)
{
	struct sender *sender = argument;

	if (!sender->held_until || sender->held_until > loop_now())
		return;
	if (!sender->client->is_gone) {
		serve(sender->client->host, NULL);
		for_each_listed(other, struct sender, &held)
			if (other->client == sender->client)
				check_buffers(other);
	}
	holds_drop(sender);
	nic_run(sender->qp);
}

static void hold(struct sender *sender, uint64_t time)
{
	if (!sender->held_until)
		list_add(&held, &sender->node);
	sender->held_until = loop_now() + time;
	loop_later(time, expire, sender);
}

void holds_start(struct sender *sender, uint64_t ah)
{
	sender->ah = ah;
	/* The peer may have seen a flight that has been tried. */
	if (!sender->held_until && !sender->first && sender->qp->state == QP_RTS)
		hold(sender, HOLD_TIME);
}

void holds_make_late(struct sender *sender)
{
	sender->is_late = true;
	for (struct flight *flight = sender->first; flight; flight = flight->next)
		flight->is_watched = false;
	hold(sender, LATE_TIME);
}

void holds_release(const struct client *client)
{
	for_each_listed(sender, struct sender, &held)
		if (sender->client == client && !sender->is_late)
			check_buffers(sender);
	for_each_listed(sender, struct sender, &held) {
		if (sender->client != client || sender->is_late)
			continue;
		holds_drop(sender);
		nic_run(sender->qp);
		/* That may have changed the list. */
		holds_release(client);
		return;
	}
}

static bool names(const struct work *work, const struct key_holder *mr, struct range range)
{
	uint64_t start = range.start - mr->object.pins[0]->start + mr->iova;

	for (size_t i = 0; has_buffer(work) && i < work->count; i++)
		if (work->sges[i].key == mr->key && work->sges[i].length &&
		    (!range.length || work->sges[i].address - start < range.length ||
		     start - work->sges[i].address < work->sges[i].length))
			return true;
	return false;
}

static void report_release(struct flight *flight, enum object_type type, site_t made)
{
	flight->is_reported = true;
	report(serving.host,
	       REPORT(RELEASED_IN_FLIGHT, object_type_name(type), serving.call.site, made),
	       "a request that names it cannot have completed yet");
}

void holds_check_mr(const struct key_holder *mr)
{
	for_each_listed(sender, struct sender, &held)
		for (struct flight *flight = sender->first; flight; flight = flight->next)
			if (sender->qp->object.device == mr->object.device && mr->object.pins[0] &&
			    names(&flight->work, mr, (struct range){}))
				report_release(flight, OBJECT_MR, birth_of(&mr->object));
}

/* Some providers keep address handles from the kernel, so only the client knows them. */
int64_t serve_drop_ah(void)
{
	for_each_listed(sender, struct sender, &held)
		for (struct flight *flight = sender->first; flight; flight = flight->next)
			if (sender->client == serving.client &&
			    flight->ah == serving.call.values[0])
				report_release(flight, OBJECT_AH, 0);
	return 0;
}

bool holds_use_memory(const struct key_holder *mr, struct range range)
{
	for_each_listed(qp, struct qp, &mr->object.device->qps) {
		if (qp->state == QP_RESET || qp->state == QP_ERR ||
		    !provider_has(qp->object.device->provider, CAP(DATA_PATH)))
			continue;
		for (struct flight *flight = sender_of(qp)->first; flight; flight = flight->next)
			if (names(&flight->work, mr, range))
				return flight->is_reported = true;
		if (!qp->recv_cq || dma_receiver(qp).pd != mr->object.pd)
			continue;
		for (const struct fetched *each = queue_fetch_receives(qp); each; each = each->next)
			if (names(&each->work, mr, range))
				return true;
	}
	return false;
}
