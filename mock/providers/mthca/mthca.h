/*
 * The mthca driver. The library registers the ring of a queue as an MR, and names it by its key.
 * The newest generation, Arbel, is *mem-free*: it has doorbell records and queues of a power of
 * two. The others, Tavor, have neither.
 */
#ifndef MOCK_PROVIDERS_MTHCA_MTHCA_H
#define MOCK_PROVIDERS_MTHCA_MTHCA_H

#include <rdma/mthca-abi.h>

#include "mock/providers/driver.h"

/* The driver's data of a CQ, an SRQ or a QP. The receive queue comes first in a QP's ring. */
struct mthca_ring {
	uint32_t lkey;
	uint32_t receive_wqe_bytes, send_wqe_bytes, send_offset;
	bool chained; /* the latest error CQE also stands for the next send */
};

static inline bool is_mem_free(const struct device *device)
{
	return generation_is(device, GENERATION_NEWEST);
}

/* work.c */
extern const struct queue_operations mthca_queues;

#endif
