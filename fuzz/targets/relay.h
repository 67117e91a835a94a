/*
 * How AFL++ gets our mutations.
 *
 * A mutator of AFL++'s is a library in afl-fuzz's own process, but ours needs the ops, and what the
 * runs have shown. So the target makes each mutant at the end of the run before, and leaves it in
 * shared memory, the *relay*. afl_mutator.c, the library, only takes it from there. The two never
 * run at the same time.
 */
#ifndef FUZZ_TARGETS_RELAY_H
#define FUZZ_TARGETS_RELAY_H

#include <stdint.h>
#include <sys/types.h>

/* The library sets it to the descriptor of the memory. */
#define RELAY_VARIABLE "VERBSFUZZ_RELAY"
#define RELAY_LIBRARY "libmutator.so"
/* AFL++'s own mutations do best on short inputs, and ours seldom make longer ones. */
#define RELAY_BYTES 512

struct relay {
	unsigned int seed; /* for the next mutant */
	pid_t maker;
	size_t size; /* 0 once it has been taken */
	uint8_t mutant[RELAY_BYTES];
};

#endif
