#include "exec/gate.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "exec/address_space.h"
#include "mock/drm/drm.h"
#include "mock/mock.h"

/* Each process numbers its QPs from a multiple of this, so that another's are never taken for its
 * own. */
#define QP_NUMBERS_EACH BIT(16)

sigjmp_buf gate_escape;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static __thread bool inside __attribute__((tls_model("initial-exec")));
static __thread int cancel_state __attribute__((tls_model("initial-exec")));
static unsigned int points_before[FAULT_KIND_COUNT];
static struct settings settings;
static bool numbered, awaits_check;
static pid_t owner;

static void begin(const struct settings *chosen)
{
	mock_begin(chosen, &real_address_space);
}

static const struct backend hosted_backend = { MOCK_KERNEL, .begin = begin };

static void take_finding(const struct finding *finding)
{
	/* Any twin of a context may release what another has made. */
	if (finding->kind != FINDING_OUTLIVES_CONTEXT)
		record_finding(finding);
	/* The kernel refuses a bad handle by itself, with an errno of its own. */
	if (finding->fatal && finding->check != CHECK_KERNEL_OBJECTS)
		siglongjmp(gate_escape, 1);
}

static void check_exit(int status, void *unused)
{
	(void)status, (void)unused;
	/* A signal handler may exit while its thread is inside. */
	if (!gate_is_open())
		return;
	(void)GATED(descriptors_check_exit());
	board->unchecked -= awaits_check;
}

static void before_fork(void)
{
	pthread_mutex_lock(&lock);
}

static void after_fork(void)
{
	pthread_mutex_unlock(&lock);
}

static void start_child(void)
{
	owner = getpid();
	current->process->id++;
	numbered = awaits_check = false;
	descriptors_after_fork();
	device_after_fork();
	after_fork();
}

/* Another library's constructor may come to the gate before ours has run. */
static void start(void)
{
	inside = true;
	board_map();
	if (board) {
		owner = getpid();
		settings = board->settings;
		if (board->one_gpu)
			gpus_choose(board->gpu);
		seam_begin(&hosted_backend, &settings);
		seam_begin_call(0, "the program");
		current->releases = true;
		current->faultable = true;
		current->faults = board->faults;
		current->fault_count = board->fault_count;
		seam.on_fault_point = record_point;
		seam.on_trace = board->traces ? record_trace : NULL;
		finding_handler = take_finding;
		descriptors_begin();
		pthread_atfork(before_fork, after_fork, start_child);
		/* Being the first to be registered, it runs after every destructor. */
		on_exit(check_exit, NULL);
	}
	inside = false;
}

bool gate_is_open(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	/* A sanitizer starts before libc has the environment. */
	if (inside || !environ)
		return false;
	pthread_once(&once, start);
	/* A child of vfork() has our memory, but descriptors of its own. */
	return board && getpid() == owner;
}

void gate_shut(void)
{
	inside = true;
}

void gate_enter(const void *frame)
{
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	inside = true;
	pthread_mutex_lock(&lock);
	current->stack_base = (uintptr_t)frame;
	for (enum fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++)
		current->points[kind] = points_before[kind] = board->points[kind];
	if (!numbered)
		settings_set(&settings, SETTING_FIRST_QP,
			     settings_get(&board->settings, SETTING_FIRST_QP) +
				     board->processes++ % 127 * QP_NUMBERS_EACH);
	numbered = true;
}

void gate_leave(void)
{
	for (enum fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++) {
		unsigned int met = current->points[kind] - points_before[kind];

		board->points[kind] += met;
		/* Whatever can leak is made at a fault point. */
		board->unchecked += met && !awaits_check;
		awaits_check |= met > 0;
	}
	if (kernel.unmodelled)
		record_here("unmodelled", kernel.first_unmodelled);
	kernel.unmodelled = 0;
	device_tend();
	pthread_mutex_unlock(&lock);
	inside = false;
	pthread_setcancelstate(cancel_state, NULL);
}
