/* What every way of posting work in flight shares. */
#ifndef FUZZ_OPS_POST_H
#define FUZZ_OPS_POST_H

#include "fuzz/ops/flight.h"

/* The part of the call's "mr" that each request names, cut into SGEs. */
struct payload {
	struct ibv_sge sges[MAX_SGES];
	int num_sge;
	uint64_t address;
	uint32_t length, rkey;
};

#define PAYLOAD_ARGUMENTS(words)                                                  \
	OBJECT("mr", MR, 0), NUMBER("count", 8, 1), IMPLIED("length", 13, words), \
		NUMBER("num_sge", 4, 1)
#define PAYLOAD_IN_C \
	".wr_id = $wr_id, .num_sge = $num_sge,\n\t.sg_list = SGES($address, $length, $mr->lkey, $num_sge)"

static inline int count_of(const struct step *step)
{
	return (int)MAX(number(step, "count"), 1);
}

/* False if the call is to be skipped. The memory is lent to @queue for as long as that lives. */
bool payload_of(struct step *step, struct object *queue, uint32_t usual_length,
		struct payload *payload);
/* Says what must come of adding the call's requests to @queue. */
void expect_room(struct step *step, const struct work_queue *queue, const struct payload *payload);
/*
 * Takes the result of the call, and returns how many requests to add to the flight. @accepted is as
 * post_sends() gives it. Those that were accepted but not @in_order leave the check blind.
 */
int posted(struct step *step, int error, int accepted, bool in_order);
/* Before that: another thread's call may have failed @qp during the post. */
void allow_for_failure(struct step *step, const struct object *qp);
void describe_payload(struct posted_work *work, const struct payload *payload);

#endif
