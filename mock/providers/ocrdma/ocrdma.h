/* ocrdma: its queues are the kernel's memory, and on Skyhawk a PD may have a push page. */
#ifndef MOCK_PROVIDERS_OCRDMA_OCRDMA_H
#define MOCK_PROVIDERS_OCRDMA_OCRDMA_H

#include "mock/providers/driver.h"

#define CQ_SLOTS 1024 /* whatever was asked for */
#define CQE_BYTES 16
#define RECEIVE_BYTES 128

static inline uint32_t slots_for(uint32_t max_wr)
{
	return power_of_two_above(max_wr + 1);
}

static inline bool is_skyhawk(const struct device *device)
{
	return generation_is(device, GENERATION_NEWEST);
}

/* work.c */
extern const struct queue_operations ocrdma_queues;

#endif
