/*
 * hfi1 and qib, which share rdmavt; Linux 7.2 no longer has qib. Its CQs and receive queues are
 * rings in the kernel's memory, one entry larger than was asked. Sends go in a system call.
 */
#ifndef MOCK_PROVIDERS_RDMAVT_RDMAVT_H
#define MOCK_PROVIDERS_RDMAVT_RDMAVT_H

#include <rdma/rvt-abi.h>

#include "mock/providers/driver.h"

/* Both kinds of ring start as struct rvt_rwq does. */
static inline struct rvt_rwq *ring_of(const struct uobject *object)
{
	return (struct rvt_rwq *)object->entries[0]->buffer->data;
}

static inline void *entry_at(struct rvt_rwq *ring, uint32_t index, size_t entry_size)
{
	return (char *)(ring + 1) + index * entry_size;
}

static inline size_t receive_size(uint32_t max_sge)
{
	return sizeof(struct rvt_rwqe) + max_sge * sizeof(struct rvt_wqe_sge);
}

/* work.c */
extern const struct queue_operations rdmavt_queues;
verb_handler rdmavt_post_send;

#endif
