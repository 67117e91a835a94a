/*
 * The caller's side of the contract, as far as a program's text can show it.
 *
 * Whether an object exists depends on results that only a run gives. So the tracker refuses only
 * what is wrong however the calls turn out, taking a call with no fault and no stated failure to
 * succeed. The executor applies the same rules to what really happened, and skips the rest.
 */
#ifndef FUZZ_PROGRAM_CONTRACT_H
#define FUZZ_PROGRAM_CONTRACT_H

#include "fuzz/program/program.h"

struct breach {
	const char *rule;
	unsigned int argument;
};

enum life {
	LIFE_GONE,
	LIFE_MAYBE,
	LIFE_ALIVE,
};

struct tracked {
	uint8_t life;
	bool never_made;
	bool firm;	   /* it is counted in the `needers` of what it depends on */
	bool destroyed;	   /* of an original: a twin has destroyed the kernel object */
	bool entangled;	   /* of an original: something that text cannot see may hold it */
	uint16_t original; /* the first of its twins, which may be itself */
	int16_t context;
	uint16_t needers;    /* dependants that surely exist and that nobody would refuse for */
	uint16_t holders;    /* those that surely exist and that somebody would */
	uint16_t dependants; /* of an original: all that may exist, on any twin */
};

struct tracker {
	const struct program *program;
	bool unsettled;
	/* Takes the likeliest result of each call, so what it refuses may be allowed. */
	bool guesses;
	struct tracked objects[MAX_STEPS];
};

void tracker_start(struct tracker *tracker, const struct program *program);
/* Judges @call as the one after those applied so far. @breach->rule is NULL if it is allowed. */
struct breach tracker_check(const struct tracker *tracker, const struct call *call);
void tracker_apply(struct tracker *tracker, size_t index);

/* Removes the calls that break the contract. */
void program_repair(struct program *program);

#endif
