/*
 * The fake address space.
 *
 * All memory that can be mapped, advised or pinned comes from one arena with a page table of its
 * own, so that none of this costs a system call and addresses are the same in every run. ASan is
 * told which pages are mapped. Every allocation is followed by an unmapped page.
 *
 * Memory that stays *untouched*, but for what a program writes to it, may have gigabytes. What does
 * not fit the small zones is *large*: real mappings, which the real kernel fills and guards.
 */
#ifndef MOCK_MEMORY_MEMORY_H
#define MOCK_MEMORY_MEMORY_H

#include "mock/memory/address_space.h"

extern const struct address_space fake_address_space;

int memory_unmap(void *address, size_t length);
int memory_advise(void *address, size_t length, int advice);
bool memory_is_io(const void *address);
void *memory_allocate_heap(size_t size, size_t alignment, bool untouched);
void memory_free_heap(void *address, size_t size);

/* Takes pages from the system's pool of huge pages, or returns them if @count is negative. */
int memory_reserve_huge(long count);
/* For a segment whose huge pages are already reserved. */
int memory_map_segment(void **address, size_t length, bool huge);

void memory_begin(void);
bool memory_save(struct snapshot *snapshot);
void memory_reset(void);

#endif
