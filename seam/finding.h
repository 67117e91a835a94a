/*
 * Findings.
 *
 * A check that fires fills in a struct finding and passes it to the handler, which whoever runs
 * programs has set. The title, "CHECK: TEXT in FUNCTION", holds nothing that varies between runs.
 *
 * The reporting functions have "assert" in their names because ClusterFuzz leaves such frames out
 * when it groups crashes.
 */
#ifndef SEAM_FINDING_H
#define SEAM_FINDING_H

#include "seam/finding_kinds.h"
#include "seam/stack.h"

/* Where a resource was made or released. */
struct origin {
	unsigned int process;
	int call;
	struct stack stack;
};

struct finding {
	enum finding_kind kind;
	const char *subject;
	/* The default is the culprit of @at, or else of @made, or else the call's name. */
	const char *function;
	const struct origin *made;
	const struct origin *released;
	struct stack rival; /* of the other access, in a data race */
	size_t offset;	    /* of the page to blame, in the memory that @made made */
	bool wild;	    /* an access to memory that is not there, far from address 0 */
	bool of_call;	    /* the call as a whole is to blame, whatever the stacks say */

	const char *condition; /* in C, by which a reproducer can tell; see fuzz/repro/template.h */

	/* Filled in on the way to the handler */
	enum check check;
	enum impact impact;
	int call; /* in which it happened; for a leak, in which the resource was made */
	bool fatal;
	bool passable; /* see finding_assert_unless_known() */
	struct stack at;
	char title[TITLE_BYTES];
	char detail[400];
};

/* It must not return from finding_assert_fatal(), and may unwind from any finding that is fatal. */
extern void (*finding_handler)(const struct finding *finding);

/* The program can go on after this one. */
PRINTF_LIKE(2, 3) void finding_assert(struct finding *finding, const char *detail, ...);
/* It cannot after this one: the libraries' state, or ours, is no longer to be trusted. */
PRINTF_LIKE(2, 3)
_Noreturn void finding_assert_fatal(struct finding *finding, const char *detail, ...);

/*
 * Fatal, unless it is a known finding that is being steered past. The caller must then leave things
 * so that the other checks stay true.
 */
PRINTF_LIKE(2, 3)
void finding_assert_unless_known(struct finding *finding, const char *detail, ...);

#define FINDING(id, ...) (&(struct finding){ .kind = FINDING_##id, __VA_ARGS__ })

/* Gives @finding, whose stack and detail are already set, its call and its title. */
void finding_complete(struct finding *finding);

/* A leak of @resource, which is HEAP, FD or MAPPING. It is on an error path if its call failed. */
#define LEAK(resource, origin)                                                \
	(&(struct finding){ .kind = seam_call_failed((origin)->call) ?        \
					    FINDING_##resource##_ERROR_LEAK : \
					    FINDING_##resource##_LEAK,        \
			    .made = (origin) })

#endif
