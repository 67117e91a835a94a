/* What one work request does: the requester's half, and the responder's. */
#include "mock/nic/dma.h"
#include "mock/providers/driver.h"

static void fill_receive(struct work *receive, const struct work *send, uint32_t bytes)
{
	receive->bytes = bytes;
	receive->solicited = send->solicited;
	receive->has_immediate = send->has_immediate;
	receive->immediate = send->immediate;
	receive->remote_qpn = send->remote_qpn;
	receive->address = send->address;
	receive->grh = send->grh;
}

static struct key_user responder_of(const struct qp *peer)
{
	return (struct key_user){ peer, peer->xrcd ? peer->srq->object.pd : peer->object.pd };
}

static void write_grh(struct scatter destination, const uint8_t *grh)
{
	dma_move(&destination,
		 &(struct scatter){ 1, GRH_BYTES, { { .length = GRH_BYTES, .data = grh } } });
}

/* The responder's half of a send. Returns what the requester is told. */
static enum wc_status deliver(struct qp *peer, const struct work *send, struct scatter *source)
{
	const struct queue_operations *queues = peer->object.device->driver->queues;
	uint64_t header = peer->type == IB_UVERBS_QPT_UD ? GRH_BYTES : 0;
	struct scatter destination;
	struct work receive;

	if (!queue_take(peer, &receive, true))
		return WC_RNR_RETRY_EXC_ERR;
	if (!dma_gather(dma_receiver(peer), receive.sges, receive.count, header + source->length,
			IB_UVERBS_ACCESS_LOCAL_WRITE, &destination)) {
		queue_complete(peer, &receive, queues->receive_fault ?: WC_LOC_PROT_ERR);
		return WC_REM_OP_ERR;
	}
	if (destination.length < header + source->length) {
		queue_complete(peer, &receive, queues->receive_too_short ?: WC_LOC_LEN_ERR);
		return receive.status == WC_LOC_LEN_ERR ? WC_REM_INV_REQ_ERR : WC_REM_OP_ERR;
	}
	if (header && send->grh)
		write_grh(destination, send->grh);
	if (header)
		dma_skip(&destination, header);
	dma_move(&destination, source);
	fill_receive(&receive, send, header + source->length);
	receive.window_key = send->window_key;
	receive.invalidated = send->type == WORK_SEND_AND_INVALIDATE;
	if (receive.invalidated && !nic_invalidate(peer, send->window_key)) {
		queue_complete(peer, &receive, WC_REM_INV_REQ_ERR);
		return WC_REM_INV_REQ_ERR;
	}
	queue_complete(peer, &receive, WC_SUCCESS);
	return WC_SUCCESS;
}

static void change_atomically(const struct work *work, struct scatter *local,
			      const struct dma_reach *remote)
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
	dma_move(local, &answer);
}

static enum wc_status finish_write(struct qp *peer, const struct work *work)
{
	struct work receive;

	if (!work->has_immediate)
		return WC_SUCCESS;
	if (!queue_take(peer, &receive, true))
		return WC_RNR_RETRY_EXC_ERR;
	fill_receive(&receive, work, work->bytes);
	receive.is_write_imm = true;
	queue_complete(peer, &receive, WC_SUCCESS);
	return WC_SUCCESS;
}

static enum wc_status respond(struct qp *peer, struct work *work, struct scatter *local,
			      bool local_is_good)
{
	unsigned int right = is_atomic(work->type)   ? IB_UVERBS_ACCESS_REMOTE_ATOMIC :
			     work->type == WORK_READ ? IB_UVERBS_ACCESS_REMOTE_READ :
						       IB_UVERBS_ACCESS_REMOTE_WRITE;
	bool is_invalid = !(peer->access & right) ||
			  (is_atomic(work->type) && (work->remote.address % sizeof(uint64_t) ||
						     work->bytes != sizeof(uint64_t)));
	struct scatter remote;

	if (!is_answered(work->type) && work->type != WORK_WRITE)
		return deliver(peer, work, local);
	work->remote.length = work->bytes;
	if (is_invalid ||
	    !dma_gather(responder_of(peer), &work->remote, 1, UINT64_MAX, right, &remote)) {
		event_raise(&peer->object, is_invalid ? ASYNC_QP_REQ_ERR : ASYNC_QP_ACCESS_ERR);
		nic_break(peer);
		return is_invalid ? WC_REM_INV_REQ_ERR : WC_REM_ACCESS_ERR;
	}
	/* A read's own key matters only once the answer has come. */
	if (!local_is_good)
		return WC_LOC_PROT_ERR;
	/* An indirect key may cut the word in two. */
	if (is_atomic(work->type) && remote.count > 1)
		return WC_REM_INV_REQ_ERR;
	if (is_atomic(work->type))
		change_atomically(work, local, remote.reaches);
	else
		dma_move(work->type == WORK_READ ? local : &remote,
			 work->type == WORK_READ ? &remote : local);
	return work->type == WORK_WRITE ? finish_write(peer, work) : WC_SUCCESS;
}

