#include "fuzz/ops/flight.h"

#include <inttypes.h>

#include "fuzz/executor/store.h"
#include "seam/state/pool.h"

#define MAX_REQUESTS 2048

enum fate {
	FATE_OPEN,
	FATE_REPORTED,
	FATE_PASSED,  /* a later one of its queue has completed */
	FATE_DROPPED, /* its QP was reset or destroyed */
};

struct request_in_flight {
	struct posted_work work;
	enum ibv_wc_opcode opcode;
	enum fate fate;
	const struct object *owner;
	const struct object *cq; /* NULL in an SRQ, whose senders reserve the entries */
	struct work_queue *queue;
	struct request_in_flight *next; /* in a QP's queue */
};

static PROGRAM_STATE struct {
	struct request_in_flight **requests; /* by wr_id, from 1 */
	size_t count, capacity;
	bool used, blind;
} flight;

bool flight_is_used(void)
{
	return flight.used;
}

void flight_note_error(void)
{
	flight.used = true;
}

void flight_go_blind(void)
{
	flight.used = flight.blind = true;
}

bool flight_is_blind(void)
{
	return flight.blind;
}

static bool is_foreign(const struct object *cq)
{
	return cq && cq_state_of(cq)->foreign;
}

bool flight_admit_cq(struct step *step, const struct object *cq)
{
	if (skip_if(step, device_is_removed(), "a removed device does no work") ||
	    skip_if(step, !seam.backend->is_real && !device_has(CAP(COMPLETIONS)),
		    "the fake kernel does no such work for this provider") ||
	    skip_if(step, is_foreign(cq), "the CQ has had work of another kind"))
		return false;
	if (cq)
		cq_state_of(cq)->tracked = true;
	return true;
}

bool flight_admit_qp(struct step *step, const struct object *qp)
{
	const struct qp_state *state = state_of(qp);

	return !skip_if(step, !state->transport, "this type of QP takes no such work") &&
	       !skip_if(step, device_has(CAP(ERROR_HOLDS_CQ)) && qp->facts & FACT(TWO_CQS),
			"on this provider the QP's two CQs would have to be polled together") &&
	       !skip_if(step, is_foreign(state->recv_cq), "the CQ has had work of another kind") &&
	       flight_admit_cq(step, state->send_cq) && flight_admit_cq(step, state->recv_cq);
}

static bool cq_has_room(const struct object *cq, int count)
{
	return !cq || cq_state_of(cq)->reserved + count <= ((struct ibv_cq *)cq->pointer)->cqe;
}

bool flight_has_room(struct step *step, const struct object *cq, const struct object *other_cq,
		     int count)
{
	return !skip_if(step, flight.blind, "nobody knows what the queues hold") &&
	       !skip_if(step, flight.count + count > MAX_REQUESTS,
			"a program may post 2,048 requests") &&
	       !skip_if(step,
			!cq_has_room(cq, cq == other_cq ? 2 * count : count) ||
				!cq_has_room(other_cq, count),
			"the CQ has no room for the completions");
}

struct object_name name_of(const struct object *object)
{
	const struct kernel_object *kernel = object->resource->kernel;

	return (struct object_name){ ((struct ibv_context *)object->context->pointer)->cmd_fd,
				     kernel ? kernel->handle : NO_HANDLE };
}

uint64_t flight_next_id(void)
{
	return flight.count + 1;
}

static void place(struct request_in_flight *request)
{
	bool is_receive = request->work.type == WORK_RECEIVE;
	struct qp_state *qp;

	if (request->owner->kind == KIND_SRQ) {
		request->queue = &srq_state_of(request->owner)->receives;
		return;
	}
	qp = state_of(request->owner);
	request->queue = is_receive ? &qp->receives : &qp->sends;
	request->cq = is_receive ? qp->recv_cq : qp->send_cq;
	cq_state_of(request->cq)->reserved++;
	*(request->queue->oldest ? &request->queue->newest->next : &request->queue->oldest) =
		request;
	request->queue->newest = request;
}

void flight_add(struct object *owner, const struct posted_work *work, enum ibv_wc_opcode opcode,
		int count, const struct object *other_cq)
{
	flight.used = true;
	stores_forget();
	if ((count || flight.blind) && owner->kind == KIND_QP)
		owner->facts |= FACT(USED);
	while (count--) {
		struct request_in_flight *request = POOL_NEW(struct request_in_flight);

		*request = (struct request_in_flight){ *work, opcode, .owner = owner };
		request->work.wr_id = flight_next_id();
		flight.requests =
			pool_grow(flight.requests, &flight.capacity, flight.count, sizeof(void *));
		flight.requests[flight.count++] = request;
		place(request);
		request->queue->outstanding++;
		request->queue->oversized |= work->count > request->queue->max_sge;
		if (other_cq)
			cq_state_of(other_cq)->reserved++;
		if (seam.backend->work)
			seam.backend->work->announce(name_of(owner), &request->work);
	}
}

bool flight_set_pace(const struct object *qp, struct pace pace)
{
	return seam.backend->work && seam.backend->work->set_pace(name_of(qp), pace);
}

