/* Polling for the completions of work in flight, with either API. */
#include <inttypes.h>
#include <unistd.h>

#include "fuzz/ops/cq.h"
#include "fuzz/ops/flight.h"

KIND(POLL, .noun = "poll", .prefix = "poll", .c_type = "struct ibv_cq_ex *", .in_context = true);

/* A library may pass over a few entries in each call, and report none. */
#define MAX_EMPTY_POLLS 64
#define REAL_PAUSE_MICROSECONDS 2000

static bool admit_poll(struct step *step, const struct object *cq)
{
	if (cq_state_of(cq)->outlived)
		step->facts |= FACT(OUTLIVED);
	return flight_admit_cq(step, cq) && !step_skip_known(step);
}

static bool may_poll(struct step *step, const struct object *cq, bool extended)
{
	if (skip_if(step, extended && !cq_state_of(cq)->extended,
		    "the CQ is not an extended one") ||
	    skip_if(step, cq_state_of(cq)->polling, "a poll of the CQ has not ended") ||
	    !admit_poll(step, cq))
		return false;
	if (flight_is_flushing(cq))
		step->facts |= FACT(FLUSHING);
	current->polled = cq->resource->kernel;
	if (!device_does_work())
		SAY("/* This needs the device: under `verbsfuzz exec` nothing stands in for its completions. */");
	return true;
}

/* Whether to poll again, after @empty polls in a row have given nothing. */
static bool keeps_polling(const struct object *cq, unsigned int empty)
{
	uint64_t id = flight_awaited(cq);

	if (id && empty == MAX_EMPTY_POLLS && seam.backend->work)
		finding_assert_fatal(
			FINDING(LOST_COMPLETION),
			"the request with wr_id %" PRIu64 " is done, but its CQ stays empty", id);
	if (id && !seam.backend->work)
		usleep(REAL_PAUSE_MICROSECONDS);
	return id && empty < MAX_EMPTY_POLLS;
}

static bool may_meet_stale_entry(const struct object *cq)
{
	return device_has(CAP(STALE_FAILS_POLL)) && cq_state_of(cq)->dropped;
}

static void poll_cq(struct step *step)
{
	const struct object *cq = object(step, "cq");
	uint64_t fields = number(step, "api") ? cq_state_of(cq)->fields : POLL_CQ;
	int wanted = (int)MAX(number(step, "entries"), 1), total = 0, count;
	struct ibv_wc wcs[MAX_LIST];
	unsigned int empty = 0;

	if (!may_poll(step, cq, number(step, "api")))
		return;
	BIND("fields", "%s",
	     fields == POLL_CQ ? "POLL_CQ" : c_flags(fields, completion_fields, "IBV_WC_EX_WITH_"));
	BIND("entries", "%d", wanted);
	BIND("expected", "%d", !!flight_awaited(cq));
	do {
		memset(wcs, 0xa5, (wanted - total) * sizeof(*wcs));
		for (int stale = may_meet_stale_entry(cq) ? cq_state_of(cq)->dropped : 0;;
		     stale--) {
			count = CALL(step, poll_with(cq->pointer, fields, wanted - total, wcs));
			if (count >= 0 || !stale)
				break;
		}
		/* A post in flight may have given the library something to flush. */
		if (step->overlapped && flight_has_failure(cq))
			step->facts |= FACT(FLUSHING);
		/* The entry may be of a QP whose destroy is still in flight. */
		if (current->failures ||
		    (count < 0 && step->overlapped && device_has(CAP(STALE_FAILS_POLL))))
			flight_go_blind();
		verify(count <= wanted - total, "result of polling");
		verify_as(count >= 0 || flight_is_blind(), "result of polling", "status");
		total += MAX(count, 0);
		BIND("expected", "%d", total);
		for (int i = 0; i < count; i++)
			flight_take(step, cq, &wcs[i], fields);
		flight_end_poll(cq, !count && !step->overlapped);
		empty = count ? 0 : empty + 1;
	} while (count >= 0 && total < wanted &&
		 (count || (!step->overlapped && keeps_polling(cq, empty))));
	unsure_if(step, flight_is_blind());
	returned(step, count < 0 ? EIO : 0);
}

