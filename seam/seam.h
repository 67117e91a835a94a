/*
 * The seam: the boundary between the libraries under test and libc.
 *
 * A *front end* redirects the libraries' calls to the functions of libc.h. Those inject faults,
 * keep the ledgers (ledgers.h), and pass the rest to a backend (backend.h). This header is for
 * whoever runs programs: it marks where a program and each of its calls begin and end, so that
 * faults can be aimed and resources traced to the call that made them.
 *
 * The harness gets its own memory and descriptors through libc.h as well. They are told from the
 * library's by whether a library call is under way, and are never subject to faults.
 */
#ifndef SEAM_SEAM_H
#define SEAM_SEAM_H

#include "seam/backend.h"
#include "seam/errors.h"
#include "seam/fault.h"
#include "seam/finding.h"

struct kernel_object;

/* What a call's arguments mean its request to hold. */
struct intent {
	bool stated;
	enum verb verb;
	uint64_t present; /* fields that must have @value */
	uint64_t absent;
	uint64_t value[FIELD_SCALARS];
};

/* A call into libc that failed, whether by a fault or by itself. */
struct failure {
	enum fault_kind kind;
	bool injected;
	struct stack stack;
	const struct failure *earlier;
};

struct seam_call {
	int index; /* -1 between calls */
	const char *name;
	bool in_library;
	bool faultable;

	/* Set by the caller */
	const struct fault *faults;
	unsigned int fault_count;
	bool releases; /* so it may give up resources that earlier calls made */
	const struct kernel_object *target; /* the one kernel object that it is meant to destroy */

	bool for_caller;   /* what it allocates is the caller's to fill */
	bool any_target;   /* it may destroy whatever it likes, as a call into pyverbs does */
	bool stale_target; /* it names a dead handle on purpose, to see it refused */

	/* What happened in it */
	unsigned int points[FAULT_KIND_COUNT];
	unsigned int faults_fired;	/* a bit for each of @faults */
	const struct failure *failures; /* the latest */
	bool exhausted;			/* the system ran out of something by itself */
	bool unsupported;		/* the kernel lacked something */
	bool forbidden;			/* it wanted a privilege */
	bool fault_impossible;		/* one was aimed at a point that cannot give its errno */
	bool split_huge_page;		/* madvise() was refused part of a huge page */
	bool intent_met;		/* the last request of the intended verb succeeded */
	bool buffer_refused;		/* the last buffer ioctl that allocates failed */

	struct intent intent; /* last: its values need no clearing */
};

#define RISKY "it may make a driver warn, or worse; --risky allows that"

struct seam {
	const struct backend *backend; /* NULL while no program runs */
	const struct settings *settings;
	const char *device;	  /* the one that programs open; NULL for the first */
	uint8_t port, gid_index;  /* that connections use; port 0 forbids them */
	unsigned int hidden_gpus; /* a bit for each driver; GPU_OTHER's stands for NVIDIA's */
	bool cuda_for_heap;	  /* an NVIDIA GPU stands in for the dma-heap */
	bool cautious;		  /* others depend on this kernel, so nothing RISKY is tried */
	bool device_removed;
	bool devices_hidden; /* the libraries find no device in sysfs */
	struct seam_call call;

	/* Optional observers */
	void (*on_fault_point)(const struct fault_point *point);
	void (*on_libc_call)(const char *function); /* of one that can fail, before its point */
	void (*on_failure)(void);
	void (*on_trace)(const char *line);
};

extern struct seam seam;

void seam_begin(const struct backend *backend, const struct settings *settings);
/* From the start of a program to the place where @snapshot is taken; NULL from there on. */
void seam_record(struct snapshot *snapshot);
/*
 * Between two calls: adds the libraries, the ledgers and the backend to the snapshot that was
 * recorded. It can then be restored after any seam_begin(). False if something cannot be kept.
 */
bool seam_save(struct snapshot *snapshot);
/* Reports whatever the libraries still hold. Call it once everything has been released. */
void seam_check_leaks(void);
/* Drops everything and resets the libraries. Safe after unwinding from anywhere. */
void seam_end(void);

void seam_begin_call(int index, const char *name);
void seam_end_call(bool failed);
bool seam_call_failed(int index);

/* Brackets the library's code. @frame is the caller's own frame address. */
void seam_enter_library(const void *frame, bool faultable);
void seam_leave_library(void);

/* Records what a refusal by the backend says of the machine. Returns @error. */
int seam_note_refusal(enum fault_kind kind, int error);
void seam_note_failure(enum fault_kind kind, bool injected);

static inline uint64_t setting(enum setting_id id)
{
	return settings_get(seam.settings, id);
}

static inline void seam_note_libc_call(const char *function)
{
	if (seam.on_libc_call && seam.call.faultable)
		seam.on_libc_call(function);
}

PRINTF_LIKE(1, 2) void seam_trace(const char *format, ...);
#define TRACE(...)                               \
	do {                                     \
		if (seam.on_trace)               \
			seam_trace(__VA_ARGS__); \
	} while (0)

#endif
