/*
 * The executor: runs one program on a backend, releases what the program left, and collects the
 * findings. Nothing of one run reaches the next.
 */
#ifndef FUZZ_EXECUTOR_EXECUTOR_H
#define FUZZ_EXECUTOR_EXECUTOR_H

#include "fuzz/executor/step.h"

#define MAX_FINDINGS 16

struct known;

/* A finding, with all that it points to copied. */
struct verdict {
	struct finding finding;
	struct origin made, released;
	unsigned int failures; /* places at which a fault fired in the call */
	struct origin first_failure, last_failure;
	/* A known finding's own. Otherwise its reach is only a guess from the faults: see rate().
	 */
	struct rating rating;
	const struct known *known; /* the known finding that explains it, or NULL */
};

/* An interpreter that the ops call through. It has objects of its own, and releases them later. */
struct embedding {
	const char *collector; /* the op that makes it do so */
	bool (*has_garbage)(void);
	/* Whether a fault, a twin or a missing unimport has left what no destructor could release.
	 */
	bool (*has_excuse)(void);
	/* After each program. False if it cannot be used again. */
	bool (*reset)(bool cut_short);
};

struct execution {
	const struct embedding *embedding; /* NULL if this build has none */

	/* Set by the caller */
	unsigned int hidden_gpus; /* a bit for each driver; GPU_OTHER's stands for NVIDIA's */
	const struct backend *backend;
	struct program *program; /* teardown appends its calls */
	bool steer;		 /* past the known findings that are active */
	bool warm;		 /* it may start from a snapshot: see warm.h */
	/* Optional. on_finding() is called with the library's frames still on the stack. */
	void (*on_finding)(const struct verdict *verdict);
	void (*before_step)(size_t index);
	void (*on_step)(size_t index);
	void (*on_failure)(const struct failure *failure);
	/* Adds what the caller needs to have restored too. */
	void (*on_snapshot)(struct snapshot *snapshot);
	/* A sanitizer is about to end the process, and has added its finding. */
	void (*on_death)(void);

	const void *frame; /* of execute(), to which a finding unwinds */

	/* The outcome */
	size_t own_calls;      /* before teardown's */
	size_t restored_calls; /* the first ones, which a snapshot stood for */
	size_t step_count;
	struct step steps[MAX_STEPS];
	size_t verdict_count;
	struct verdict verdicts[MAX_FINDINGS];
	const struct known *steered;	/* the latest known finding that was steered past */
	const struct known *stopped_by; /* the one that ended the run early */
	bool spoilt;		/* one of them may have left the counts of fork tracking wrong */
	bool checked_for_leaks; /* not if it ended early, or something could not be released */
	bool cut_short;		/* inside a library's function */
	bool needs_restart;	/* the process would not give the same verdicts again */
	bool broken;		/* it cannot run another program at all */
	bool dying;		/* a sanitizer is about to end it */
	bool in_sanitizer;	/* which holds its lock, and will go on to report */
	bool machine_differs;	/* a real machine is not, or no longer, as the program assumes */
	const char *shortfalls[SHORT_OF_LIBRARY + 1]; /* the first reason of each kind, or NULL */
	unsigned int unmodelled;
	char first_unmodelled[160];
};

/* There is one, because the libraries' state is global. */
extern struct execution execution;

void execute(void);
/* Records a finding without unwinding. False if it is steered past. */
bool executor_record(const struct finding *finding);

enum apart_result {
	APART_FOUND,
	APART_MISSED,
	APART_SHORT, /* missed, but this build could not make every call */
	APART_BROKEN,
};

/* isolate.c: whether the program, run in a child process, gives a finding that passes @test. */
typedef bool verdict_test(const struct verdict *verdict);
enum apart_result execute_apart(verdict_test *test);
/*
 * Whether @program so gives a finding of @title, or of any if that is NULL, that the known finding
 * named @known explains, or none does if that is NULL.
 */
bool program_gives(struct program *program, const char *title, const char *known);

/*
 * minimize.c: shrinks the program in place, for as long as program_gives() that finding. False if
 * it never did.
 */
bool minimize(const char *title, const char *known);

/*
 * rate.c: the reach of such a finding, by replaying the program with each need taken away. Tells
 * @take_need of each that it cannot do without. REACH_COUNT if the program does not give it.
 */
enum reach rate(const char *title, const char *known, void (*take_need)(const char *need));

/* The ledgers find leaks, and say more about them. A small quarantine keeps memory flat. */
#define USUAL_ASAN_OPTIONS                                                           \
	"detect_leaks=0:quarantine_size_mb=16:clear_shadow_mmap_threshold=16777216:" \
	"malloc_context_size=8:allocator_may_return_null=1:allocator_release_to_os_interval_ms=-1"
/* An executable may define this, to have others. */
const char *own_asan_options(void);

/* crash.c: turns signals and the sanitizers' reports into findings. */
void crashes_catch(void);
/* A call that takes more processor time than this is a hang. 0 lifts the limit. */
void crashes_limit_time(unsigned int seconds);

#endif
