/*
 * What irdma's driver and its completion writer share. The driver's data of a CQ or an SRQ is the
 * MR that holds its ring.
 */
#ifndef MOCK_PROVIDERS_IRDMA_IRDMA_H
#define MOCK_PROVIDERS_IRDMA_IRDMA_H

#include "mock/providers/driver.h"

/* A WQE is some *quanta*. Those of a send lie within one *chunk*, after NOPs if need be. */
#define QUANTUM_BYTES 32

/* Before the third generation one CQE flushes a whole queue. */
struct irdma_flush {
	bool flushed;  /* that CQE has been written */
	bool covering; /* and the library cannot have seen it yet */
};

struct irdma_qp {
	struct uobject *rings; /* an MR, which starts with the send ring */
	uint64_t context;      /* the library's pointer, which each CQE gives back */
	uint32_t send_quanta, next_quantum;
	uint32_t receive_entries, receive_shift;
	struct posted_work *oldest, *newest; /* of the sends that were taken since the last CQE */
	struct irdma_flush sends, receives;
	bool used;
};

static inline bool is_first_generation(const struct device *device)
{
	return generation_is(device, GENERATION_OLDEST);
}

static inline unsigned int chunk_quanta(const struct device *device)
{
	return is_first_generation(device) ? 2 : 8;
}

extern const struct queue_operations irdma_queues;

#endif
