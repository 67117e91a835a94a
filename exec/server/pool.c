/*
 * The server's pool. The fake kernel never frees a record, since a fuzzed program is short. A
 * server may live for days, so here a collector does.
 */
#include "seam/state/pool.h"

#include <gc/gc.h>
#include <stdlib.h>

void *pool_allocate(size_t size)
{
	void *block = GC_MALLOC(size);

	if (!block)
		abort();
	return block;
}
