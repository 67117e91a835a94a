/* When the NIC does a QP's work. */
#include "mock/providers/driver.h"

#define ENDLESS_RNR_RETRIES 7

static bool may_send(struct qp *qp)
{
	if (qp->state == QP_ERR || qp->pace.mode == PACE_FREE)
		return true;
	return qp->pace.sends && qp->pace.sends--;
}

/* Each turn that the device gets stands for one expiry of the RNR timer. */
static bool waits_for_receiver(struct qp *qp, const struct work *work)
{
	unsigned int retries = qp->attributes.rnr_retry;

	if (retries != ENDLESS_RNR_RETRIES && qp->rnr_naks >= retries)
		return false;
	qp->waiting = qp->waiting ?: POOL_NEW(struct work);
	*qp->waiting = *work;
	qp->rnr_naks = MIN(qp->rnr_naks + 1, ENDLESS_RNR_RETRIES);
	return true;
}

void nic_finish(struct qp *qp, struct work *work, enum wc_status status)
{
	if (qp->object.device->driver->queues->flushes_own_failures &&
	    transport_failed_first(qp, work, status))
		status = WC_WR_FLUSH_ERR;
	queue_complete(qp, work, status);
}

static bool send_one(struct qp *qp)
{
	enum wc_status status;
	struct work work;

	if (qp->rnr_naks)
		work = *qp->waiting;
	else if (!queue_take(qp, &work, false))
		return false;
	if (qp->state == QP_ERR)
		status = WC_WR_FLUSH_ERR;
	else if (qp->pace.status)
		status = qp->pace.status;
	else if ((status = transport_perform(qp, &work)) == WC_RNR_RETRY_EXC_ERR &&
		 waits_for_receiver(qp, &work))
		return false;
	qp->pace.status = WC_SUCCESS;
	qp->rnr_naks = 0;
	nic_finish(qp, &work, status);
	return true;
}

void nic_run(struct qp *qp)
{
	if (!qp->object.device->driver->queues || qp->pace.mode == PACE_PAUSED ||
	    (qp->state != QP_RTS && qp->state != QP_ERR))
		return;
	if (network) {
		network->run(qp);
		return;
	}
	while (qp->send_cq && may_send(qp) && send_one(qp))
		continue;
	queue_flush_receives(qp);
}

void nic_last_moment(struct qp *qp)
{
	if (network)
		network->forget(qp);
	if (qp->pace.mode != PACE_LAST_MOMENT)
		return;
	qp->pace.mode = PACE_FREE;
	nic_run(qp);
}

void nic_reset(struct qp *qp)
{
	const struct queue_operations *queues = qp->object.device->driver->queues;

	nic_last_moment(qp);
	qp->sends = qp->receives = (struct backlog){};
	qp->pace = (struct pace){};
	qp->rnr_naks = 0;
	if (queues && queues->reset)
		queues->reset(qp);
}

bool nic_needs_polling(const struct qp *qp)
{
	const struct queue_operations *queues = qp->object.device->driver->queues;

	return qp->state != QP_RESET && (qp->rnr_naks || qp->sends.first || qp->receives.first ||
					 (queues && queues->rings_by_store));
}

void nic_progress(void)
{
	for_each_device(device) {
		for_each_listed(qp, struct qp, &device->qps)
			if (nic_needs_polling(qp))
				nic_run(qp);
		/* A request may have broken a responder that had already had its turn. */
		for_each_listed(qp, struct qp, &device->qps)
			if (qp->state == QP_ERR && (qp->sends.first || qp->rnr_naks))
				nic_run(qp);
	}
}