OP(ibv_poll_cq, .number = 135,
   .summary = "poll until the CQ is empty or has given so many entries, and check each",
   .areas = AREA_QUEUE, .needs = CAP(COMPLETIONS), .convention = RETURNS_STATUS,
   .arguments = { OBJECT("cq", CQ, 0), NUMBER("entries", 8, 16),
		  CHOICE("api", 1, CONSTANTS({ "POLL_CQ", 0 }, { "START_POLL", 1 }), 0) },
   .source = "show_completions($cq, $fields, $entries, $expected)", .run = poll_cq);

static bool take_current(struct step *step, const struct object *cq, int error)
{
	uint64_t fields = cq_state_of(cq)->fields;
	struct ibv_wc wc;

	unsure_if(step, flight_is_blind() || !seam.backend->work || may_meet_stale_entry(cq) ||
				(error == ENOENT && !flight_awaited(cq)));
	if (!returned(step, error))
		return false;
	wc = CALL_UNFAULTED(read_completion(cq->pointer, fields));
	flight_take(step, cq, &wc, fields);
	return true;
}

static void start_poll(struct step *step)
{
	const struct object *cq = object(step, "cq");

	if (skip_if(step, !cq->single_threaded || !device_has(CAP(LOCKLESS_POLL)),
		    "the poll would hold a lock, so no other call may come before its end") ||
	    !may_poll(step, cq, true) ||
	    !take_current(step, cq,
			  CALL(step, ibv_start_poll(cq->pointer, &(struct ibv_poll_cq_attr){}))))
		return;
	made(step, cq->pointer);
	cq_state_of(cq)->polling = true;
}

OP(ibv_start_poll, .number = 136,
   .summary = "start a poll of a single-threaded CQ, which other calls may interrupt",
   .areas = AREA_QUEUE, .needs = CAP(COMPLETIONS) | CAP(LOCKLESS_POLL), .makes = KIND_POLL,
   .convention = RETURNS_ERRNO, .arguments = { OBJECT("cq", CQ, USE_NEEDS) },
   .source =
	   "$new = (struct ibv_cq_ex *)$cq;\nusleep(200000);\n>ibv_start_poll($=, &(struct ibv_poll_cq_attr){ 0 })",
   .run = start_poll);

static void next_poll(struct step *step)
{
	const struct object *cq = model_linked(object(step, "poll"), KIND_CQ);

	if (!skip_if(step, cq_state_of(cq)->spent, "a poll that has failed may only be ended") &&
	    admit_poll(step, cq))
		cq_state_of(cq)->spent =
			!take_current(step, cq, CALL(step, ibv_next_poll(cq->pointer)));
}

OP(ibv_next_poll, .number = 137, .summary = "go on to the next completion", .areas = AREA_QUEUE,
   .needs = CAP(COMPLETIONS) | CAP(LOCKLESS_POLL), .convention = RETURNS_ERRNO,
   .arguments = { OBJECT("poll", POLL, 0) }, .source = "ibv_next_poll($poll)", .run = next_poll);

static void end_poll(struct step *step)
{
	const struct object *cq = model_linked(object(step, "poll"), KIND_CQ);

	CALL_VOID(step, ibv_end_poll(cq->pointer));
	cq_state_of(cq)->polling = cq_state_of(cq)->spent = false;
	flight_end_poll(cq, false);
}

OP(ibv_end_poll, .number = 138, .summary = "end a poll", .areas = AREA_QUEUE,
   .needs = CAP(COMPLETIONS) | CAP(LOCKLESS_POLL), .arguments = { OBJECT("poll", POLL, USE_ENDS) },
   .source = "ibv_end_poll($poll)", .run = end_poll);
