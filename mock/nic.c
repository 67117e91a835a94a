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
	bool writing = rights & ~IB_UVERBS_ACCESS_REMOTE_READ,
	     remote = rights & ~IB_UVERBS_ACCESS_LOCAL_WRITE;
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
	struct cq *cq = (struct cq *)qp->object.uses[is_receive ? USES_THIRD : USES_SECOND];

	work->status = status;
	if (status)
		qp->state = QP_ERROR;
	if (!status && !is_receive && !work->signalled)
		return;
	machine.provider->queues->complete(qp, cq, work);
	channel_notify(cq);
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

	while (qp->state == QP_ERROR && !srq_of(qp) && next_work(qp, &work, true))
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

static void skip_bytes(struct scatter *scatter, uint64_t length)
{
	struct reach *reach = scatter->reaches;

	for (uint64_t piece; length; length -= piece) {
		piece = MIN(length, reach->length);
		reach = advance(reach, piece);
	}
	memmove(scatter->reaches, reach,
		(scatter->reaches + scatter->count - reach) * sizeof(*reach));
}

static void tell_receiver(struct work *receive, const struct work *send, uint32_t bytes)
{
	receive->bytes = bytes;
	receive->has_immediate = send->has_immediate;
	receive->immediate = send->immediate;
	receive->far_qp = send->far_qp;
}

/* The responder's half of a send. Returns what the requester is told. */
static enum work_status deliver(struct qp *peer, const struct work *send, struct scatter *source)
{
	const struct queue_operations *queues = machine.provider->queues;
	uint64_t header = peer->type == IB_UVERBS_QPT_UD ? ROUTING_HEADER_BYTES : 0;
	struct scatter destination;
	struct work receive;

	if (!next_work(peer, &receive, true))
		return WORK_NO_RECEIVER;
	if (!gather(peer, receive.segments, receive.count, header + source->length,
		    IB_UVERBS_ACCESS_LOCAL_WRITE, &destination)) {
		complete(peer, &receive, queues->receive_fault);
		return WORK_REMOTE_OPERATION;
	}
	if (destination.length < header + source->length) {
		complete(peer, &receive, queues->receive_too_short);
		return queues->receive_too_short == WORK_LOCAL_LENGTH ? WORK_REMOTE_INVALID :
									WORK_REMOTE_OPERATION;
	}
	if (header)
		skip_bytes(&destination, header);
	move_bytes(&destination, source);
	tell_receiver(&receive, send, header + source->length);
	receive.window_key = send->window_key;
	receive.invalidated = send->type == WORK_SEND_AND_INVALIDATE;
	if (receive.invalidated && !nic_invalidate(peer, send->window_key)) {
		complete(peer, &receive, WORK_REMOTE_INVALID);
		return WORK_REMOTE_INVALID;
	}
	complete(peer, &receive, WORK_DONE);
	return WORK_DONE;
}

static bool is_atomic(const struct work *work)
{
	return work->type == WORK_COMPARE_AND_SWAP || work->type == WORK_FETCH_AND_ADD;
}

/* Whether its own memory is where the answer goes. */
static bool is_answered(const struct work *work)
{
	return work->type == WORK_READ || is_atomic(work);
}

static void change_atomically(const struct work *work, struct scatter *local,
			      const struct reach *remote)
{
	uint64_t old, new;
	struct scatter answer = { 1,
				  sizeof(old),
				  { { .length = sizeof(old), .data = (uint8_t *)&old } } };

	pin_read(remote->pin, remote->offset, &old, sizeof(old));
	new = work->type == WORK_FETCH_AND_ADD ? old + work->operand :
	      old == work->compare	       ? work->operand :
						 old;
	pin_write(remote->pin, remote->offset, &new, sizeof(new));
	move_bytes(local, &answer);
}

static enum work_status finish_write(struct qp *peer, const struct work *work)
{
	struct work receive;

	if (!work->has_immediate)
		return WORK_DONE;
	if (!next_work(peer, &receive, true))
		return WORK_NO_RECEIVER;
	tell_receiver(&receive, work, work->bytes);
	receive.only_told = true;
	complete(peer, &receive, WORK_DONE);
	return WORK_DONE;
}

