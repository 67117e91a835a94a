/* What every way of opening a device shares. */
#ifndef FUZZ_OPS_CONTEXT_H
#define FUZZ_OPS_CONTEXT_H

#include "fuzz/ops/compat.h"

#define LIST_ARGUMENT OBJECT("list", DEVICE_LIST, USE_OPTIONAL)

typedef struct ibv_context *device_opener(struct ibv_device *device, void *attributes);

/* Opens the call's "device", from its "list" or from a fresh one. A template has it as $device. */
void open_device_with(struct step *step, device_opener *opener, void *attributes);

/* domains.c: for a direct verb that gives a context allocators. They expect COOKIE. */
void *allocate_queue(size_t size, void *context);
void free_queue(void *block, void *context);
#define QUEUE_ALLOCATORS                           \
	{                                          \
		allocate_queue, free_queue, COOKIE \
	}
#define QUEUE_ALLOCATORS_IN_C "{ allocate_queue, free_queue, COOKIE }"

/*
 * For a provider that takes any context for its own, and would free an earlier queue with the new
 * allocator. False if the call is to be skipped.
 */
bool may_set_allocators(struct step *step);
void allocators_set(struct step *step, int error);

#endif
