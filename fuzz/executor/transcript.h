/*
 * The *transcript*: what an op says of itself as it runs, so that a reproducer can do the same.
 *
 * An op's `source` has its call. Whatever depends on the run, the op says at the place where it
 * decides it, and a struct that it fills with SET() is filled member for member in the C. Every
 * text is a template (fuzz/repro/template.h). Unless a reproducer is being written, none of the
 * arguments here is even evaluated.
 */
#ifndef FUZZ_EXECUTOR_TRANSCRIPT_H
#define FUZZ_EXECUTOR_TRANSCRIPT_H

#include "fuzz/executor/model.h"

struct said {
	const char *name; /* of a placeholder; NULL for a statement */
	const char *text;
	bool after; /* the library had been entered */
	struct said *next;
};

struct transcript {
	struct said *said; /* in order */
	bool entered;
	uint64_t implied[MAX_ARGUMENTS]; /* what number_or() came to */
};

extern bool transcribing;
extern struct transcript transcripts[MAX_STEPS];

/* Forgets the last run's. */
void transcripts_clear(void);
void transcript_enter(void);
void transcript_imply(unsigned int argument, uint64_t value);
PRINTF_LIKE(2, 3) void transcript_add(const char *name, const char *format, ...);
/* The latest text for @name; NULL if there is none. */
const char *transcript_find(const struct transcript *transcript, const char *name);

/* Gives the placeholder $NAME its text. */
#define BIND(name, ...) (transcribing ? transcript_add(name, __VA_ARGS__) : (void)0)
/* A statement, which stands before or after the call just as this does. */
#define SAY(...) BIND(NULL, __VA_ARGS__)
/* Takes the place of the op's `source`. */
#define SAY_CALL(...) BIND("", __VA_ARGS__)

/* Values as C. Each text lasts until the transcripts are cleared. */
const char *c_variable(const struct object *object);
const char *c_number(uint64_t value);
/* An integer that may be an address in the program's memory, such as an IOVA. */
const char *c_address(uint64_t value);
/* A wrapper that the program holds, NULL or COOKIE. */
const char *c_pointer(const void *pointer);
/* By the names of @constants, each after @prefix. */
const char *c_flags(uint64_t value, const struct constant *constants, const char *prefix);

#endif
