/* Soft-RoCE. Its queues are rings in kernel memory that the library maps. */
#ifndef MOCK_PROVIDERS_RXE_RXE_H
#define MOCK_PROVIDERS_RXE_RXE_H

#include <netinet/in.h>

#include <rdma/rdma_user_rxe.h>

#include "mock/providers/driver.h"

static inline struct rxe_queue_buf *ring_of(const struct uobject *object, unsigned int which)
{
	return (struct rxe_queue_buf *)object->entries[which]->buffer->data;
}

static inline void *entry_at(struct rxe_queue_buf *ring, uint32_t index)
{
	return ring->data + ((size_t)(index & ring->index_mask) << ring->log2_elem_size);
}

static inline uint32_t ring_count(const struct rxe_queue_buf *ring)
{
	return (ring->producer_index - ring->consumer_index) & ring->index_mask;
}

/* work.c */
extern const struct queue_operations rxe_queues;
verb_handler rxe_ring_doorbell;

#endif
