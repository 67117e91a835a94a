/* Making and changing programs at random. The same seed always gives the same result. */
#ifndef FUZZ_PROGRAM_GENERATE_H
#define FUZZ_PROGRAM_GENERATE_H

#include "fuzz/program/contract.h"

/* Fuzzing gains nothing from longer ones. */
#define MAX_GENERATED_CALLS 48

struct generator {
	uint64_t state;
	unsigned int areas;	 /* whose ops it uses */
	int provider;		 /* or -1 for any */
	bool plain;		 /* no faults, and no settings that shape the machine */
	unsigned int more_calls; /* the most that a mutant gets besides its change */
	bool careful;		 /* builds only on what is likely to have been made */
};

/* From 0 to @limit - 1. */
static inline uint64_t random_below(struct generator *generator, uint64_t limit)
{
	/* splitmix64 */
	uint64_t value = generator->state += 0x9e3779b97f4a7c15ULL;

	value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9ULL;
	value = (value ^ value >> 27) * 0x94d049bb133111ebULL;
	return (value ^ value >> 31) % limit;
}

static inline bool one_in(struct generator *generator, uint64_t odds)
{
	return !random_below(generator, odds);
}

/* generate.c */

/* The most fault points of each kind that a call of each op has had. Faults are aimed at those. */
extern uint8_t points_seen[OP_NUMBERS][FAULT_KIND_COUNT];

void program_generate(struct generator *generator, struct program *program, size_t calls);
/* Adds a call at @position, after making whatever it lacks. Returns the position after it. */
size_t generate_call(struct generator *generator, struct program *program, size_t position);
/* Gives one argument of the call at @index another value, or another object. */
void generate_argument(struct generator *generator, struct program *program, size_t index,
		       unsigned int argument);
/*
 * Puts the range of @call on, in or beside that of a call before @position, since what goes wrong
 * between ranges happens at their edges. False if the call has no range.
 */
bool generate_range(struct generator *generator, const struct program *program, size_t position,
		    struct call *call);
void generate_fault(struct generator *generator, struct call *call);
enum provider_id generate_provider(struct generator *generator);
void generate_setting(struct generator *generator, struct settings *settings);

/* interleave.c */
/* The same as points_seen, for the functions at which a call can pause. */
extern uint8_t libc_calls_seen[OP_NUMBERS][PAUSE_FUNCTION_COUNT];

/* Sets two calls against each other, or changes how those that are so take turns. */
void program_interleave(struct generator *generator, struct program *program);

/* mirror.c. The threads always share their contexts. */
enum mirror {
	MIRROR_SHARES_CONTEXTS,
	MIRROR_SHARES_ALL_BUT_QPS,
	MIRROR_SHARES_ALL,
	MIRROR_COUNT
};

void program_mirror(struct program *program, enum mirror mirror);

/* mutate.c */
void program_mutate(struct generator *generator, struct program *program);
/* Adds a run of @other's calls, joined to @program's own objects where they fit. */
void program_splice(struct generator *generator, struct program *program,
		    const struct program *other);

#endif
