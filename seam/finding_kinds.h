/*
 * The kinds of finding. Each belongs to a *check*, and has a severity and a text. A "%s" in the
 * text stands for the finding's subject. Code goes by the kind, and never by the text.
 *
 * Users' suppressions and the known findings match titles, so a text never changes.
 */
#ifndef SEAM_FINDING_KINDS_H
#define SEAM_FINDING_KINDS_H

#include "base/util.h"

/* clang-format off */
#define FOR_EACH_FINDING_KIND(row) \
	row(ASAN_REPORT, SANITIZER, HIGH, "%s") \
	row(USE_AFTER_FREE, SANITIZER, HIGH, "heap-use-after-free") \
	row(USE_AFTER_UNMAP, SANITIZER, HIGH, "use after unmap") \
	row(OUT_OF_BOUNDS, SANITIZER, HIGH, "out-of-bounds access") \
	row(UNINITIALISED_VALUE, SANITIZER, MEDIUM, "use-of-uninitialized-value") \
	row(UBSAN_REPORT, SANITIZER, LOW, "%s") \
	row(NULL_DEREFERENCE, SANITIZER, HIGH, "null dereference") \
	row(UNMAPPED_ACCESS, SANITIZER, HIGH, "access to unmapped memory") \
	row(ARITHMETIC_TRAP, SANITIZER, HIGH, "arithmetic trap") \
	row(PROCESS_ENDS, SANITIZER, HIGH, "end of the process") \
	row(ASSERTION_FAILS, ASSERTION, HIGH, "failed") \
	row(ABORT, ASSERTION, HIGH, "abort") \
	row(NO_RETURN, HANG, HIGH, "no return") \
	row(ENDLESS_WAIT, HANG, HIGH, "endless wait") \
	row(NO_EXIT, HANG, HIGH, "no exit after a fault") \
	row(HEAP_LEAK, HEAP, MEDIUM, "leak") \
	row(HEAP_ERROR_LEAK, HEAP, MEDIUM, "leak on an error path") \
	row(DOUBLE_FREE, HEAP, HIGH, "double free") \
	row(WRONG_FREE, HEAP, HIGH, "free of a wrong pointer") \
	row(WRONG_ALLOCATOR, HEAP, HIGH, "free through the wrong allocator") \
	row(FD_LEAK, DESCRIPTORS, MEDIUM, "leak") \
	row(FD_ERROR_LEAK, DESCRIPTORS, MEDIUM, "leak on an error path") \
	row(FD_LEFT_AT_EXIT, DESCRIPTORS, MEDIUM, "%s left at exit") \
	row(DOUBLE_CLOSE, DESCRIPTORS, HIGH, "double close") \
	row(FOREIGN_CLOSE, DESCRIPTORS, HIGH, "close of another's descriptor") \
	row(CALLERS_CLOSE, DESCRIPTORS, HIGH, "close of the caller's descriptor") \
	row(FD_NOT_OWNED, DESCRIPTORS, HIGH, "result that the caller cannot own") \
	row(FAILURE_CLOSES_FD, DESCRIPTORS, NOTE, "failure closes the descriptor that was passed") \
	row(MAPPING_LEAK, MAPPINGS, MEDIUM, "leak") \
	row(MAPPING_ERROR_LEAK, MAPPINGS, MEDIUM, "leak on an error path") \
	row(SEGMENT_LEAK, MAPPINGS, MEDIUM, "shared memory segment never removed") \
	row(DOUBLE_UNMAP, MAPPINGS, HIGH, "double unmap") \
	row(WRONG_UNMAP_ADDRESS, MAPPINGS, HIGH, "unmap at a wrong address") \
	row(WRONG_UNMAP_LENGTH, MAPPINGS, HIGH, "unmap of a wrong length") \
	row(STALE_DESTROY, KERNEL_OBJECTS, HIGH, "destroy of a stale handle") \
	row(UNRELATED_DESTROY, KERNEL_OBJECTS, HIGH, "destroy of an unrelated object") \
	row(NO_WRAPPER, KERNEL_OBJECTS, MEDIUM, "object left with no wrapper") \
	row(NO_KERNEL_OBJECT, KERNEL_OBJECTS, HIGH, "wrapper with no kernel object") \
	row(SECOND_WRAPPER, KERNEL_OBJECTS, HIGH, "second wrapper of an uncounted handle") \
	row(OUTLIVES_WRAPPER, KERNEL_OBJECTS, HIGH, "object outlives its wrapper") \
	row(OUTLIVES_OWNER, KERNEL_OBJECTS, MEDIUM, "object outlives what it was made for") \
	row(OUTLIVES_CONTEXT, KERNEL_OBJECTS, MEDIUM, "object outlives its context") \
	row(OBJECT_LEFT_AT_EXIT, KERNEL_OBJECTS, MEDIUM, "%s left at exit") \
	row(OBJECT_LEFT_AT_CLOSE, KERNEL_OBJECTS, MEDIUM, "%s left when its context is closed") \
	row(PINNED_RELEASE, PINNED_MEMORY, HIGH, "release of memory that the device can reach") \
	row(FREED_WHILE_REGISTERED, PINNED_MEMORY, HIGH, "memory freed while registered") \
	row(UNMAPPED_WHILE_REGISTERED, PINNED_MEMORY, HIGH, "memory unmapped while registered") \
	row(PAGE_UNPROTECTED, FORK, HIGH, "pinned page is not protected") \
	row(PAGE_OVERPROTECTED, FORK, MEDIUM, "page stays protected with no registration") \
	row(PROTECTED_RELEASE, FORK, MEDIUM, "release of memory that is still protected") \
	row(PAGE_MISCOUNTED, FORK, MEDIUM, "page is left miscounted") \
	row(REMAP_UNPROTECTED, FORK, NOTE, "new mapping under an old registration is not protected") \
	row(PAGES_STAY_PROTECTED, FORK, NOTE, "pages stay protected") \
	row(WRONG_RESULT, RESULTS, HIGH, "wrong %s") \
	row(INVALID_SUCCEEDS, RESULTS, HIGH, "invalid call succeeds") \
	row(VALID_FAILS, RESULTS, MEDIUM, "valid call fails") \
	row(NOT_AS_STATED, RESULTS, MEDIUM, "not the stated result") \
	row(NO_RETRY, RESULTS, MEDIUM, "failure that cannot be retried") \
	row(UNRAISABLE, RESULTS, MEDIUM, "unraisable exception") \
	row(NO_ERRNO, RESULTS, LOW, "failure without errno") \
	row(NOT_AN_ERRNO, RESULTS, LOW, "result that is no errno") \
	row(UNPROMISED_ERRNO, RESULTS, NOTE, "failure without errno") \
	row(FAILS_ON_MACHINE, RESULTS, NOTE, "valid call fails") \
	row(OTHER_RESULT_ON_MACHINE, RESULTS, NOTE, "other result on this machine") \
	row(WORK_STAYS_POSTED, RESULTS, NOTE, "work stays posted after a failure") \
	row(UNAVOIDABLE_EXCEPTION, RESULTS, NOTE, "exception that a destructor cannot avoid") \
	row(FIELD_DIFFERS, REQUESTS, HIGH, "field differs from what the caller passed") \
	row(EXTRA_FIELD, REQUESTS, HIGH, "field that the caller did not ask for") \
	row(FALSE_SUCCESS, REQUESTS, HIGH, "success that the kernel never gave") \
	row(UNINITIALISED_REQUEST, REQUESTS, MEDIUM, "uninitialised bytes") \
	row(UNINITIALISED_RESERVED, REQUESTS, NOTE, "uninitialised bytes") \
	row(DEAD_KEY, KEYS, HIGH, "access through a dead key") \
	row(OTHER_PD, KEYS, HIGH, "access from another PD") \
	row(OTHER_QP, KEYS, HIGH, "access through another QP") \
	row(NO_RIGHT, KEYS, HIGH, "access without the right") \
	row(OUTSIDE_KEY, KEYS, HIGH, "access outside the key's range") \
	row(ACCESS_REFUSED, KEYS, HIGH, "valid access refused") \
	row(WRONG_BYTES, KEYS, HIGH, "wrong bytes") \
	row(REFUSED_WRITE_LANDS, KEYS, HIGH, "refused write that lands") \
	row(NO_COMPLETION, KEYS, HIGH, "work that never completes") \
	row(DEADLOCK, LOCKS, HIGH, "deadlock") \
	row(LOCKS_PILE_UP, LOCKS, HIGH, "locks pile up") \
	row(LOCK_KEPT, LOCKS, HIGH, "lock still held after the call") \
	row(LOCK_NOT_HELD, LOCKS, HIGH, "release of a lock that is not held") \
	row(HELD_LOCK_DESTROYED, LOCKS, NOTE, "lock destroyed while it is held") \
	row(SIGNAL, CRASH, HIGH, "%s") \
	row(KERNEL_REPORT, KERNEL, HIGH, "%s") \
	row(KERNEL_STALL, KERNEL, HIGH, "stall") \
	row(HOST_RESTART, KERNEL, HIGH, "restart")
/* clang-format on */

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
	CHECK_CRASH,
	CHECK_KERNEL,
	CHECK_COUNT
};

enum severity {
	SEVERITY_NOTE, /* odd, but breaks no promise and loses nothing */
	SEVERITY_LOW,
	SEVERITY_MEDIUM,
	SEVERITY_HIGH,
};

#define FINDING_ID(id, check, severity, text) FINDING_##id,
enum finding_kind {
	FINDING_NONE,
	FOR_EACH_FINDING_KIND(FINDING_ID) FINDING_KIND_COUNT
};
static_assert(CHECK_COUNT <= 64, "a set of checks is a mask of 64 bits");

struct finding_description {
	const char *id; /* the "kind" of a finding in JSON */
	enum check check;
	enum severity severity;
	const char *text;
};

extern const struct finding_description finding_kinds[FINDING_KIND_COUNT];

/* FINDING_NONE if no kind has that id. */
enum finding_kind finding_kind_named(const char *id);

#define TITLE_BYTES 200

/* "CHECK: TEXT in FUNCTION" */
void finding_title(char title[static TITLE_BYTES], enum finding_kind kind, const char *subject,
		   const char *function);

const char *check_name(enum check check);
const char *severity_name(enum severity severity);

#endif
