/* How a reproducer sees a bug with no ledger to help it. */
#ifndef FUZZ_HELPERS_STANDALONE_SYMPTOMS_H
#define FUZZ_HELPERS_STANDALONE_SYMPTOMS_H

#include <err.h>
#include <signal.h>
#include <sys/wait.h>

#include <infiniband/verbs.h>
#include <sys/socket.h>

#include "fuzz/helpers/standalone/faults.h"

/* Exits with 2 if this machine cannot get as far as the bug. */
#define NEED(condition) ((condition) ? (void)0 : errx(2, "line %d needs %s", __LINE__, #condition))

#define BUG_IF(condition, text) ((condition) ? errx(1, "BUG: %s", text) : (void)0)

static int stray_unmaps; /* of memory that is not mapped */
int munmap(void *address, size_t length)
{
	stray_unmaps += !length || msync(address, length, MS_ASYNC);
	return REAL(munmap)(address, length);
}

/* What libibverbs has protected and never given back. It goes on counting those addresses. */
static inline long bytes_kept_from_children(void)
{
	return protected_bytes;
}

static inline void report_hang(int number)
{
	(void)number;
	_exit(write(2, "BUG: a call never returns\n", 26) ? 1 : 2);
}
static inline void watch_for_hang(void)
{
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = report_hang }, NULL);
	alarm(5);
}

size_t sanitizer_bytes(void) __asm__("__sanitizer_get_current_allocated_bytes")
	__attribute__((weak));
static inline long heap_in_use(void)
{
	return sanitizer_bytes ? sanitizer_bytes() : mallinfo2().uordblks;
}

static bool unplugged;
struct dirent *readdir(DIR *folder)
{
	return unplugged ? NULL : REAL(readdir)(folder);
}
ALSO_NAMED(readdir64, readdir);
int socket(int domain, int type, int protocol)
{
	return unplugged ? -1 : REAL(socket)(domain, type, protocol);
}
/* libibverbs frees a device when neither netlink nor sysfs has it, unless a reference is left. */
static inline void forget_devices(void)
{
	unplugged = true;
	struct ibv_device **list = ibv_get_device_list(NULL);

	if (list)
		ibv_free_device_list(list);
	unplugged = false;
}

static inline long open_descriptors(void)
{
	long count = 0;

	for (int fd = 0; fd < 1024; fd++)
		count += fcntl(fd, F_GETFD) >= 0;
	return count;
}

static inline long mapped_bytes(void)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	unsigned long start, end, total = 0;
	char rights[5];

	/* Only the shared ones: the heap's own mappings come and go. */
	while (fscanf(maps, "%lx-%lx %4s%*[^\n]", &start, &end, rights) == 3)
		total += rights[3] == 's' ? end - start : 0;
	fclose(maps);
	return total;
}

/* Whether a child of fork() gets this page. It must not, exactly if the page is registered. */
static inline bool child_has(char *page)
{
	int status;

	if (!fork())
		_exit(msync(page, 1, MS_ASYNC) != 0);
	return waitpid(-1, &status, 0) > 0 && !status;
}

#endif
