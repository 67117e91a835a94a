/*
 * The real mappings behind large memory (memory.h). Each is shared, so that it can be mapped a
 * second time, and lasts until the program ends.
 */
#ifndef MOCK_MEMORY_LARGE_H
#define MOCK_MEMORY_LARGE_H

#include "mock/kernel.h"

/* The most that one program may allocate of it, and the most that it may map. */
#define LARGE_BYTES (32ULL << 30)

/* The kernel's view of new, zeroed pages. NULL if there is no room. */
char *large_allocate(uint64_t size);
/* Makes the pages at @view appear at @address too. */
int large_show(char *view, size_t length, void *address);
/* Leaves the range reserved, and out of reach. */
void large_hide(void *address, size_t length);
bool large_in_use(void);
void large_reset(void);

#endif
