/*
 * Findings.
 *
 * A check that fires fills in a struct finding and passes it to the handler, which whoever runs
 * programs has set. The title, "CHECK: WHAT in FUNCTION", holds nothing that varies between runs.
 *
 * The reporting functions have "assert" in their names because ClusterFuzz leaves such frames out
 * when it groups crashes.
 */
#ifndef SEAM_FINDING_H
#define SEAM_FINDING_H

#include "seam/stack.h"

enum check {
	CHECK_SANITIZER,
	CHECK_ASSERTION,
	CHECK_HANG,
	CHECK_HEAP,
	CHECK_DESCRIPTORS,
	CHECK_MAPPINGS,
	CHECK_KERNEL_OBJECTS,
	CHECK_PINNED_MEMORY,
	CHECK_FORK,
	CHECK_RESULTS,
	CHECK_REQUESTS,
	CHECK_KEYS,
	CHECK_LOCKS,
	CHECK_COUNT
};

enum severity {
	SEVERITY_NOTE, /* odd, but breaks no promise and loses nothing */
	SEVERITY_LOW,
	SEVERITY_MEDIUM,
	SEVERITY_HIGH,
};

/* Where a resource was made or released. */
struct origin {
	int call;
	struct stack stack;
};

struct finding {
	enum check check;
	enum severity severity;
	const char *what;
	/* The default is the culprit of @at, or else of @made, or else the call's name. */
	const char *function;
	const struct origin *made;
	const struct origin *released;
	size_t offset; /* of the page to blame, in the memory that @made made */
	bool wild;     /* an access to memory that is not there, far from address 0 */
	bool of_call;  /* the call as a whole is to blame, whatever the stacks say */

	/* Filled in on the way to the handler */
	int call; /* in which it happened; for a leak, in which the resource was made */
	bool fatal;
	struct stack at;
	char title[160];
	char detail[400];
};

/* It must not return from finding_assert_fatal(), and may unwind from any finding that is fatal. */
extern void (*finding_handler)(const struct finding *finding);

/* The program can go on after this one. */
PRINTF_LIKE(2, 3) void finding_assert(struct finding *finding, const char *detail, ...);
/* It cannot after this one: the libraries' state, or ours, is no longer to be trusted. */
PRINTF_LIKE(2, 3)
_Noreturn void finding_assert_fatal(struct finding *finding, const char *detail, ...);

#define FINDING(which, how_bad, text, ...)                  \
	(&(struct finding){ .check = CHECK_##which,         \
			    .severity = SEVERITY_##how_bad, \
			    .what = (text),                 \
			    __VA_ARGS__ })

/* Gives @finding, whose stack and detail are already set, its call and its title. */
void finding_complete(struct finding *finding);

/* "leak", or "leak on an error path" if the call that made the resource failed. */
const char *leak_text(const struct origin *made);

const char *check_name(enum check check);
const char *severity_name(enum severity severity);

#endif
