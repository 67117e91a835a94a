#include "exec/client/gate.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct exec_board *board;
char exec_folder[PATH_MAX / 2];
PER_THREAD bool gate_is_passed;

static atomic_bool has_started;
static pid_t owner;

/* A library that was opened with RTLD_LOCAL is not among the next. */
void *gate_next(const char *name)
{
	void *function = dlsym(RTLD_NEXT, name);
	int error = errno;

	if (function)
		return function;
	function = dlopen(*name == 'i' ? "libibverbs.so.1" : "librdmacm.so.1", RTLD_LAZY);
	function = function ? dlsym(function, name) : NULL;
	if (!function)
		abort();
	errno = error;
	return function;
}

/* It may run while a sanitizer starts, and so calls nothing that one would intercept. */
static void map_board(void)
{
	const char *folder = getenv(EXEC_FOLDER);
	long directory, fd, mapped;

	if (!folder)
		return;
	for (size_t i = 0; folder[i] && i < sizeof(exec_folder) - 1; i++)
		((volatile char *)exec_folder)[i] = folder[i];
	directory = RAW(open, folder, O_PATH | O_CLOEXEC);
	fd = RAW(openat, directory, "board", O_RDWR | O_CLOEXEC);
	mapped = RAW(mmap, NULL, sizeof(*board), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	RAW(close, fd);
	RAW(close, directory);
	board = mapped < 0 ? NULL : to_pointer(mapped);
	owner = getpid();
}

/* Another library's constructor may come to the gate before ours has run. */
bool gate_is_open(void)
{
	/* A sanitizer starts before libc has the environment. */
	if (!has_started && environ && !atomic_exchange(&has_started, true))
		map_board();
	/* A child of vfork() has our memory, but descriptors of its own. */
	return !gate_is_passed && board && getpid() == owner;
}

void gate_after_fork(void)
{
	owner = getpid();
}

struct passage gate_enter(void)
{
	struct passage passage = { .error = errno };

	RAW(rt_sigprocmask, SIG_SETMASK, &(uint64_t){ UINT64_MAX }, &passage.signals,
	    sizeof(uint64_t));
	gate_is_passed = true;
	return passage;
}

void gate_leave(struct passage passage)
{
	gate_is_passed = false;
	RAW(rt_sigprocmask, SIG_SETMASK, &passage.signals, NULL, sizeof(uint64_t));
	errno = passage.error;
}
