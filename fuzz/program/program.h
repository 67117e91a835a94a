/*
 * Programs: settings, then a list of calls. This folder knows their forms, and no device.
 *
 * A call that makes an object *is* that object as far as a program goes: an argument refers to it
 * by the call's index, which is always an earlier one.
 */
#ifndef FUZZ_PROGRAM_PROGRAM_H
#define FUZZ_PROGRAM_PROGRAM_H

#include <stdio.h>

#include "fuzz/program/op.h"
#include "seam/fault.h"
#include "seam/pause.h"

#define MAX_CALLS 4096
/* Teardown adds at most a release and a collection of garbage for each, and a check of the keys. */
#define MAX_STEPS (3 * MAX_CALLS + 3)
#define MAX_TEXT_BYTES (1 << 20)
#define MAX_NAME 31
#define NULL_OBJECT UINT64_MAX

enum expectation {
	EXPECT_NOTHING,
	EXPECT_ANY, /* as nothing, but later calls may not assume success */
	EXPECT_OK,
	EXPECT_FAILURE,
	EXPECT_ERROR,
};

struct call {
	const struct op *op;
	uint32_t given; /* a bit for each argument */
	uint8_t fault_count;
	uint8_t expectation;
	uint8_t thread;	 /* from 0, which the text calls T1 */
	bool has_failed; /* or was skipped, when the parent of this mutant ran */
	struct pause pause;
	int expected_error;
	unsigned int line; /* in the text, or 0 */
	struct fault faults[MAX_FAULTS];
	char name[MAX_NAME + 1]; /* of its variable; empty for a generated one */
	uint64_t values[MAX_ARGUMENTS];
};

static_assert(MAX_ARGUMENTS < 32, "a call's `given` is a mask of 32 bits");
static_assert(MAX_STEPS <= INT16_MAX, "the contract keeps a call's index in 16 bits");

struct program {
	struct settings settings;
	size_t count;
	struct call calls[MAX_STEPS];
};

static inline bool call_has(const struct call *call, unsigned int argument)
{
	return call->given & BIT(argument);
}

static inline void call_set(struct call *call, unsigned int argument, uint64_t value)
{
	call->given |= BIT(argument);
	call->values[argument] = value;
}

static inline uint64_t call_value(const struct call *call, unsigned int argument)
{
	return call_has(call, argument) ? call->values[argument] :
					  call->op->arguments[argument].fallback;
}

/* The call that an argument refers to; -1 if it is not an object, is left out, or is NULL. */
static inline int call_reference(const struct call *call, unsigned int argument)
{
	if (call->op->arguments[argument].type != ARGUMENT_OBJECT || !call_has(call, argument))
		return -1;
	return call->values[argument] == NULL_OBJECT ? -1 : (int)call->values[argument];
}

/* program.c */
void program_clear(struct program *program);
void program_copy(struct program *to, const struct program *from);
size_t program_python_calls(const struct program *program);
bool program_has_threads(const struct program *program);
/* The device that @call works on: the one that it chooses, or its objects'. -1 if there is none. */
int call_device(const struct program *program, const struct call *call);
void call_init(struct call *call, const struct op *op);
/* Later references move with their calls. False if the program is full. */
bool program_insert(struct program *program, size_t position, const struct call *call);
/* Removes the marked calls, and marks and removes all that refer to them. */
void program_remove(struct program *program, bool *marked);

/* parse.c */
struct parse_error {
	unsigned int line, column; /* from 1; 0 for the file as a whole */
	char message[320];
	char source[120]; /* the line, or as much as fits */
};

bool program_parse(struct program *program, const char *text, size_t size,
		   struct parse_error *error);
/* A fault as it stands after "fail". */
bool fault_parse(struct fault *fault, const char *text, struct parse_error *error);

/* A pause as it stands after "pause". */
bool pause_parse(struct pause *pause, const char *text, struct parse_error *error);

/* sharing.c: what may go on while a call of @op is in flight. */
enum sharing {
	SHARING_NONE,	 /* no other call */
	SHARING_USES,	 /* any that leaves its objects alive */
	SHARING_WORKS,	 /* the same, but no other that works on its first object */
	SHARING_POLLS,	 /* the same, though the library would allow that too */
	SHARING_HEARS,	 /* likewise, and what it takes is an event */
	SHARING_POSTS,	 /* the same, and no other that gives the device work */
	SHARING_MOVES,	 /* likewise, and the caller must order it with other work on its QPs */
	SHARING_OWNS,	 /* any that has nothing to do with its first object */
	SHARING_RESIZES, /* the same, though the library would allow its use */
};

enum sharing op_sharing(const struct op *op);

/* print.c */
void program_print(FILE *out, const struct program *program);
void settings_print(FILE *out, const struct settings *settings, const char *indent);
void call_print(FILE *out, const struct program *program, size_t index);
/* For the expectations that are not an errno. */
const char *expectation_word(enum expectation expectation);
void fault_print(FILE *out, const struct fault *fault);
void pause_print(FILE *out, const struct pause *pause);
void value_print(FILE *out, const struct argument *argument, uint64_t value);

/* binary.c. Every byte string is a program. */
void program_decode(struct program *program, const uint8_t *data, size_t size);
/* Leaves out the calls that do not fit. */
size_t program_encode(const struct program *program, uint8_t *data, size_t size);
/* dictionary.c: for a target of @areas. */
typedef void word_taker(const uint8_t *bytes, size_t size);
void dictionary_list(unsigned int areas, word_taker *take);

#define BINARY_FORMAT 2
#define MAX_BINARY_BYTES (1 << 20)

#define BOUNDARY_COUNT 64
/* Values at which code tends to go wrong. Entry 0 is unused. */
extern const uint64_t boundary_values[BOUNDARY_COUNT];

#endif
