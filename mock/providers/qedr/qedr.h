/* The qedr driver: RoCE, or iWARP for the older generations. Its rings lie in the library's memory.
 */
#ifndef MOCK_PROVIDERS_QEDR_QEDR_H
#define MOCK_PROVIDERS_QEDR_QEDR_H

#include <rdma/qedr-abi.h>

#include "mock/providers/driver.h"

#define QEDR_CQE_BYTES 32
#define QEDR_ELEMENT_BYTES 16 /* a WQE is made of several */

struct qedr_queue_pair {
	uint64_t handle; /* the library's pointer, which each CQE gives back */
};

/* work.c */
extern const struct queue_operations qedr_queues;

#endif
