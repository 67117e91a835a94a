/* Taking work from a QP's queues, and completing it. */
#include <string.h>

#include "mock/providers/driver.h"

static void copy_announcement(struct work *work)
{
	const struct posted_work *posted = work->posted;

	work->type = posted->type;
	work->signalled = posted->signalled;
	work->solicited = posted->solicited;
	work->has_immediate = posted->has_immediate;
	work->immediate = posted->immediate;
	work->remote = posted->remote;
	work->remote_qpn = posted->remote_qpn;
	work->qkey = posted->qkey;
	work->remote_srqn = posted->remote_srqn;
	work->window_key = posted->invalidated_key;
	work->compare = posted->compare;
	work->operand = posted->operand;
	work->is_inline = posted->is_inline;
	if (!work->is_inline) {
		work->count = posted->count;
		memcpy(work->sges, posted->sges, work->count * sizeof(*work->sges));
		return;
	}
	for (size_t i = 0; i < posted->count; i++)
		work->count = MIN(work->count + posted->sges[i].length, sizeof(work->data));
	memset(work->data, 0, work->count);
}

static bool read_queue(struct qp *qp, struct work *work, bool receive)
{
	const struct queue_operations *queues = qp->object.device->driver->queues;
	bool (*decode)(struct qp *, struct work *) =
		receive ? queues->next_receive : queues->next_send;
	struct srq *srq = receive ? qp->srq : NULL;
	struct backlog *backlog = srq ? &srq->receives : receive ? &qp->receives : &qp->sends;

	memset(work, 0, offsetof(struct work, sges));
	work->type = receive ? WORK_RECEIVE : WORK_MALFORMED;
	work->posted = backlog->first;
	work->id = backlog->taken;
	if (decode ? !decode(qp, work) : !work->posted)
		return false;
	backlog->taken++;
	if (!work->posted)
		return true;
	backlog->first = work->posted->next;
	backlog->count--;
	if (!decode)
		copy_announcement(work);
	if (queues->locate)
		queues->locate(qp, work);
	if (srq && backlog->count < srq->limit) {
		srq->limit = 0;
		event_raise(&srq->object, ASYNC_SRQ_LIMIT_REACHED);
	}
	return true;
}

static struct fetched **fetched_for(struct qp *qp)
{
	return qp->srq ? &qp->srq->receives.fetched : &qp->receives.fetched;
}

const struct fetched *queue_fetch_receives(struct qp *qp)
{
	struct fetched **end = fetched_for(qp), next = {};

	while (*end)
		end = &(*end)->next;
	for (; read_queue(qp, &next.work, true); end = &(*end)->next)
		*end = memcpy(POOL_NEW(struct fetched), &next, sizeof(next));
	return *fetched_for(qp);
}

/* For receives that were not announced, and so have to be counted. */
static void check_limit(struct qp *qp)
{
	uint32_t count = 0;

	for (const struct fetched *each = queue_fetch_receives(qp); each; each = each->next)
		count++;
	if (count >= qp->srq->limit)
		return;
	qp->srq->limit = 0;
	event_raise(&qp->srq->object, ASYNC_SRQ_LIMIT_REACHED);
}

bool queue_take(struct qp *qp, struct work *work, bool receive)
{
	struct fetched **first = fetched_for(qp);

	if (receive && *first) {
		*work = (*first)->work;
		*first = (*first)->next;
	} else if (!read_queue(qp, work, receive)) {
		return false;
	}
	if (network && receive && qp->srq && qp->srq->limit)
		check_limit(qp);
	return true;
}

static uint32_t uncounted_marks(const struct cq *cq, uint32_t consumed)
{
	return consumed == cq->marked_at ? cq->marks : 0;
}

void queue_note_resize(struct cq *cq, uint32_t consumed)
{
	cq->marks = uncounted_marks(cq, consumed) + 1;
	cq->marked_at = consumed;
}

uint32_t queue_unpolled(const struct cq *cq, uint32_t consumed)
{
	/* The record has 24 bits. */
	return (cq->produced - consumed - uncounted_marks(cq, consumed)) & 0xffffff;
}

bool queue_overrun(struct cq *cq)
{
	if (!network)
		return unmodelled(false, "a CQ overrun");
	network->overrun(cq);
	return false;
}

void nic_break(struct qp *qp)
{
	if (qp->state != QP_ERR && qp->srq && !qp->xrcd)
		event_raise(&qp->object, ASYNC_QP_LAST_WQE_REACHED);
	qp->state = QP_ERR;
}

void queue_complete(struct qp *qp, struct work *work, enum wc_status status)
{
	const struct queue_operations *queues = qp->object.device->driver->queues;
	bool is_receive = work->type == WORK_RECEIVE, due = false;
	struct cq *cq = is_receive ? qp->recv_cq : qp->send_cq;

	work->status = status;
	if (status)
		nic_break(qp);
	if (status || is_receive || work->signalled) {
		due = queues->complete(qp, cq, work);
		if (network && due)
			network->completed(qp, cq, work);
		channel_notify(cq, (status && !queues->quiet_failures) ||
					   (is_receive && work->solicited));
	}
	if (work->posted)
		work->posted->outcome = (struct outcome){
			.done = true,
			.due = due && (is_receive || work->signalled),
			.malformed = work->type == WORK_MALFORMED && status == WC_LOC_QP_OP_ERR,
			.status = work->status,
			.cq_handle = cq->object.handle,
			.qp_number = qp->number,
			.bytes = work->bytes,
			.source_qp = work->remote_qpn,
			.immediate = work->immediate,
			.has_immediate = work->has_immediate,
			.is_write_imm = work->is_write_imm,
		};
}

void queue_flush_receives(struct qp *qp)
{
	struct work work;

	while (qp->state == QP_ERR && qp->recv_cq && !qp->srq && queue_take(qp, &work, true))
		queue_complete(qp, &work, WC_WR_FLUSH_ERR);
}