static unsigned int peer_transport(const struct qp *qp)
{
	return qp->transport == IB_UVERBS_QPT_XRC_INI ? IB_UVERBS_QPT_XRC_TGT : qp->transport;
}

static struct qp *find_peer(const struct qp *qp, const struct work *work)
{
	bool datagram = qp->transport == IB_UVERBS_QPT_UD;
	uint32_t number = datagram ? work->remote_qpn : qp->peer;
	struct qp *peer = network ? network->route(qp, work) : qp_find(qp->object.device, number);

	if (!peer || peer->transport != peer_transport(qp) || peer->state < QP_RTR ||
	    peer->state == QP_ERR)
		return NULL;
	/* One that has taken the number since then expects another PSN. */
	if (work->posted && work->posted->peer != peer)
		return NULL;
	return !datagram || work->qkey == peer->attributes.qkey ? peer : NULL;
}

/* An XRC target has no queue of its own. It serves the SRQ that each request names. */
static enum wc_status respond_for_srq(struct qp *peer, struct work *work, struct scatter *local,
				      bool local_is_good)
{
	struct srq *srq = srq_find(peer->object.device, work->remote_srqn);
	enum wc_status status;

	if (!srq || srq->xrcd != peer->xrcd)
		return WC_REM_INV_REQ_ERR;
	peer->srq = srq;
	peer->recv_cq = srq->cq;
	status = respond(peer, work, local, local_is_good);
	peer->srq = NULL;
	peer->recv_cq = NULL;
	return status;
}

enum wc_status transport_perform(struct qp *qp, struct work *work)
{
	const struct queue_operations *queues = qp->object.device->driver->queues;
	bool reliable = qp->type != IB_UVERBS_QPT_UC && qp->type != IB_UVERBS_QPT_UD &&
			qp->type != IB_UVERBS_QPT_RAW_PACKET;
	enum wc_status status;
	struct scatter local;
	bool local_is_good;
	struct qp *peer;

	if (work->type == WORK_MALFORMED || (!reliable && is_answered(work->type)))
		return WC_LOC_QP_OP_ERR;
	if (work->type == WORK_BIND || work->type == WORK_INVALIDATE)
		return queues->change_window ? queues->change_window(qp, work) : WC_MW_BIND_ERR;

	local_is_good = dma_gather_local(
		qp, work, is_answered(work->type) ? IB_UVERBS_ACCESS_LOCAL_WRITE : 0, &local);
	if (!local_is_good && !is_answered(work->type))
		return WC_LOC_PROT_ERR;
	work->bytes = work->is_inline ? work->count : 0;
	for (size_t i = 0; i < work->count && !work->is_inline; i++)
		work->bytes += work->sges[i].length;
	/* A raw packet leaves by the port, and nothing sends it back. */
	peer = qp->type == IB_UVERBS_QPT_RAW_PACKET ? NULL : find_peer(qp, work);
	if (!peer)
		return reliable ? WC_RETRY_EXC_ERR : WC_SUCCESS;
	work->remote_qpn = qp->number;
	work->address = (struct address){ .lid = qp->object.device->lid };
	status = (peer->xrcd ? respond_for_srq : respond)(peer, work, &local, local_is_good);
	if (peer != qp && peer->state == QP_ERR)
		queue_flush_receives(peer);
	return reliable ? status : WC_SUCCESS;
}

bool transport_failed_first(const struct qp *qp, const struct work *work, enum wc_status status)
{
	if (status == WC_LOC_PROT_ERR)
		return !is_answered(work->type);
	return qp->state == QP_ERR || status == WC_LOC_QP_OP_ERR || status == WC_MW_BIND_ERR;
}
