#include <string.h>

#include "mock/providers/driver.h"

/* Bytes that a key has been found to reach; with no pin, inline data. */
struct reach {
	const struct pin *pin;
	uint64_t offset, length;
	const uint8_t *data;
};

struct scatter {
	size_t count;
	uint64_t length;
	struct reach reaches[MAX_WQE_SGES];
};

static bool holder_grants(const struct key_holder *holder, const struct qp *qp,
			  const struct sge *sge, unsigned int rights)
{
	if (!holder || holder->key != sge->key || holder->object.pd != qp->object.pd)
		return false;
	return (holder->access & rights) == rights && sge->address >= holder->iova &&
	       range_fits(sge->address - holder->iova, sge->length, holder->length);
}

static bool translate(const struct qp *qp, struct sge sge, unsigned int rights, struct reach *reach)
{
	const struct device *device = qp->object.device;
	bool writing = rights & ~IB_UVERBS_ACCESS_REMOTE_READ,
	     remote = rights & ~IB_UVERBS_ACCESS_LOCAL_WRITE;
	const struct key_holder *holder = key_find(device, sge.key);

	if (!holder_grants(holder, qp, &sge, rights))
		return false;
	if (holder->object.type == OBJECT_MW) {
		const struct mw *mw = (const struct mw *)holder;

		if (!remote || (mw->type == 2 && mw->qp_number != qp->number))
			return false;
		sge.address += mw->mr_address - holder->iova;
		sge.key = mw->mr_key;
		holder = key_find(device, sge.key);
		if (!holder_grants(holder, qp, &sge, writing ? IB_UVERBS_ACCESS_LOCAL_WRITE : 0) ||
		    holder->object.type != OBJECT_MR)
			return false;
	}
	*reach = (struct reach){ holder->object.pins[0], sge.address - holder->iova, sge.length };
	return pin_reaches(reach->pin, reach->offset, reach->length, writing);
}

/* Translates the first @limit bytes of @sges. A key is not looked at for no bytes. */
static bool gather(const struct qp *qp, const struct sge *sges, size_t count, uint64_t limit,
		   unsigned int rights, struct scatter *scatter)
{
	scatter->count = 0;
	scatter->length = 0;
	for (size_t i = 0; i < count; i++) {
		struct sge sge = sges[i];

		sge.length = MIN(sge.length, limit - scatter->length);
		if (sge.length && !translate(qp, sge, rights, &scatter->reaches[scatter->count++]))
			return false;
		scatter->length += sge.length;
	}
	return true;
}

static bool gather_local(const struct qp *qp, const struct work *work, unsigned int rights,
			 struct scatter *scatter)
{
	if (!work->is_inline)
		return gather(qp, work->sges, work->count, UINT64_MAX, rights, scatter);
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

static void complete(struct qp *qp, struct work *work, enum wc_status status)
{
	const struct device *device = qp->object.device;
	bool is_receive = work->type == WORK_RECEIVE;
	struct cq *cq = is_receive ? qp->recv_cq : qp->send_cq;

	work->status = status;
	if (status)
		qp->state = QP_ERR;
	if (!status && !is_receive && !work->signalled)
		return;
	device->driver->queues->complete(qp, cq, work);
	channel_notify(cq);
}

static bool next_work(struct qp *qp, struct work *work, bool receive)
{
	const struct device *device = qp->object.device;

	memset(work, 0, offsetof(struct work, sges));
	if (!receive)
		return device->driver->queues->next_send(qp, work);
	work->type = WORK_RECEIVE;
	return device->driver->queues->next_receive(qp, work);
}

static void flush_receives(struct qp *qp)
{
	struct work work;

	while (qp->state == QP_ERR && !qp->srq && next_work(qp, &work, true))
		complete(qp, &work, WC_WR_FLUSH_ERR);
}

struct mw *nic_find_window(const struct device *device, uint32_t key)
{
	struct key_holder *holder = key_find(device, key);

