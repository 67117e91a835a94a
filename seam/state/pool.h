/* Zeroed memory for records that last until the program ends. Nothing in it is freed singly. */
#ifndef SEAM_STATE_POOL_H
#define SEAM_STATE_POOL_H

#include <string.h>

#include "seam/state/snapshot.h"
#include "seam/state/state.h"

void *pool_allocate(size_t size);
#define POOL_NEW(type) ((type *)pool_allocate(sizeof(type)))

/* Returns @array, moved if need be, with room for element @index. */
static inline void *pool_grow(void *array, size_t *capacity, size_t index, size_t element_size)
{
	size_t wanted = MAX(16, 2 * index);
	void *larger;

	if (index < *capacity)
		return array;
	larger = pool_allocate(wanted * element_size);
	if (array)
		memcpy(larger, array, *capacity * element_size);
	*capacity = wanted;
	return larger;
}

/* Whether half of it is gone, so that no further call should start. */
bool pool_is_low(void);

/* These two take in the program state as well, which is all that points into the pool. */
void pool_save(struct snapshot *snapshot);
void pool_reset(void);

#endif
