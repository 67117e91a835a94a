/* What erdma's driver and its completion writer share. */
#ifndef MOCK_PROVIDERS_ERDMA_ERDMA_H
#define MOCK_PROVIDERS_ERDMA_ERDMA_H

#include "mock/providers/driver.h"

#define BLOCK_BYTES 32

struct erdma_qp {
	uint32_t blocks; /* in its send ring. A WQE has up to four. */
	uint16_t next_block;
};

extern const struct queue_operations erdma_queues;

#endif
