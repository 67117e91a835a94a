/* What the two halves of ionic's model share. */
#ifndef MOCK_PROVIDERS_IONIC_H
#define MOCK_PROVIDERS_IONIC_H

#include "mock/providers/driver.h"

#define MAX_ENGINES 2

struct ionic_completion_queue {
	struct ionic_ring {
		unsigned int pin;
		uint32_t depth, produced;
	} rings[MAX_ENGINES];
};

struct ionic_queue_pair {
	unsigned int engine;
	uint32_t depths[2]; /* of the send queue, and of the receive queue */
	bool flushing[2];   /* each has had its flush CQE */
};

extern const struct queue_operations ionic_queues;

#endif
