/*
 * The address space of a process whose memory is real.
 * A buffer is shared anonymous memory, and each mapping of it is another view of those pages.
 */
#ifndef EXEC_ADDRESS_SPACE_H
#define EXEC_ADDRESS_SPACE_H

#include "mock/memory/address_space.h"

extern const struct address_space real_address_space;

/* Whether any buffer is mapped. It may be asked outside the gate. */
bool address_space_in_use(void);
/* Call it before a range is unmapped. */
void address_space_forget(uintptr_t start, size_t length);

/* See struct descriptor_source. */
struct buffer *address_space_share(int fd, uint64_t offset, uint64_t size);

#endif
