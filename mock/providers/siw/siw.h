/* siw: iWARP in software. Its queues are the kernel's memory, and each entry has a valid bit. */
#ifndef MOCK_PROVIDERS_SIW_SIW_H
#define MOCK_PROVIDERS_SIW_SIW_H

#include <rdma/siw-abi.h>

#include "mock/providers/driver.h"

/* work.c */
extern const struct queue_operations siw_queues;
verb_handler siw_ring_doorbell;

#endif