	return holder && holder->object.type == OBJECT_MW ? (struct mw *)holder : NULL;
}

bool nic_invalidate(const struct qp *qp, uint32_t key)
{
	const struct device *device = qp->object.device;
	struct mw *mw = nic_find_window(device, key);

	if (!mw || mw->holder.key != key || mw->type != 2 || mw->holder.object.pd != qp->object.pd)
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

static void fill_receive(struct work *receive, const struct work *send, uint32_t bytes)
{
	receive->bytes = bytes;
	receive->has_immediate = send->has_immediate;
	receive->immediate = send->immediate;
	receive->remote_qpn = send->remote_qpn;
}

/* The responder's half of a send. Returns what the requester is told. */
static enum wc_status deliver(struct qp *peer, const struct work *send, struct scatter *source)
{
	const struct device *device = peer->object.device;
	const struct queue_operations *queues = device->driver->queues;
	uint64_t header = peer->type == IB_UVERBS_QPT_UD ? GRH_BYTES : 0;
	struct scatter destination;
	struct work receive;

	if (!next_work(peer, &receive, true))
		return WC_RNR_RETRY_EXC_ERR;
	if (!gather(peer, receive.sges, receive.count, header + source->length,
		    IB_UVERBS_ACCESS_LOCAL_WRITE, &destination)) {
		complete(peer, &receive, queues->receive_fault);
		return WC_REM_OP_ERR;
	}
	if (destination.length < header + source->length) {
		complete(peer, &receive, queues->receive_too_short);
		return queues->receive_too_short == WC_LOC_LEN_ERR ? WC_REM_INV_REQ_ERR :
								     WC_REM_OP_ERR;
	}
	if (header)
		skip_bytes(&destination, header);
	move_bytes(&destination, source);
	fill_receive(&receive, send, header + source->length);
	receive.window_key = send->window_key;
	receive.invalidated = send->type == WORK_SEND_AND_INVALIDATE;
	if (receive.invalidated && !nic_invalidate(peer, send->window_key)) {
		complete(peer, &receive, WC_REM_INV_REQ_ERR);
		return WC_REM_INV_REQ_ERR;
	}
	complete(peer, &receive, WC_SUCCESS);
	return WC_SUCCESS;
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

static enum wc_status finish_write(struct qp *peer, const struct work *work)
{
	struct work receive;

	if (!work->has_immediate)
		return WC_SUCCESS;
	if (!next_work(peer, &receive, true))
		return WC_RNR_RETRY_EXC_ERR;
	fill_receive(&receive, work, work->bytes);
	receive.is_write_imm = true;
	complete(peer, &receive, WC_SUCCESS);
	return WC_SUCCESS;
}

static enum wc_status respond(struct qp *peer, struct work *work, struct scatter *local,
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
		peer->state = QP_ERR;
		return is_invalid ? WC_REM_INV_REQ_ERR : WC_REM_ACCESS_ERR;
	}
	/* A read's own key matters only once the answer has come. */
	if (!local_is_good)
		return WC_LOC_PROT_ERR;
	if (is_atomic(work))
		change_atomically(work, local, remote.reaches);
	else
		move_bytes(work->type == WORK_READ ? local : &remote,
			   work->type == WORK_READ ? &remote : local);
	return work->type == WORK_WRITE ? finish_write(peer, work) : WC_SUCCESS;
}

/* Each process of `verbsfuzz exec` numbers its QPs from a base of its own. */
static struct qp *find_peer(const struct qp *qp, const struct work *work)
{
	const struct device *device = qp->object.device;
	uint32_t number = qp->type == IB_UVERBS_QPT_UD ? work->remote_qpn : qp->peer;
	struct qp *peer = qp_find(device, number);

	if (!peer && caller->descriptors && number >> 16 != qp->number >> 16)
		unmodelled(0, "traffic to another process or host; it stays within one process");
	if (!peer || peer->type != qp->type || peer->state < QP_RTR || peer->state == QP_ERR)
		return NULL;
	return qp->type != IB_UVERBS_QPT_UD || work->qkey == peer->attributes.qkey ? peer : NULL;
}

static enum wc_status perform(struct qp *qp, struct work *work)
{
	const struct device *device = qp->object.device;
	bool reliable = qp->type == IB_UVERBS_QPT_RC;
	enum wc_status status;
	struct qp *peer;
	struct scatter local;
	bool local_is_good;

	if (qp->state == QP_ERR)
		return WC_WR_FLUSH_ERR;
	if (work->type == WORK_MALFORMED || (!reliable && is_answered(work)))
		return WC_LOC_QP_OP_ERR;
	if (work->type == WORK_BIND || work->type == WORK_INVALIDATE)
		return device->driver->queues->change_window(qp, work);

	local_is_good = gather_local(qp, work, is_answered(work) ? IB_UVERBS_ACCESS_LOCAL_WRITE : 0,
				     &local);
	if (!local_is_good && !is_answered(work))
		return WC_LOC_PROT_ERR;
	work->bytes = work->is_inline ? work->count : 0;
	for (size_t i = 0; i < work->count && !work->is_inline; i++)
		work->bytes += work->sges[i].length;
	peer = find_peer(qp, work);
	if (!peer)
		return reliable ? WC_RETRY_EXC_ERR : WC_SUCCESS;
	work->remote_qpn = qp->number;
	status = respond(peer, work, &local, local_is_good);
	if (peer != qp)
		flush_receives(peer);
	return reliable ? status : WC_SUCCESS;
}

/* Whether the QP was in the error state before the work's turn to complete came. */
static bool failed_first(const struct qp *qp, const struct work *work, enum wc_status status)
{
	if (status == WC_LOC_PROT_ERR)
		return !is_answered(work);
	return qp->state == QP_ERR || status == WC_LOC_QP_OP_ERR || status == WC_MW_BIND_ERR;
}

void nic_run(struct qp *qp)
{
	const struct device *device = qp->object.device;
	struct work work;

	if (qp->type == IB_UVERBS_QPT_RAW_PACKET || qp->state < QP_RTS)
		return;
	while (next_work(qp, &work, false)) {
		enum wc_status status = perform(qp, &work);

		if (device->driver->queues->flushes_own_failures && failed_first(qp, &work, status))
			status = WC_WR_FLUSH_ERR;
		complete(qp, &work, status);
	}
	flush_receives(qp);
}

bool nic_needs_polling(const struct device *device)
{
	return device->driver->queues && device->driver->queues->rings_by_store;
}

void nic_progress(void)
{
	for_each_device(device)
		if (nic_needs_polling(device))
			for_each_listed(qp, struct qp, &device->qps)
				nic_run(qp);
}
