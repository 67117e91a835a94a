#include <string.h>

#include "mock/providers/provider.h"

/* Bytes that a key has been found to reach; with no pin, inline data. */
struct reach {
	const struct pin *pin;
	uint64_t offset, length;
	const uint8_t *data;
};

struct scatter {
	size_t count;
	uint64_t length;
	struct reach reaches[MAX_SEGMENTS];
};

static bool holder_grants(const struct key_holder *holder, const struct qp *qp,
			  const struct segment *segment, unsigned int rights)
{
	if (!holder || holder->key != segment->key ||
	    holder->object.uses[USES_PD] != qp->object.uses[USES_PD])
		return false;
	return (holder->access & rights) == rights && segment->address >= holder->iova &&
	       range_fits(segment->address - holder->iova, segment->length, holder->length);
}

static bool translate(const struct qp *qp, struct segment segment, unsigned int rights,
		      struct reach *reach)
{
	bool writing = rights & (IB_UVERBS_ACCESS_LOCAL_WRITE | IB_UVERBS_ACCESS_REMOTE_WRITE);
	bool remote = rights & (IB_UVERBS_ACCESS_REMOTE_READ | IB_UVERBS_ACCESS_REMOTE_WRITE);
	const struct key_holder *holder = key_find(segment.key);

	if (!holder_grants(holder, qp, &segment, rights))
		return false;
	if (holder->object.type == OBJECT_MW) {
		const struct mw *mw = (const struct mw *)holder;

		if (!remote || (mw->type == 2 && mw->qp_number != qp->number))
			return false;
		segment.address += mw->mr_address - holder->iova;
		segment.key = mw->mr_key;
		holder = key_find(segment.key);
		if (!holder_grants(holder, qp, &segment,
				   writing ? IB_UVERBS_ACCESS_LOCAL_WRITE : 0) ||
		    holder->object.type != OBJECT_MR)
			return false;
	}
	*reach = (struct reach){ holder->object.pins[0], segment.address - holder->iova,
				 segment.length };
	return pin_reaches(reach->pin, reach->offset, reach->length, writing);
}

/* Translates the first @limit bytes of @segments. A key is not looked at for no bytes. */
static bool gather(const struct qp *qp, const struct segment *segments, size_t count,
		   uint64_t limit, unsigned int rights, struct scatter *scatter)
{
	scatter->count = 0;
	scatter->length = 0;
	for (size_t i = 0; i < count; i++) {
		struct segment segment = segments[i];

		segment.length = MIN(segment.length, limit - scatter->length);
		if (segment.length &&
		    !translate(qp, segment, rights, &scatter->reaches[scatter->count++]))
			return false;
		scatter->length += segment.length;
	}
	return true;
}

static bool gather_local(const struct qp *qp, const struct work *work, unsigned int rights,
			 struct scatter *scatter)
{
	if (!work->is_inline)
		return gather(qp, work->segments, work->count, UINT64_MAX, rights, scatter);
	scatter->count = work->count > 0;
	scatter->length = work->count;
	scatter->reaches[0] = (struct reach){ .length = work->count, .data = work->data };
	return !rights;
}

static struct reach *advance(struct reach *reach, size_t length)
{
	reach->offset += length;
	reach->length -= length;
	return reach + !reach->length;
}

static void move_bytes(struct scatter *destination, struct scatter *source)
{
	struct reach *to = destination->reaches, *from = source->reaches;
	uint8_t packet[PAGE_BYTES];

	for (uint64_t left = source->length, length; left; left -= length) {
		length = MIN(sizeof(packet), MIN(to->length, from->length));
		if (from->pin)
			pin_read(from->pin, from->offset, packet, length);
		pin_write(to->pin, to->offset, from->pin ? packet : from->data + from->offset,
			  length);
		to = advance(to, length);
		from = advance(from, length);
	}
}

static void complete(struct qp *qp, struct work *work, enum work_status status)
{
	bool is_receive = work->type == WORK_RECEIVE;

	work->status = status;
	if (status)
		qp->state = QP_ERROR;
	if (status || is_receive || work->signalled)
		machine.provider->queues->complete(
			qp, (struct cq *)qp->object.uses[is_receive ? USES_THIRD : USES_SECOND],
			work);
}

static bool next_work(struct qp *qp, struct work *work, bool receive)
{
	memset(work, 0, offsetof(struct work, segments));
	if (!receive)
		return machine.provider->queues->next_send(qp, work);
	work->type = WORK_RECEIVE;
	return machine.provider->queues->next_receive(qp, work);
}

static void flush_receives(struct qp *qp)
{
	struct work work;

	while (qp->state == QP_ERROR && next_work(qp, &work, true))
		complete(qp, &work, WORK_FLUSHED);
}

struct mw *nic_find_window(uint32_t key)
{
	struct key_holder *holder = key_find(key);

	return holder && holder->object.type == OBJECT_MW ? (struct mw *)holder : NULL;
}

