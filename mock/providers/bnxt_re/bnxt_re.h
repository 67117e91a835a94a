/* What the two halves of bnxt_re's model share. */
#ifndef MOCK_PROVIDERS_BNXT_RE_H
#define MOCK_PROVIDERS_BNXT_RE_H

#include "mock/providers/driver.h"

enum {
	PIN_RING,
	PIN_OLD_RING, /* of a CQ, from a resize until the library has left it */
};

struct bnxt_re_queue_pair {
	uint64_t handle;	  /* the library's, which each CQE repeats */
	uint32_t send_depth;	  /* at which the consumer index wraps */
	uint32_t slot, next_slot; /* of the latest send, and of the one after it */
	bool terminated[2];	  /* the send CQ, and the receive CQ, have had the terminal CQE */
};

static inline bool is_p7(const struct device *device)
{
	return generation_is(device, GENERATION_NEWEST);
}

extern const struct queue_operations bnxt_re_queues;

/* Writes the last CQE of a ring that is being replaced. */
void bnxt_re_cut_off(struct cq *cq);

#endif
