#include "seam/state/pool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/sanitizer.h"

/* Address space only: pages count once they are touched. */
#ifndef POOL_BYTES
#define POOL_BYTES (1UL << 30)
#endif
/* The pages past these go back to the system after each program. */
#define KEPT_BYTES (4UL << 20)

extern char state_start[] __asm__("__start_verbsfuzz_state");
extern char state_end[] __asm__("__stop_verbsfuzz_state");

static char *base;
static PROGRAM_STATE size_t used;

void *pool_allocate(size_t size)
{
	void *block;

	if (!base)
		base = mmap(NULL, POOL_BYTES, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	size = align_up(size, 16);
	if (base == MAP_FAILED || size > POOL_BYTES - used) {
		fputs("verbsfuzz: out of memory for the ledgers\n", stderr);
		abort();
	}
	block = base + used;
	used += size;
	return block;
}

bool pool_is_low(void)
{
	return used > POOL_BYTES / 2;
}

void pool_save(struct snapshot *snapshot)
{
	snapshot_keep(snapshot, base, used);
	snapshot_keep(snapshot, state_start, (uintptr_t)state_end - (uintptr_t)state_start);
}

void pool_reset(void)
{
	if (used > KEPT_BYTES) {
		madvise(base + KEPT_BYTES, used - KEPT_BYTES, MADV_DONTNEED);
		mark_initialised(base + KEPT_BYTES, used - KEPT_BYTES);
	}
	if (used)
		memset(base, 0, MIN(used, KEPT_BYTES));
	memset(state_start, 0, (uintptr_t)state_end - (uintptr_t)state_start);
}