bool nic_invalidate(const struct qp *qp, uint32_t key)
{
	struct mw *mw = nic_find_window(key);

	if (!mw || mw->holder.key != key || mw->type != 2 ||
	    mw->holder.object.uses[USES_PD] != qp->object.uses[USES_PD])
		return false;
	mw_unbind(mw);
	return true;
}

/* The responder's half of a send. Returns what the requester is told. */
static enum work_status deliver(struct qp *peer, const struct work *send, struct scatter *source)
{
	const struct queue_operations *queues = machine.provider->queues;
	struct scatter destination;
	struct work receive;

	if (!next_work(peer, &receive, true))
		return WORK_NO_RECEIVER;
	if (!gather(peer, receive.segments, receive.count, source->length,
		    IB_UVERBS_ACCESS_LOCAL_WRITE, &destination)) {
		complete(peer, &receive, queues->receive_fault);
		return WORK_REMOTE_OPERATION;
	}
	if (destination.length < source->length) {
		complete(peer, &receive, queues->receive_too_short);
		return queues->receive_too_short == WORK_LOCAL_LENGTH ? WORK_REMOTE_INVALID :
									WORK_REMOTE_OPERATION;
	}
	move_bytes(&destination, source);
	receive.bytes = source->length;
	receive.window_key = send->window_key;
	receive.invalidated = send->type == WORK_SEND_AND_INVALIDATE;
	if (receive.invalidated && !nic_invalidate(peer, send->window_key)) {
		complete(peer, &receive, WORK_REMOTE_INVALID);
		return WORK_REMOTE_INVALID;
	}
	complete(peer, &receive, WORK_DONE);
	return WORK_DONE;
}

static enum work_status respond(struct qp *peer, struct work *work, struct scatter *local,
				bool local_is_good)
{
	unsigned int right = work->type == WORK_READ ? IB_UVERBS_ACCESS_REMOTE_READ :
						       IB_UVERBS_ACCESS_REMOTE_WRITE;
	enum work_status refusal = peer->access & right ? WORK_REMOTE_ACCESS : WORK_REMOTE_INVALID;
	struct scatter remote;

	if (work->type != WORK_READ && work->type != WORK_WRITE)
		return deliver(peer, work, local);
	work->remote.length = work->bytes;
	if (!(peer->access & right) ||
	    !gather(peer, &work->remote, 1, UINT64_MAX, right, &remote)) {
		peer->state = QP_ERROR;
		return refusal;
	}
	/* A read's own key matters only once the answer has come. */
	if (!local_is_good)
		return WORK_LOCAL_PROTECTION;
	move_bytes(work->type == WORK_READ ? local : &remote,
		   work->type == WORK_READ ? &remote : local);
	return WORK_DONE;
}

static enum work_status perform(struct qp *qp, struct work *work)
{
	struct qp *peer = qp_find(qp->peer);
	enum work_status status;
	struct scatter local;
	bool local_is_good;

	if (qp->state == QP_ERROR)
		return WORK_FLUSHED;
	if (work->type == WORK_MALFORMED)
		return WORK_LOCAL_OPERATION;
	if (work->type == WORK_BIND || work->type == WORK_INVALIDATE)
		return machine.provider->queues->change_window(qp, work);

	local_is_good = gather_local(
		qp, work, work->type == WORK_READ ? IB_UVERBS_ACCESS_LOCAL_WRITE : 0, &local);
	if (!local_is_good && work->type != WORK_READ)
		return WORK_LOCAL_PROTECTION;
	work->bytes = work->is_inline ? work->count : 0;
	for (size_t i = 0; i < work->count && !work->is_inline; i++)
		work->bytes += work->segments[i].length;
	if (!peer || peer->state < QP_READY_TO_RECEIVE || peer->state == QP_ERROR)
		return WORK_NO_ANSWER;
	status = respond(peer, work, &local, local_is_good);
	if (peer != qp)
		flush_receives(peer);
	return status;
}

/* Whether the QP was in the error state before the work's turn to complete came. */
static bool failed_first(const struct qp *qp, const struct work *work, enum work_status status)
{
	if (status == WORK_LOCAL_PROTECTION)
		return work->type != WORK_READ;
	return qp->state == QP_ERROR || status == WORK_LOCAL_OPERATION || status == WORK_BAD_BIND;
}

void nic_run(struct qp *qp)
{
	struct work work;

	if (qp->type != IB_UVERBS_QPT_RC || qp->state < QP_READY_TO_SEND)
		return;
	while (next_work(qp, &work, false)) {
		enum work_status status = perform(qp, &work);

		if (machine.provider->queues->flushes_own_failures &&
		    failed_first(qp, &work, status))
			status = WORK_FLUSHED;
		complete(qp, &work, status);
	}
	flush_receives(qp);
}

void nic_progress(void)
{
	if (machine.provider->queues->rings_by_store)
		for (struct qp *qp = all_qps; qp; qp = qp->next)
			nic_run(qp);
}
