/* Posting receives and leaving them in flight, and what sends share with that. */
#include "fuzz/ops/post.h"

#include "fuzz/ops/mr.h"

#define MAX_PAYLOAD_BYTES PAGE_BYTES

/* A library may copy to or from a buffer by itself, and takes the SGE's address for a pointer. */
bool payload_of(struct step *step, struct object *queue, uint32_t usual_length,
		struct payload *payload)
{
	const struct key *key = mr_key(object(step, "mr"));
	struct object *memory =
		key && key->store && key->store->owner ? key->store->owner->original : NULL;

	if (skip_if(step, !memory || memory->kind != KIND_MEMORY,
		    "the MR is not of the caller's own memory"))
		return false;
	payload->length = number_or(step, "length", MIN(usual_length, key->length));
	payload->num_sge = (int)MIN(MIN(number(step, "num_sge"), MAX_SGES), payload->length);
	payload->length = payload->num_sge ? payload->length : 0;
	payload->address = key->iova;
	payload->rkey = key->value;
	if (skip_if(step, payload->length > MIN(key->length, MAX_PAYLOAD_BYTES),
		    "a request may have at most 4 KiB, within its MR") ||
	    skip_if(step,
		    !key->iova || (uintptr_t)store_view(key->store, key->offset,
							MAX(payload->length, 1), true) != key->iova,
		    "the processor cannot write the memory at the MR's own address"))
		return false;
	split(payload->sges, key->iova, payload->length, key->local_value, payload->num_sge);
	key->store->lent = true;
	model_link(queue, memory, USE_NEEDS);
	BIND("wr_id", "%s", c_number(flight_next_id()));
	BIND("count", "%d", count_of(step));
	BIND("address", "%s", c_address(key->iova));
	BIND("length", "%u", payload->length);
	BIND("num_sge", "%d", payload->num_sge);
	return true;
}

/* A library may keep the places of what a poll has read until that poll ends. */
static unsigned int held_by_poll(const struct work_queue *queue)
{
	return queue->polled_by && queue->polled_by->polling ? queue->polled_by->taken : 0;
}

void expect_room(struct step *step, const struct work_queue *queue, const struct payload *payload)
{
	unsigned int needed = queue->outstanding + count_of(step);

	/* A queue may have more room than it says. What it then takes must still complete. */
	if (needed > queue->max_wr)
		step->facts |= FACT(QUEUE_FULL);
	if (!payload->num_sge)
		step->facts |= FACT(EMPTY);
	if (payload->num_sge == 1)
		step->facts |= FACT(ONE_SGE);
	if (payload->num_sge > (int)queue->max_sge)
		step->facts |= FACT(TOO_MANY_SGES);
	unsure_if(step, queue->oversized || step->facts & FACT(TOO_MANY_SGES));
	unsure_if(step, needed + held_by_poll(queue) > queue->max_wr);
	/* Or it may have been granted more SGEs than the device has. */
	unsure_if(step, payload->num_sge > (int)current->provider->sure.max_sge);
}

void allow_for_failure(struct step *step, const struct object *qp)
{
	unsure_if(step, step->overlapped && ((struct ibv_qp *)qp->pointer)->state == IBV_QPS_ERR);
}

int posted(struct step *step, int error, int accepted, bool in_order)
{
	returned(step, error);
	/* A doorbell that fails leaves the requests in the queue. */
	if (current->failures || (accepted && !in_order)) {
		flight_go_blind();
		return 0;
	}
	verify(accepted >= 0 && (!error || accepted < count_of(step)), "bad_wr");
	return accepted;
}

void describe_payload(struct posted_work *work, const struct payload *payload)
{
	for (work->count = 0; (int)work->count < payload->num_sge; work->count++) {
		const struct ibv_sge *sge = &payload->sges[work->count];

		work->sges[work->count] = (struct sge){ sge->addr, sge->length, sge->lkey };
	}
}

static void post_to(struct step *step, struct object *owner, const struct work_queue *queue,
		    struct payload *payload, bool in_order)
{
	struct ibv_recv_wr wr = { flight_next_id(), NULL, payload->sges, payload->num_sge };
	struct posted_work work = { .type = WORK_RECEIVE };
	bool shared = owner->kind == KIND_SRQ;
	int accepted, error;

