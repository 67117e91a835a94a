/*
 * How `verbsfuzz fuzz` and its targets talk.
 *
 * With CAMPAIGN_SPOOL set, a target does not stop at a finding. It puts one input for each finding
 * in that folder, for the command to reproduce in a process of its own, and keeps its counts in the
 * shared memory whose descriptor CAMPAIGN_BOARD names.
 */
#ifndef FUZZ_TARGETS_CAMPAIGN_H
#define FUZZ_TARGETS_CAMPAIGN_H

#include <stdatomic.h>

#include "abi/provider.h"

#define CAMPAIGN_SPOOL "VERBSFUZZ_SPOOL"
#define CAMPAIGN_BOARD "VERBSFUZZ_BOARD"
/* These also work on a target that is run by hand. */
#define CAMPAIGN_NO_KNOWN "VERBSFUZZ_NO_KNOWN"
#define CAMPAIGN_COLD "VERBSFUZZ_COLD"
#define CAMPAIGN_PROVIDER "VERBSFUZZ_PROVIDER"

#define MAX_FATAL_INPUTS 4096
#define MAX_SPOOLED 4096
#define MAX_COUNTED_KNOWN 1024

/* Of the programs whose first device is one provider's. */
struct provider_counts {
	atomic_ullong programs, checked_for_leaks;
	atomic_ullong cut_short[MAX_COUNTED_KNOWN]; /* by each known finding, in their order */
};

struct board {
	atomic_ullong programs, calls, steered, warm;
	atomic_ullong library_calls; /* those that were neither skipped nor restored */
	struct provider_counts providers[PROVIDER_COUNT];
	/* Hashes of inputs that ended a target, which a restarted one must pass over. */
	atomic_uint fatal_count;
	uint64_t fatal_inputs[MAX_FATAL_INPUTS];
	/* Hashes of the titles, or the known findings' names, that have an input in the spool. */
	atomic_uint spooled_count;
	uint64_t spooled[MAX_SPOOLED];
};

static inline bool board_has(const struct board *board, uint64_t name)
{
	for (size_t i = 0; i < MIN(board->spooled_count, MAX_SPOOLED); i++)
		if (board->spooled[i] == name)
			return true;
	return false;
}

static inline void board_add(struct board *board, uint64_t name)
{
	if (!board_has(board, name))
		board->spooled[board->spooled_count++ % MAX_SPOOLED] = name;
}

#endif
