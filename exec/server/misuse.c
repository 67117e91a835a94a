/* The mistakes that only the device sees. */
#include "exec/server/traffic.h"

struct flight *flying;
const struct sender *flying_for;

void misuse_bury_key(const struct device *device, struct dead_key key)
{
	struct host *host = host_of(device);
	struct dead_key **keys = &host->dead_keys[device->index];

	*keys = *keys ?: pool_allocate(DEAD_KEYS * sizeof(**keys));
	(*keys)[host->dead_key_count[device->index]++ % DEAD_KEYS] = key;
}

/* The latest that had it. Binding changes the last byte of a window's key. */
static const struct dead_key *find_dead_key(const struct device *device, uint32_t key)
{
	const struct host *host = host_of(device);
	unsigned int count = host->dead_key_count[device->index];

	for (unsigned int age = 1; age <= MIN(count, DEAD_KEYS); age++) {
		const struct dead_key *dead =
			&host->dead_keys[device->index][(count - age) % DEAD_KEYS];

		if (dead->type == OBJECT_MW ? dead->key >> 8 == key >> 8 : dead->key == key)
			return dead;
	}
	return NULL;
}

/* Where the work that @user is doing was posted, if that was on its own host. */
static site_t post_at(const struct qp *user, bool remote)
{
	if (sender_of(user) != flying_for && !remote)
		return sender_of(user)->receive_site;
	return sender_of(user)->client->host == flying_for->client->host ? flying->site : 0;
}

/* A key that never was is left to the completion's status, since tests send such on purpose. */
void misuse_unknown_key(const struct qp *user, uint32_t key, bool remote)
{
	const struct dead_key *dead =
		flying && !flying->is_reported ? find_dead_key(user->object.device, key) : NULL;
	const char *noun = remote ? "rkey" : "lkey";
	struct host *owner = sender_of(user)->client->host;

	if (!dead)
		return;
	flying->is_reported = true;
	report(owner,
	       REPORT(WORK_WITH_DEAD_KEY, noun, post_at(user, remote), dead->made, dead->released),
	       "%s names key %#x, whose %s is gone",
	       post_at(user, remote) ? "this request" : "a peer's request", key,
	       object_type_name(dead->type));
	if (remote && owner != flying_for->client->host)
		report(flying_for->client->host, REPORT(WORK_WITH_DEAD_KEY, noun, flying->site),
		       "this request names key %#x, whose %s the peer has released", key,
		       object_type_name(dead->type));
}

void misuse_reaches_stale(const struct qp *user, const struct pin *pin, uint64_t offset,
			  uint64_t length)
{
	const struct lost_pages *lost =
		flying && !flying->is_reported ? pin_lost_in(pin, offset, length) : NULL;
	const struct loss *loss = lost ? lost->cause : NULL;

	if (!loss)
		return;
	flying->is_reported = true;
	report(client_of(pin->owner)->host,
	       REPORT(STALE_MR, NULL, post_at(user, flying->work.type != WORK_SEND), loss->made,
		      loss->released),
	       "the process has given these pages back, so the device reaches the old ones, and not what is at that address now");
}

void misuse_note_completion(struct qp *qp, struct cq *cq, const struct work *work)
{
	cq->completions++;
	if (work->type == WORK_RECEIVE)
		sender_of(qp)->last_receive = cq->completions;
}

void misuse_overrun(struct cq *cq)
{
	const struct handle *handle = cq->object.file->file.outside;
	const struct pin *ring = cq->object.pins[0];

	if (cq->overrun || !handle ||
	    (ring && ring->owner && (client_of(ring->owner)->is_gone || ring->lost)))
		return;
	cq->overrun = true;
	event_raise(&cq->object, ASYNC_CQ_ERR);
	report(handle->host, REPORT(CQ_OVERRUN, .made = birth_of(&cq->object)),
	       "more completions are due than the %u that it has room for, so some are lost",
	       cq->entries);
}

/* ibv_get_async_event(3): only the last-WQE event says that it takes no more from the SRQ. */
void misuse_check_drained(const struct qp *qp)
{
	const struct queue_operations *queues = qp->object.device->driver->queues;
	const struct cq *cq = qp->recv_cq;

	if (!qp->srq || !cq || qp->state == QP_ERR || !queues || !queues->unpolled ||
	    sender_of(qp)->last_receive + queues->unpolled(cq) <= cq->completions ||
	    !sender_of(qp)->last_receive)
		return;
	report(serving.host, REPORT(NOT_DRAINED, NULL, serving.call.site, birth_of(&qp->object)),
	       "it has taken a receive whose completion was never polled; move it to the error state, wait for the last-WQE event, and poll first");
}
