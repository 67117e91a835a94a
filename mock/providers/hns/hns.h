/* What the two halves of hns's model share. */
#ifndef MOCK_PROVIDERS_HNS_H
#define MOCK_PROVIDERS_HNS_H

#include "mock/providers/driver.h"

#define SGE_BYTES 16

/* As the descriptor orders them. */
enum {
	PIN_RING,
	PIN_CONSUMER_INDEX = 1, /* of a CQ */
	PIN_INDEX_QUEUE = 1,	/* of an SRQ */
};

static inline bool is_hip09(const struct device *device)
{
	return generation_is(device, GENERATION_NEWEST);
}

extern const struct queue_operations hns_queues;

#endif