	expect_room(step, queue, payload);
	unsure_if(step, !in_order || (!payload->num_sge && !device_has(CAP(STRICT))));
	error = CALL(step,
		     post_receives(shared ? NULL : owner->pointer, shared ? owner->pointer : NULL,
				   NULL, &wr, count_of(step), &accepted));
	if (!shared)
		allow_for_failure(step, owner);
	describe_payload(&work, payload);
	flight_add(owner, &work, IBV_WC_RECV, posted(step, error, accepted, in_order), NULL);
}

#define RECEIVE_ARGUMENTS PAYLOAD_ARGUMENTS("4096, or as much as fits")
#define RECEIVES_IN_C(queues) \
	"post_receives(" queues ", &(struct ibv_recv_wr){ " PAYLOAD_IN_C " }, $count, &(int){ 0 })"

static void post_to_qp(struct step *step)
{
	struct object *qp = object(step, "qp");
	const struct qp_state *state = state_of(qp);
	struct payload payload;

	if (skip_if(step, state->srq || !state->recv_cq,
		    "the QP has no receive queue of its own") ||
	    !flight_admit_qp(step, qp) ||
	    !flight_has_room(step, state->recv_cq, NULL, count_of(step)) ||
	    !payload_of(step, qp, MAX_PAYLOAD_BYTES, &payload))
		return;
	unsure_if(step, flight_set_pace(qp, (struct pace){ PACE_PAUSED }));
	post_to(step, qp, &state->receives, &payload,
		((struct ibv_qp *)qp->pointer)->state != IBV_QPS_RESET);
	flight_set_pace(qp, (struct pace){ state->pace });
}

NAMED_OP(post_receives, "post_recv", .number = 130,
	 .summary = "post a list of receives to a QP, and leave them in flight",
	 .areas = AREA_QUEUE, .needs = CAP(COMPLETIONS), .convention = RETURNS_ERRNO,
	 .arguments = { OBJECT("qp", QP, 0), RECEIVE_ARGUMENTS },
	 .source = RECEIVES_IN_C("$qp, NULL, NULL"), .run = post_to_qp);

static void post_to_srq(struct step *step)
{
	struct object *srq = object(step, "srq");
	struct payload payload;

	if (!flight_admit_cq(step, srq_state_of(srq)->cq) ||
	    !flight_has_room(step, NULL, NULL, count_of(step)) ||
	    !payload_of(step, srq, MAX_PAYLOAD_BYTES, &payload))
		return;
	post_to(step, srq, &srq_state_of(srq)->receives, &payload, true);
	seam.backend->progress();
}

OP(ibv_post_srq_recv, .number = 131,
   .summary = "post a list of receives to an SRQ, and leave them in flight", .areas = AREA_QUEUE,
   .needs = CAP(SRQ) | CAP(COMPLETIONS), .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("srq", SRQ, 0), RECEIVE_ARGUMENTS },
   .source = RECEIVES_IN_C("NULL, $srq, NULL"), .run = post_to_srq);

static void post_to_wq(struct step *step)
{
	struct object *wq = object(step, "wq");
	struct cq_state *cq = cq_state_of(model_linked(wq, KIND_CQ));
	struct work_queue *queue = wq->resource->state;
	struct payload payload;
	int accepted, error;

	if (skip_if(step, device_is_removed(), "a removed device does no work") ||
	    skip_if(step, cq->tracked || cq->users, "the CQ has had work of another kind") ||
	    !payload_of(step, wq, MAX_PAYLOAD_BYTES, &payload))
		return;
	cq->foreign = cq->stale = true;
	expect_room(step, queue, &payload);
	error = CALL(step,
		     post_receives(NULL, NULL, wq->pointer,
				   &(struct ibv_recv_wr){ 1, NULL, payload.sges, payload.num_sge },
				   count_of(step), &accepted));
	/* Some leave a WQ's ring to the caller. */
	unsure_if(step, error == EOPNOTSUPP && !device_has(CAP(STRICT)));
	queue->outstanding += posted(step, error, accepted, true);
}

OP(ibv_post_wq_recv, .number = 132,
   .summary = "post a list of receives to a WQ, for packets that never come", .areas = AREA_QUEUE,
   .needs = CAP(WQ), .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("wq", WQ, 0), RECEIVE_ARGUMENTS },
   .source = RECEIVES_IN_C("NULL, NULL, $wq"), .run = post_to_wq);
