/*
 * The kinds of finding. Each belongs to a *check*, and has an impact and a text. A "%s" in the
 * text stands for the finding's subject. Code goes by the kind, and never by the text.
 *
 * Users' suppressions and the known findings match titles, so a text never changes.
 */
#ifndef SEAM_FINDING_KINDS_H
#define SEAM_FINDING_KINDS_H

#include "seam/rating.h"

/* clang-format off */
#define FOR_EACH_FINDING_KIND(row) \
	row(ASAN_REPORT, SANITIZER, CORRUPTION, "%s") \
	row(USE_AFTER_FREE, SANITIZER, CORRUPTION, "heap-use-after-free") \
	row(USE_AFTER_UNMAP, SANITIZER, CORRUPTION, "use after unmap") \
	row(OUT_OF_BOUNDS, SANITIZER, CORRUPTION, "out-of-bounds access") \
	row(UNINITIALISED_VALUE, SANITIZER, WRONG_RESULT, "use-of-uninitialized-value") \
	row(UBSAN_REPORT, SANITIZER, UNDEFINED, "%s") \
	row(NULL_DEREFERENCE, SANITIZER, CRASH, "null dereference") \
	row(UNMAPPED_ACCESS, SANITIZER, CRASH, "access to unmapped memory") \
	row(ARITHMETIC_TRAP, SANITIZER, CRASH, "arithmetic trap") \
	row(PROCESS_ENDS, SANITIZER, CRASH, "end of the process") \
	row(DATA_RACE, SANITIZER, UNDEFINED, "data race") \
	row(INTENDED_RACE, SANITIZER, NONE, "intended race") \
	row(ASSERTION_FAILS, ASSERTION, CRASH, "failed") \
	row(ABORT, ASSERTION, CRASH, "abort") \
	row(NO_RETURN, HANG, HANG, "no return") \
	row(ENDLESS_WAIT, HANG, HANG, "endless wait") \
	row(NO_EXIT, HANG, HANG, "no exit after a fault") \
	row(UNACKNOWLEDGED, HANG, HANG, "%s destroyed with an unacknowledged event") \
	row(HEAP_LEAK, HEAP, LEAK, "leak") \
	row(HEAP_ERROR_LEAK, HEAP, LEAK, "leak on an error path") \
	row(LIST_LEFT_AT_EXIT, HEAP, LEAK, "%s left at exit") \
	row(DOUBLE_FREE, HEAP, CORRUPTION, "double free") \
	row(WRONG_FREE, HEAP, CORRUPTION, "free of a wrong pointer") \
	row(WRONG_ALLOCATOR, HEAP, CORRUPTION, "free through the wrong allocator") \
	row(FD_LEAK, DESCRIPTORS, LEAK, "leak") \
	row(FD_ERROR_LEAK, DESCRIPTORS, LEAK, "leak on an error path") \
	row(FD_LEFT_AT_EXIT, DESCRIPTORS, LEAK, "%s left at exit") \
	row(DOUBLE_CLOSE, DESCRIPTORS, WRONG_OBJECT, "double close") \
	row(USE_AFTER_CLOSE, DESCRIPTORS, WRONG_OBJECT, "use after close") \
	row(FOREIGN_CLOSE, DESCRIPTORS, WRONG_OBJECT, "close of another's descriptor") \
	row(CALLERS_CLOSE, DESCRIPTORS, WRONG_OBJECT, "close of the caller's descriptor") \
	row(FD_NOT_OWNED, DESCRIPTORS, WRONG_OBJECT, "result that the caller cannot own") \
	row(FAILURE_CLOSES_FD, DESCRIPTORS, NONE, "failure closes the descriptor that was passed") \
	row(MAPPING_LEAK, MAPPINGS, LEAK, "leak") \
	row(MAPPING_ERROR_LEAK, MAPPINGS, LEAK, "leak on an error path") \
	row(SEGMENT_LEAK, MAPPINGS, LEAK, "shared memory segment never removed") \
	row(DOUBLE_UNMAP, MAPPINGS, CORRUPTION, "double unmap") \
	row(WRONG_UNMAP_ADDRESS, MAPPINGS, CORRUPTION, "unmap at a wrong address") \
	row(WRONG_UNMAP_LENGTH, MAPPINGS, CORRUPTION, "unmap of a wrong length") \
	row(STALE_DESTROY, KERNEL_OBJECTS, WRONG_OBJECT, "destroy of a stale handle") \
	row(UNRELATED_DESTROY, KERNEL_OBJECTS, WRONG_OBJECT, "destroy of an unrelated object") \
	row(NO_WRAPPER, KERNEL_OBJECTS, LEAK, "object left with no wrapper") \
	row(NO_KERNEL_OBJECT, KERNEL_OBJECTS, WRONG_OBJECT, "wrapper with no kernel object") \
	row(SECOND_WRAPPER, KERNEL_OBJECTS, WRONG_OBJECT, "second wrapper of an uncounted handle") \
	row(OUTLIVES_WRAPPER, KERNEL_OBJECTS, DEVICE_ACCESS, "object outlives its wrapper") \
	row(OUTLIVES_OWNER, KERNEL_OBJECTS, LEAK, "object outlives what it was made for") \
	row(OUTLIVES_CONTEXT, KERNEL_OBJECTS, LEAK, "object outlives its context") \
	row(OBJECT_LEFT_AT_EXIT, KERNEL_OBJECTS, LEAK, "%s left at exit") \
	row(OBJECT_LEFT_AT_CLOSE, KERNEL_OBJECTS, LEAK, "%s left when its context is closed") \
	row(HANDLE_LEFT_AT_CLOSE, KERNEL_OBJECTS, LEAK, "%s left when its GPU is closed") \
	row(ID_LEFT_AT_CLOSE, KERNEL_OBJECTS, LEAK, "%s left when its channel is closed") \
	row(DEAD_OBJECT, KERNEL_OBJECTS, CORRUPTION, "use of a released %s") \
	row(CHILD_DESTROYS, KERNEL_OBJECTS, WRONG_OBJECT, "child destroys its parent's %s") \
	row(CHILD_POSTS, KERNEL_OBJECTS, WRONG_OBJECT, "child posts to its parent's QP") \
	row(PINNED_RELEASE, PINNED_MEMORY, DEVICE_ACCESS, "release of memory that the device can reach") \
	row(FREED_WHILE_REGISTERED, PINNED_MEMORY, DEVICE_ACCESS, "memory freed while registered") \
	row(UNMAPPED_WHILE_REGISTERED, PINNED_MEMORY, DEVICE_ACCESS, "memory unmapped while registered") \
	row(STALE_MR, PINNED_MEMORY, DEVICE_ACCESS, "work through a stale MR") \
	row(PAGE_UNPROTECTED, FORK, DEVICE_ACCESS, "pinned page is not protected") \
	row(PAGE_OVERPROTECTED, FORK, WRONG_RESULT, "page stays protected with no registration") \
	row(PROTECTED_RELEASE, FORK, WRONG_RESULT, "release of memory that is still protected") \
	row(PAGE_MISCOUNTED, FORK, WRONG_RESULT, "page is left miscounted") \
	row(REMAP_UNPROTECTED, FORK, NONE, "new mapping under an old registration is not protected") \
	row(PAGES_STAY_PROTECTED, FORK, NONE, "pages stay protected") \
	row(WRONG_RESULT, RESULTS, WRONG_RESULT, "wrong %s") \
	row(INVALID_SUCCEEDS, RESULTS, WRONG_RESULT, "invalid call succeeds") \
	row(VALID_FAILS, RESULTS, WRONG_RESULT, "valid call fails") \
	row(NOT_AS_STATED, RESULTS, WRONG_RESULT, "not the stated result") \
	row(NO_RETRY, RESULTS, LEAK, "failure that cannot be retried") \
	row(UNRAISABLE, RESULTS, WRONG_RESULT, "unraisable exception") \
	row(NO_ERRNO, RESULTS, ERRNO, "failure without errno") \
	row(NOT_AN_ERRNO, RESULTS, ERRNO, "result that is no errno") \
	row(UNPROMISED_ERRNO, RESULTS, NONE, "failure without errno") \
	row(FAILS_ON_MACHINE, RESULTS, NONE, "valid call fails") \
	row(OTHER_RESULT_ON_MACHINE, RESULTS, NONE, "other result on this machine") \
	row(WORK_STAYS_POSTED, RESULTS, NONE, "work stays posted after a failure") \
	row(UNAVOIDABLE_EXCEPTION, RESULTS, NONE, "exception that a destructor cannot avoid") \
	row(FIELD_DIFFERS, REQUESTS, WRONG_RESULT, "field differs from what the caller passed") \
	row(EXTRA_FIELD, REQUESTS, WRONG_RESULT, "field that the caller did not ask for") \
	row(FALSE_SUCCESS, REQUESTS, WRONG_RESULT, "success that the kernel never gave") \
	row(UNINITIALISED_REQUEST, REQUESTS, WRONG_RESULT, "uninitialised bytes") \
	row(UNINITIALISED_RESERVED, REQUESTS, NONE, "uninitialised bytes") \
	row(DEAD_KEY, KEYS, REMOTE_ACCESS, "access through a dead key") \
	row(OTHER_PD, KEYS, REMOTE_ACCESS, "access from another PD") \
	row(OTHER_QP, KEYS, REMOTE_ACCESS, "access through another QP") \
	row(NO_RIGHT, KEYS, REMOTE_ACCESS, "access without the right") \
	row(OUTSIDE_KEY, KEYS, REMOTE_ACCESS, "access outside the key's range") \
	row(ACCESS_REFUSED, KEYS, WRONG_RESULT, "valid access refused") \
	row(WRONG_BYTES, KEYS, REMOTE_ACCESS, "wrong bytes") \
	row(REFUSED_WRITE_LANDS, KEYS, REMOTE_ACCESS, "refused write that lands") \
	row(WORK_WITH_DEAD_KEY, KEYS, WRONG_OBJECT, "work with a dead %s") \
	row(NO_COMPLETION, KEYS, HANG, "work that never completes") \
	row(UNKNOWN_COMPLETION, COMPLETIONS, WRONG_RESULT, "completion of no request") \
	row(DOUBLE_COMPLETION, COMPLETIONS, WRONG_RESULT, "second completion of a request") \
	row(STALE_COMPLETION, COMPLETIONS, WRONG_RESULT, "completion from before a reset or destroy") \
	row(EARLY_COMPLETION, COMPLETIONS, DEVICE_ACCESS, "completion of work that is not done") \
	row(LOST_COMPLETION, COMPLETIONS, HANG, "lost completion") \
	row(MALFORMED_WORK, COMPLETIONS, WRONG_RESULT, "work request that the device cannot read") \
	row(CQ_OVERRUN, COMPLETIONS, HANG, "CQ overrun") \
	row(CHANGED_IN_FLIGHT, COMPLETIONS, CORRUPTION, "buffer changed while work owns it") \
	row(RELEASED_IN_FLIGHT, COMPLETIONS, DEVICE_ACCESS, "%s released while work owns it") \
	row(NOT_DRAINED, COMPLETIONS, LEAK, "QP on an SRQ destroyed before it is drained") \
	row(DEADLOCK, LOCKS, HANG, "deadlock") \
	row(THREADS_DEADLOCK, LOCKS, HANG, "deadlock between threads") \
	row(LOCKS_PILE_UP, LOCKS, HANG, "locks pile up") \
	row(LOCK_KEPT, LOCKS, HANG, "lock still held after the call") \
	row(LOCK_NOT_HELD, LOCKS, WRONG_RESULT, "release of a lock that is not held") \
	row(HELD_LOCK_DESTROYED, LOCKS, NONE, "lock destroyed while it is held") \
	row(SIGNAL, CRASH, CRASH, "%s") \
	row(KERNEL_REPORT, KERNEL, KERNEL, "%s") \
	row(KERNEL_STALL, KERNEL, KERNEL, "stall") \
	row(HOST_RESTART, KERNEL, KERNEL, "restart")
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
	CHECK_COMPLETIONS,
	CHECK_COUNT
};

#define FINDING_ID(id, check, impact, text) FINDING_##id,
enum finding_kind {
	FINDING_NONE,
	FOR_EACH_FINDING_KIND(FINDING_ID) FINDING_KIND_COUNT
};
static_assert(CHECK_COUNT <= 64, "a set of checks is a mask of 64 bits");

struct finding_description {
	const char *id; /* the "kind" of a finding in JSON */
	enum check check;
	enum impact impact;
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

#endif
