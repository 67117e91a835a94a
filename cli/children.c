#include "cli/children.h"

#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cli.h"

/* ASan's shadow and allocator, which are reserved and hardly touched. MSan reserves more. */
#define SANITIZER_ADDRESS_BYTES (20ULL << 40)

volatile sig_atomic_t interrupted;

/* Only the soft limits can be changed, and only up to the hard ones. */
static void set_usual_limits(void)
{
	static const struct {
		int resource;
		rlim_t wanted;
	} limits[] = {
		{ RLIMIT_STACK, 8 << 20 },	 { RLIMIT_NOFILE, 4096 },
		{ RLIMIT_AS, RLIM_INFINITY },	 { RLIMIT_DATA, RLIM_INFINITY },
		{ RLIMIT_CPU, RLIM_INFINITY },	 { RLIMIT_FSIZE, RLIM_INFINITY },
		{ RLIMIT_NPROC, RLIM_INFINITY }, { RLIMIT_CORE, 0 },
	};
	struct rlimit limit;

	for (size_t i = 0; i < ARRAY_SIZE(limits); i++) {
		getrlimit(limits[i].resource, &limit);
		limit.rlim_cur = MIN(limits[i].wanted, limit.rlim_max);
		setrlimit(limits[i].resource, &limit);
	}
}

void need_address_space(void)
{
	struct rlimit all, data;

	getrlimit(RLIMIT_AS, &all);
	getrlimit(RLIMIT_DATA, &data);
	if (MIN(all.rlim_max, data.rlim_max) < SANITIZER_ADDRESS_BYTES)
		die(EXIT_UNAVAILABLE,
		    "the sanitizers reserve 20 TiB of address space, which the hard limit of 'ulimit -%c' forbids",
		    all.rlim_max < data.rlim_max ? 'v' : 'd');
}

void forget_user_setup(void)
{
	static const char *const options[] = { "ASAN_OPTIONS", "UBSAN_OPTIONS", "MSAN_OPTIONS",
					       "LSAN_OPTIONS", "TSAN_OPTIONS" };

	set_usual_limits();
	for (size_t i = 0; i < ARRAY_SIZE(options); i++)
		unsetenv(options[i]);
}

pid_t start_child(char *const *arguments, int input, int output, int errors)
{
	const int streams[] = { input, output, errors };
	pid_t parent = getpid(), child;

	if (strchr(arguments[0], '/') && access(arguments[0], X_OK))
		die(EXIT_UNAVAILABLE, "%s: %m; run scripts/build", arguments[0]);
	child = fork();
	if (child < 0)
		die(EXIT_UNAVAILABLE, "cannot start %s: %m", arguments[0]);
	if (child)
		return child;
	/* Its own group, so that Ctrl-C reaches only the command, which then stops it in order. */
	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	forget_user_setup();
	for (int fd = 0; fd < 3; fd++)
		dup2(streams[fd] < 0 ? open("/dev/null", O_RDWR | O_CLOEXEC) : streams[fd], fd);
	if (getppid() == parent)
		execvp(arguments[0], arguments);
	_exit(EXIT_UNAVAILABLE);
}

void adopt_orphans(void)
{
	prctl(PR_SET_CHILD_SUBREAPER, 1);
}

/* Returns whether there was one. */
static bool kill_own_children(void)
{
	FILE *list = fopen("/proc/thread-self/children", "re");
	bool any = false;
	int child;

	while (list && fscanf(list, "%d", &child) == 1) // NOLINT(cert-err34-c)
		any |= !kill(child, SIGKILL);
	if (list)
		fclose(list);
	return any;
}

void kill_children(void)
{
	while (kill_own_children())
		wait(NULL);
}

static void interrupt(int number)
{
	interrupted = number;
}

void catch_interrupts(void)
{
	signal(SIGINT, interrupt);
	signal(SIGTERM, interrupt);
	/* Unless nohup says that it is to be ignored. */
	if (signal(SIGHUP, interrupt) == SIG_IGN)
		signal(SIGHUP, SIG_IGN);
}
