#include "exec/gate.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "exec/address_space.h"
#include "mock/drm/drm.h"
#include "mock/mock.h"

/* Each process numbers its QPs from a multiple of this, so that another's are never taken for its
 * own. */
#define QP_NUMBERS_EACH BIT(16)

struct exec_board *board;
char exec_folder[PATH_MAX / 2];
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

static void report_crash(int number)
{
	char name[16];

	inside = true;
	snprintf(name, sizeof(name), "SIG%s", sigabbrev_np(number));
	record_here("crash", name);
	raise(number);
}

static void catch_crashes(void)
{
	static const int signals[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT };
	struct sigaction ours = { .sa_handler = report_crash,
				  .sa_flags = SA_RESETHAND | SA_NODEFER },
			 old;

	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		if (!sigaction(signals[i], NULL, &old) && old.sa_handler == SIG_DFL)
			sigaction(signals[i], &ours, NULL);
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

static struct exec_board *map_board(const char *folder)
{
	char path[PATH_MAX];
	void *mapped;
	int fd;

	snprintf(exec_folder, sizeof(exec_folder), "%s", folder);
	snprintf(path, sizeof(path), "%s/board", folder);
	fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd < 0)
		return NULL;
	mapped = mmap(NULL, sizeof(*board), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);
	return mapped == MAP_FAILED ? NULL : mapped;
}

/* Another library's constructor may come to the gate before ours has run. */
static void start(void)
{
	const char *folder = getenv(EXEC_FOLDER);

	inside = true;
	board = folder ? map_board(folder) : NULL;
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

__attribute__((constructor)) static void start_early(void)
{
	if (!gate_is_open())
		return;
	releases_watch();
	/* The first unwinding loads a library, which must not happen inside the gate. */
	stack_unwind(&(struct stack){});
	if (board->reports_crashes)
		catch_crashes();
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
