/*
 * A process, as the fake kernel sees it: its descriptors, its address space, and what it has
 * pinned.
 */
#ifndef MOCK_PROCESS_H
#define MOCK_PROCESS_H

#include "base/list.h"
#include "mock/kernel.h"

struct process {
	struct file **files; /* by descriptor */
	size_t capacity;
	size_t lowest_free;			    /* none below it is free */
	const struct descriptor_table *descriptors; /* or NULL; it takes the place of those three */

	const struct address_space *memory;
	struct list pins;
	uint64_t locked_pages;
};

/* The one whose system call is being served. */
extern struct process *caller;

#endif
