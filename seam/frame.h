/*
 * Call frames. A *frame* is all that the seam knows of one call in flight: whose it is, which
 * faults are aimed at it, and what has happened in it. Each thread of a program has one, and
 * `current` is the running thread's. The functions of libc have no argument to carry it.
 */
#ifndef SEAM_FRAME_H
#define SEAM_FRAME_H

#include "seam/backend.h"
#include "seam/errors.h"
#include "seam/fault.h"
#include "seam/finding.h"
#include "seam/pause.h"

struct descriptor;
struct kernel_object;

/* What a call's arguments mean its request to hold. */
struct intent {
	bool stated;
	enum verb verb;
	field_set present; /* fields that must have @value */
	field_set absent;
	uint64_t value[FIELD_SCALARS];
};

/* A call into libc that failed, whether by a fault or by itself. */
struct failure {
	enum fault_kind kind;
	bool injected;
	struct stack stack;
	const struct failure *earlier;
};

struct held_lock {
	const volatile void *lock;
	struct origin taken;
};

#define MAX_HELD_LOCKS 16

/* What the ledgers keep for each process. */
struct process_ledger {
	unsigned int id;
	struct descriptor **descriptors; /* by number */
	size_t capacity;
};

struct call_frame {
	struct process_ledger *process;

	int index; /* -1 between calls */
	const char *name;
	bool in_library;
	bool faultable;
	uintptr_t stack_base; /* frames at or above it are the harness's; 0 stops all capturing */

	/* Set by the caller */
	unsigned int device; /* that it works on */
	const struct provider *provider;
	const struct fault *faults;
	unsigned int fault_count;
	bool may_pause; /* so its pause points are counted */
	struct pause pause;
	bool releases; /* so it may give up resources that earlier calls made */
	const struct kernel_object *target; /* the one kernel object that it is meant to destroy */
	const struct kernel_object
		*polled; /* a CQ, whose rings from before a resize it may release */

	bool for_caller;   /* what it allocates is the caller's to fill */
	bool any_target;   /* it may destroy whatever it likes, as a call into pyverbs does */
	bool stale_target; /* it names a dead handle on purpose, to see it refused */

	/* What happened in it */
	unsigned int points[FAULT_KIND_COUNT];
	unsigned int new_pages; /* mapped or allocated */
	uint8_t libc_calls[PAUSE_FUNCTION_COUNT];
	bool paused;
	bool resumed;			/* after other calls have run */
	unsigned int faults_fired;	/* a bit for each of @faults */
	const struct failure *failures; /* the latest */
	bool exhausted;			/* the system ran out of something by itself */
	bool unsupported;		/* the kernel lacked something */
	bool forbidden;			/* it wanted a privilege */
	bool fault_impossible;		/* one was aimed at a point that cannot give its errno */
	bool split_huge_page;		/* madvise() was refused part of a huge page */
	bool intent_met;		/* the last request of the intended verb succeeded */
	bool intent_undone;		/* after that and a failure, another asked otherwise */
	bool buffer_refused;		/* the last buffer ioctl that allocates failed */

	uint64_t map_offset;	    /* of the last mmap() of a file */
	struct kernel_object *made; /* the newest that it has made; see `made_before` */
	unsigned int held_count;

	/* Last, since their arrays need no clearing */
	struct intent intent;
	struct held_lock held[MAX_HELD_LOCKS];
};

static_assert(MAX_FAULTS <= 32, "faults_fired is a mask of 32 bits");

extern struct call_frame *current;

/* Whether what is allocated now is the caller's. The library may fill all that is its own. */
static inline bool allocates_for_caller(void)
{
	return !current->in_library || current->for_caller;
}

/* What is the same for every call of a program. */
struct seam {
	const struct backend *backend; /* NULL while no program runs */
	const struct settings *settings;
	bool devices_hidden; /* the libraries find no device */
	bool keeps_contexts; /* one of them has opened some that it never closes */

	/* Optional observers */
	void (*on_fault_point)(const struct fault_point *point);
	void (*on_libc_call)(const char *function); /* of one that can fail, before its point */
	void (*on_failure)(void);
	bool (*withholds_fault)(void);	 /* that has just been noted as a failure */
	bool (*excuses_assertion)(void); /* that is failing, so that the library goes on */
	void (*on_pause_point)(const struct pause *point);
	void (*on_stop)(void); /* of a call in flight, which others will now overlap */
	void (*on_switch)(unsigned int thread); /* that is about to run */
	void (*on_trace)(const char *line);
};

extern struct seam seam;

/* Clears the current frame for another call of the same process. */
void seam_begin_call(int index, const char *name);
void seam_end_call(bool failed);
bool seam_call_failed(int index);

void origin_capture(struct origin *origin);

/* A bit for each device that has been unplugged. */
static inline unsigned int removed_devices(void)
{
	return seam.backend->removed_devices ? seam.backend->removed_devices() : 0;
}

/* Records what a refusal by the backend says of the machine. Returns @error. */
int seam_note_refusal(enum fault_kind kind, int error);
/* False if it is injected, and is withheld after all. */
bool seam_note_failure(enum fault_kind kind, bool injected);

static inline uint64_t setting(enum setting_id id)
{
	return settings_get(seam.settings, id);
}

static inline void seam_note_libc_call(const char *function)
{
	if (seam.on_libc_call && current->faultable)
		seam.on_libc_call(function);
}

PRINTF_LIKE(1, 2) void seam_trace(const char *format, ...);
#define TRACE(...)                               \
	do {                                     \
		if (seam.on_trace)               \
			seam_trace(__VA_ARGS__); \
	} while (0)

#endif
