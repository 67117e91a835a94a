/* Soft-RoCE. Its queues are rings in kernel memory that the library maps. */
#ifndef MOCK_PROVIDERS_RXE_RXE_H
#define MOCK_PROVIDERS_RXE_RXE_H

#include <netinet/in.h>

#include <rdma/rdma_user_rxe.h>

#include "mock/providers/driver.h"

/* work.c */
extern const struct queue_operations rxe_queues;
verb_handler rxe_ring_doorbell;

#endif