static enum work_status respond(struct qp *peer, struct work *work, struct scatter *local,
				bool local_is_good)
{
	unsigned int right = is_atomic(work)	     ? IB_UVERBS_ACCESS_REMOTE_ATOMIC :
			     work->type == WORK_READ ? IB_UVERBS_ACCESS_REMOTE_READ :
						       IB_UVERBS_ACCESS_REMOTE_WRITE;
	bool is_invalid = !(peer->access & right) ||
			  (is_atomic(work) && (work->remote.address % sizeof(uint64_t) ||
					       work->bytes != sizeof(uint64_t)));
	struct scatter remote;

	if (!is_answered(work) && work->type != WORK_WRITE)
		return deliver(peer, work, local);
	work->remote.length = work->bytes;
	if (is_invalid || !gather(peer, &work->remote, 1, UINT64_MAX, right, &remote)) {
		peer->state = QP_ERROR;
		return is_invalid ? WORK_REMOTE_INVALID : WORK_REMOTE_ACCESS;
	}
	/* A read's own key matters only once the answer has come. */
	if (!local_is_good)
		return WORK_LOCAL_PROTECTION;
	if (is_atomic(work))
		change_atomically(work, local, remote.reaches);
	else
		move_bytes(work->type == WORK_READ ? local : &remote,
			   work->type == WORK_READ ? &remote : local);
	return work->type == WORK_WRITE ? finish_write(peer, work) : WORK_DONE;
}

/* Each process of `verbsfuzz exec` numbers its QPs from a base of its own. */
static struct qp *find_peer(const struct qp *qp, const struct work *work)
{
	uint32_t number = qp->type == IB_UVERBS_QPT_UD ? work->far_qp : qp->peer;
	struct qp *peer = qp_find(number);

	if (!peer && descriptor_source && number >> 16 != qp->number >> 16)
		unmodelled(0, "traffic to another process or host; it stays within one process");
	if (!peer || peer->type != qp->type || peer->state < QP_READY_TO_RECEIVE ||
	    peer->state == QP_ERROR)
		return NULL;
	return qp->type != IB_UVERBS_QPT_UD || work->qkey == peer->attributes.qkey ? peer : NULL;
}

static enum work_status perform(struct qp *qp, struct work *work)
{
	bool reliable = qp->type == IB_UVERBS_QPT_RC;
	enum work_status status;
	struct qp *peer;
	struct scatter local;
	bool local_is_good;

	if (qp->state == QP_ERROR)
		return WORK_FLUSHED;
	if (work->type == WORK_MALFORMED || (!reliable && is_answered(work)))
		return WORK_LOCAL_OPERATION;
	if (work->type == WORK_BIND || work->type == WORK_INVALIDATE)
		return machine.provider->queues->change_window(qp, work);

	local_is_good = gather_local(qp, work, is_answered(work) ? IB_UVERBS_ACCESS_LOCAL_WRITE : 0,
				     &local);
	if (!local_is_good && !is_answered(work))
		return WORK_LOCAL_PROTECTION;
	work->bytes = work->is_inline ? work->count : 0;
	for (size_t i = 0; i < work->count && !work->is_inline; i++)
		work->bytes += work->segments[i].length;
	peer = find_peer(qp, work);
	if (!peer)
		return reliable ? WORK_NO_ANSWER : WORK_DONE;
	work->far_qp = qp->number;
	status = respond(peer, work, &local, local_is_good);
	if (peer != qp)
		flush_receives(peer);
	return reliable ? status : WORK_DONE;
}

/* Whether the QP was in the error state before the work's turn to complete came. */
static bool failed_first(const struct qp *qp, const struct work *work, enum work_status status)
{
	if (status == WORK_LOCAL_PROTECTION)
		return !is_answered(work);
	return qp->state == QP_ERROR || status == WORK_LOCAL_OPERATION || status == WORK_BAD_BIND;
}

void nic_run(struct qp *qp)
{
	struct work work;

	if (qp->type == IB_UVERBS_QPT_RAW_PACKET || qp->state < QP_READY_TO_SEND)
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

bool nic_needs_polling(void)
{
	return machine.provider->queues && machine.provider->queues->rings_by_store;
}

void nic_progress(void)
{
	if (nic_needs_polling())
		for (struct qp *qp = all_qps; qp; qp = qp->next)
			nic_run(qp);
}