static void drop_queue(struct work_queue *queue)
{
	for (; queue->oldest; queue->oldest = queue->oldest->next) {
		queue->oldest->fate = FATE_DROPPED;
		cq_state_of(queue->oldest->cq)->dropped++;
	}
	queue->outstanding = 0;
}

/* The receives of @srq that are done and not yet polled: those of QP @number, or all for 0. */
static void drop_shared(const struct object *srq, uint32_t number)
{
	for (size_t i = 0; i < flight.count; i++) {
		struct request_in_flight *request = flight.requests[i];
		const struct outcome *outcome = &request->work.outcome;

		if (request->owner != srq || request->fate ||
		    (number && outcome->qp_number != number))
			continue;
		request->fate = FATE_DROPPED;
		request->queue->outstanding -= device_has(CAP(CLEANS_CQ));
		/* Nobody promises what becomes of the completions of an XRC SRQ that is gone. */
		flight.blind |= srq_state_of(srq)->cq && (outcome->done || seam.backend->is_real);
	}
}

uint64_t flight_facts(const struct object *qp)
{
	const struct qp_state *state = state_of(qp);
	bool polling = (state->send_cq && cq_state_of(state->send_cq)->polling) ||
		       (state->recv_cq && cq_state_of(state->recv_cq)->polling);
	bool in_flight = state->sends.oldest || state->receives.oldest;

	for (size_t i = 0; state->srq && i < flight.count; i++)
		in_flight |= !flight.requests[i]->fate &&
			     flight.requests[i]->work.outcome.qp_number == state->number;
	return (in_flight ? FACT(IN_FLIGHT) : 0) | (polling ? FACT(POLLING) : 0);
}

/* Only an XRC SRQ has a CQ, and so completions, of its own. */
uint64_t flight_srq_facts(const struct object *srq)
{
	for (size_t i = 0; srq_state_of(srq)->cq && i < flight.count; i++) {
		const struct request_in_flight *request = flight.requests[i];

		if (request->owner == srq &&
		    (flight.blind || (!request->fate && request->work.outcome.done)))
			return FACT(IN_FLIGHT);
	}
	return 0;
}

static void note_outlived(const struct object *cq, bool has_work)
{
	if (cq)
		cq_state_of(cq)->outlived |= has_work || flight.blind || cq_state_of(cq)->polling;
}

void flight_forget(const struct object *owner)
{
	struct qp_state *qp = owner->kind == KIND_QP ? state_of(owner) : NULL;

	if (!qp) {
		drop_shared(owner, 0);
		return;
	}
	note_outlived(qp->send_cq, qp->sends.oldest);
	note_outlived(qp->recv_cq,
		      qp->receives.oldest ||
			      (qp->srq && srq_state_of(qp->srq)->receives.outstanding));
	drop_queue(&qp->sends);
	drop_queue(&qp->receives);
	qp->ready = false;
	qp->pace = PACE_FREE;
	if (qp->srq)
		drop_shared(qp->srq, qp->number);
}

static bool is_signalled(const struct request_in_flight *request)
{
	return request->work.signalled || request->work.type == WORK_RECEIVE;
}

/* A device that was given a WQE with no request for a completion has not made it due. */
static bool is_due(const struct request_in_flight *request)
{
	const struct outcome *outcome = &request->work.outcome;

	return outcome->due || (outcome->done && !outcome->status && is_signalled(request));
}

static _Noreturn void assert_wrong_completion(enum finding_kind kind, uint64_t id, const char *what)
{
	finding_assert_fatal(&(struct finding){ kind }, "the request with wr_id %" PRIu64 " %s", id,
			     what);
}

/* A completion stands for those before it in its queue, which were not signalled. */
static void retire(struct request_in_flight *request)
{
	struct work_queue *queue = request->queue;

	for (; request->cq && queue->oldest != request; queue->oldest = queue->oldest->next) {
		if (is_due(queue->oldest))
			assert_wrong_completion(
				FINDING_LOST_COMPLETION, queue->oldest->work.wr_id,
				"is done, but a later one of its queue completes first");
		queue->oldest->fate = FATE_PASSED;
		queue->outstanding--;
		cq_state_of(request->cq)->taken++;
	}
	if (request->cq)
		queue->oldest = request->next;
	queue->outstanding--;
}

/*
 * A library that flushes by itself cannot tell that an unsignalled send was done. Nor does it see
 * the error of one that fails while the poll is under way.
 */
static bool may_seem_flushed(const struct step *step, const struct request_in_flight *request)
{
	return request->work.outcome.status ? step->overlapped : !is_signalled(request);
}

