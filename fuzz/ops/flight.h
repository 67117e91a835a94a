/*
 * Work in flight: requests that are posted and not waited for.
 *
 * Each has an id of its own, and is held to one check on every provider: if it is signalled it
 * completes once, in order, with its own QP, and not after that QP was reset or destroyed. On the
 * mock the device also says what became of it (seam/work.h), so its completion must come, and must
 * say the same. A request reserves its CQ entry when it is posted, so that no CQ overruns.
 *
 * After a failure that leaves a queue's contents in doubt, the check is *blind*: nothing more is
 * posted, and whatever is polled is accepted.
 */
#ifndef FUZZ_OPS_FLIGHT_H
#define FUZZ_OPS_FLIGHT_H

#include "fuzz/helpers/flight.h"
#include "fuzz/ops/queue_state.h"

/* These return false if the call is to be skipped. */
bool flight_admit_cq(struct step *step, const struct object *cq);
bool flight_admit_qp(struct step *step, const struct object *qp);
/* For @count more requests, each with an entry in @cq and in @other_cq. Either may be NULL. */
bool flight_has_room(struct step *step, const struct object *cq, const struct object *other_cq,
		     int count);

/* Whether any has been posted, or an error raised, so that a QP may have failed unseen. */
bool flight_is_used(void);
void flight_note_error(void);
void flight_go_blind(void);
bool flight_is_blind(void);

struct object_name name_of(const struct object *object);
/* The wr_id of the next request. The ids count up. */
uint64_t flight_next_id(void);
/*
 * The library has accepted @count requests like @work on @owner, a QP or an SRQ. Each completes
 * with
 * @opcode, and may use up a receive of an SRQ, which then completes in @other_cq.
 */
void flight_add(struct object *owner, const struct posted_work *work, enum ibv_wc_opcode opcode,
		int count, const struct object *other_cq);
/* Returns whether the device says that the QP is in the error state. */
bool flight_set_pace(const struct object *qp, struct pace pace);
/* The facts of a call that is about to reset or destroy @qp, or to destroy @srq. */
uint64_t flight_facts(const struct object *qp);
uint64_t flight_srq_facts(const struct object *srq);
/* The QP has been reset or destroyed, or the SRQ destroyed. */
void flight_forget(const struct object *owner);

/* Checks a completion. @fields are those of the extended API that it has, or POLL_CQ. */
void flight_take(const struct step *step, const struct object *cq, const struct ibv_wc *wc,
		 uint64_t fields);
void flight_end_poll(const struct object *cq, bool found_empty);
/* Whether the device has flushed a request that @cq has yet to report. */
bool flight_is_flushing(const struct object *cq);
/* Whether any request of the CQ has failed, reported or not. */
bool flight_has_failure(const struct object *cq);
/* The id of a request whose completion @cq must give, or on a real device will soon; or 0. */
uint64_t flight_awaited(const struct object *cq);

#endif
