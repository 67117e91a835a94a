/*
 * A step: one call of a program, as the code of its op sees it.
 *
 * The executor has already checked the contract. The op then
 *   1. reads its arguments by name, and may skip the call;
 *   2. says what must come of it: a call is taken to be valid unless the op says otherwise;
 *   3. makes the call inside CALL(), and hands over the result with made() or returned();
 *   4. verifies what the library gave back.
 *
 * Along the way it says how a reproducer does the same: see transcript.h.
 */
#ifndef FUZZ_EXECUTOR_STEP_H
#define FUZZ_EXECUTOR_STEP_H

#include <errno.h>
#include <string.h>

#include "base/sanitizer.h"
#include "fuzz/executor/model.h"
#include "fuzz/executor/transcript.h"
#include "seam/seam.h"

/* What a title has in place of a function, if it cannot tell which call is to blame. */
#define OVERLAPPING_CALLS "overlapping calls"

enum status {
	STATUS_UNFINISHED,
	STATUS_SKIPPED,
	STATUS_OK,
	STATUS_FAILED,
};

/* What this build, or the backend, lacks for a step. The program is not to blame. */
enum shortfall {
	SHORT_OF_NOTHING,
	SHORT_OF_CALL,	  /* the rest of the program may still show something */
	SHORT_OF_LIBRARY, /* the provider, or pyverbs, that the whole program is for */
};

struct step {
	const struct call *call;
	enum status status;
	int error;	    /* of a failure; 0 if the library gave none */
	const char *reason; /* why it was skipped, or why it must fail */
	bool unsure;	    /* it may fail for a reason that its op cannot rule out */
	const char *lack;   /* why the machine could not run it, though it was tried */
	enum shortfall shortfall;
	bool entered;	       /* its call reached the library */
	bool unfaulted;	       /* its op wants no faults from here on */
	bool exhausted;	       /* the system ran out of something in it */
	bool fault_impossible; /* one was aimed at a point that cannot fail so */
	bool overlapped;       /* another call was in flight during some of it */
	bool paused;
	const char *declined; /* by the backend, before it last stopped */
	unsigned int faults_fired;
	uint8_t points[FAULT_KIND_COUNT];
	unsigned int new_pages;
	uint64_t facts;
	uint64_t providers;		/* a bit for each whose code it may reach */
	const struct failure *failures; /* valid only while the program runs */
	struct object *result;
};

uint64_t number(const struct step *step, const char *name);
/* For an argument whose default is implied by others. */
uint64_t number_or(const struct step *step, const char *name, uint64_t implied);

bool given(const struct step *step, const char *name);
/* NULL if it is left out or is NULL. */
struct object *object(const struct step *step, const char *name);
void *pointer(const struct step *step, const char *name);
/* Whether the op has such an argument at all, for code that several share. */
bool takes(const struct step *step, const char *name);

/* Returns @condition. The op must then return without making the call. */
static inline bool skip_if(struct step *step, bool condition, const char *reason)
{
	if (condition) {
		step->status = STATUS_SKIPPED;
		step->reason = reason;
	}
	return condition;
}

static inline bool skip_if_short(struct step *step, enum shortfall shortfall, bool condition,
				 const char *reason)
{
	if (condition)
		step->shortfall = shortfall;
	return skip_if(step, condition, reason);
}

/* Of the device that the call works on. */
static inline bool device_has(uint64_t capabilities)
{
	return provider_has(current->provider, capabilities);
}

static inline bool device_is_removed(void)
{
	return removed_devices() & BIT(current->device);
}

/* Whether posted work gets done. Where it does not, binds are posted and not waited for. */
static inline bool device_does_work(void)
{
	return seam.backend->is_real || device_has(CAP(DATA_PATH));
}

void invalid_if(struct step *step, bool condition, const char *reason);
void unsure_if(struct step *step, bool condition);

/* For a call that a strict provider refuses, though no man page says that every one must. */
void doubtful_if(struct step *step, bool condition, const char *reason);

/* The call must reach the kernel as a request of @verb, with the fields that follow. */
void intend(enum verb verb);
void intend_field(enum field field, uint64_t value);
void intend_no_field(enum field field);
/* The handle of @used, or no such field if it is NULL. */
void intend_handle(enum field field, const struct object *used);

/* The last chance to stop before the library runs. */
extern void (*step_on_entry)(void);
/* For an op that cannot be left halfway: skips it, and returns true, if a known finding lies ahead.
 */
bool step_skip_known(struct step *step);
void step_enter(struct step *step, const void *frame);
void step_leave(struct step *step);

#define CALL_VOID(step, statement)                            \
	do {                                                  \
		step_enter(step, __builtin_frame_address(0)); \
		statement;                                    \
		step_leave(step);                             \
		returned(step, 0);                            \
	} while (0)

#define CALL(step, expression)                                \
	({                                                    \
		step_enter(step, __builtin_frame_address(0)); \
		__auto_type value_ = (expression);            \
		step_leave(step);                             \
		value_;                                       \
	})

/* A library call that the op needs on the way to its own. No fault reaches it. */
#define CALL_UNFAULTED(expression)                                     \
	({                                                             \
		seam_enter_library(__builtin_frame_address(0), false); \
		__auto_type value_ = (expression);                     \
		seam_leave_library();                                  \
		value_;                                                \
	})

/* These return the new object, or NULL if the call failed. */
struct object *made(struct step *step, void *wrapper);
/* The same, for a wrapper of the kernel object of @type that the call must have made. */
struct object *made_in_kernel(struct step *step, void *wrapper, enum object_type type);
/* For a library that gives the same pointer again, and counts how often. */
struct object *made_counted(struct step *step, void *wrapper);
struct object *made_descriptor(struct step *step, int fd);
/* For a call that gives 0 or an errno. Returns whether it succeeded. */
bool returned(struct step *step, int error);
/* For one that fails with a negative errno, or with -1 and errno. */
bool returned_negative(struct step *step, long result);

_Noreturn void assert_wrong(const char *what, const char *in_c);

/* A finding unless @condition holds. @what names the part of the result that is wrong. */
static inline void verify(bool condition, const char *what)
{
	if (!condition)
		assert_wrong(what, NULL);
}

/* The same. @in_c is a template of the condition under which a reproducer can see it wrong. */
static inline void verify_as(bool condition, const char *what, const char *in_c)
{
	if (!condition)
		assert_wrong(what, in_c);
}

/* The same, where nothing but the caller reads what is wrong, so that the program can go on. */
void verify_harmless(bool condition, const char *what, const char *in_c);

void verify_handle(const struct object *made, uint32_t handle);
/* Odd behaviour that breaks no promise. */
void note(enum finding_kind kind, const char *detail);

/*
 * results.c: judges a finished step. @unmodelled says that the backend lacked a model for it, and
 * @declined is what its declined() gave.
 */
void step_judge(struct step *step, bool unmodelled, const char *declined);

#endif