static void check_outcome(const struct step *step, const struct request_in_flight *request,
			  const struct object *cq, const struct ibv_wc *wc, uint64_t fields)
{
	const struct outcome *outcome = &request->work.outcome;

	/* A reset has taken it from the device, but the library may still have it to flush. */
	if (!outcome->done && request->fate == FATE_DROPPED && wc->status == IBV_WC_WR_FLUSH_ERR)
		return;
	if (!outcome->done)
		assert_wrong_completion(FINDING_EARLY_COMPLETION, wc->wr_id,
					"completes, but the device still owns it");
	if (outcome->malformed)
		assert_wrong_completion(
			FINDING_MALFORMED_WORK, wc->wr_id,
			"was accepted, but its WQE is malformed or was overwritten");
	verify(outcome->cq_handle == name_of(cq).handle, "CQ of a completion");
	verify(wc->status == (enum ibv_wc_status)outcome->status ||
		       (wc->status == IBV_WC_WR_FLUSH_ERR && may_seem_flushed(step, request)),
	       "status of a completion");
	verify(!(fields & IBV_WC_EX_WITH_QP_NUM) || wc->qp_num == outcome->qp_number,
	       "qp_num of a completion");
	if (wc->status || request->work.type != WORK_RECEIVE)
		return;
	verify(wc->opcode == (outcome->is_write_imm ? IBV_WC_RECV_RDMA_WITH_IMM : IBV_WC_RECV),
	       "opcode of a completion");
	verify(!(fields & IBV_WC_EX_WITH_BYTE_LEN) || wc->byte_len == outcome->bytes,
	       "byte_len of a completion");
	verify(!(wc->wc_flags & IBV_WC_WITH_IMM) == !outcome->has_immediate,
	       "wc_flags of a completion");
	verify(!(fields & IBV_WC_EX_WITH_IMM) || !outcome->has_immediate ||
		       wc->imm_data == outcome->immediate,
	       "imm_data of a completion");
	verify(!(fields & IBV_WC_EX_WITH_SRC_QP) || !request->cq ||
		       state_of(request->owner)->transport != IBV_QPT_UD ||
		       wc->src_qp == outcome->source_qp,
	       "src_qp of a completion");
}

void flight_take(const struct step *step, const struct object *cq, const struct ibv_wc *wc,
		 uint64_t fields)
{
	struct request_in_flight *request =
		wc->wr_id - 1 < flight.count ? flight.requests[wc->wr_id - 1] : NULL;

	TRACE("completion of %" PRIu64 ": %s", (uint64_t)wc->wr_id,
	      wc->status ? error_name(COMPLETION_ERROR(wc->status)) : "ok");
	/* A library that flushes by itself may report work whose post has yet to return. */
	if (step->overlapped && wc->status == IBV_WC_WR_FLUSH_ERR &&
	    (!request || !request->work.outcome.done))
		flight_go_blind();
	if (flight.blind)
		return;
	if (!request)
		assert_wrong_completion(FINDING_UNKNOWN_COMPLETION, wc->wr_id,
					"completes, but was never posted");
	if (request->fate == FATE_REPORTED || request->fate == FATE_PASSED)
		assert_wrong_completion(
			FINDING_DOUBLE_COMPLETION, wc->wr_id,
			"completes, but it or a later one of its queue already has");
	if (request->fate == FATE_DROPPED && device_has(CAP(CLEANS_CQ)) && !step->overlapped)
		assert_wrong_completion(FINDING_STALE_COMPLETION, wc->wr_id,
					"completes, but its QP has been reset or destroyed since");
	if (seam.backend->work)
		check_outcome(step, request, cq, wc, fields);
	verify(wc->status || is_signalled(request), "completion of unsignalled work");
	verify(wc->status || request->work.type == WORK_RECEIVE || wc->opcode == request->opcode,
	       "opcode of a completion");
	if (request->fate == FATE_OPEN) {
		retire(request);
		request->queue->polled_by = cq_state_of(cq);
		cq_state_of(cq)->taken++;
	}
	request->fate = FATE_REPORTED;
}

void flight_end_poll(const struct object *cq, bool found_empty)
{
	struct cq_state *state = cq_state_of(cq);

	state->reserved -= state->taken + (found_empty ? state->dropped : 0);
	state->dropped = found_empty ? 0 : state->dropped;
	state->outlived &= !found_empty;
	state->taken = 0;
}

bool flight_is_flushing(const struct object *cq)
{
	for (size_t i = 0; i < flight.count; i++) {
		const struct request_in_flight *request = flight.requests[i];

		if (!request->fate && request->cq == cq &&
		    request->work.outcome.status == WC_WR_FLUSH_ERR)
			return true;
	}
	return false;
}

bool flight_has_failure(const struct object *cq)
{
	for (size_t i = 0; i < flight.count; i++)
		if (flight.requests[i]->cq == cq && flight.requests[i]->work.outcome.status)
			return true;
	return false;
}

uint64_t flight_awaited(const struct object *cq)
{
	for (size_t i = 0; i < flight.count && !flight.blind; i++) {
		const struct request_in_flight *request = flight.requests[i];

		if (request->fate || request->owner->context != cq->context)
			continue;
		if (seam.backend->work ? is_due(request) && request->work.outcome.cq_handle ==
								    name_of(cq).handle :
					 request->cq == cq && request->work.signalled)
			return request->work.wr_id;
	}
	return 0;
}
