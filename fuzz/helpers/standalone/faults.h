/* A reproducer's fault injector. It defines the libc function that is to fail. */
#ifndef FUZZ_HELPERS_STANDALONE_FAULTS_H
#define FUZZ_HELPERS_STANDALONE_FAULTS_H

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "fuzz/helpers/standalone/calls.h"

/* A fault makes the libraries' nth call of one libc function fail. */
#define ONCE 0
#define FROM_THEN_ON 1
struct fault {
	int *calls, nth, how, error;
};
static struct fault faults[8];
static int fault_count;
static inline void inject(int *calls, int nth, int how, int error)
{
	*calls = 0;
	faults[fault_count++] = (struct fault){ calls, nth, how, error };
}
static inline void stop_injecting(void)
{
	fault_count = 0;
}
static inline bool fails(int *calls, void *caller)
{
	if (!fault_count || !is_library(caller))
		return false;
	++*calls;
	for (struct fault *fault = faults; fault < faults + fault_count; fault++)
		if (fault->calls == calls &&
		    (fault->how ? *calls >= fault->nth : *calls == fault->nth))
			return (errno = fault->error);
	return false;
}
#define FAILS(calls) fails(calls, __builtin_return_address(0))

static int malloc_fault[1];
void *malloc(size_t size)
{
	return FAILS(malloc_fault) ? NULL : REAL(malloc)(size);
}

static int calloc_fault[1];
void *calloc(size_t count, size_t size)
{
	return FAILS(calloc_fault) ? NULL : REAL(calloc)(count, size);
}

static int realloc_fault[1];
void *realloc(void *block, size_t size)
{
	return FAILS(realloc_fault) ? NULL : REAL(realloc)(block, size);
}

static int posix_memalign_fault[1];
int posix_memalign(void **block, size_t alignment, size_t size)
{
	return FAILS(posix_memalign_fault) ? errno : REAL(posix_memalign)(block, alignment, size);
}

static int memalign_fault[1];
void *memalign(size_t alignment, size_t size)
{
	return FAILS(memalign_fault) ? NULL : REAL(memalign)(alignment, size);
}

static int strdup_fault[1];
char *strdup(const char *text)
{
	return FAILS(strdup_fault) ? NULL : REAL(strdup)(text);
}

static int strndup_fault[1];
char *strndup(const char *text, size_t limit)
{
	return FAILS(strndup_fault) ? NULL : REAL(strndup)(text, limit);
}

static int vasprintf_fault[1];
int vasprintf(char **text, const char *format, va_list list)
{
	return FAILS(vasprintf_fault) ? -1 : REAL(vasprintf)(text, format, list);
}

static int asprintf_fault[1];
int asprintf(char **text, const char *format, ...)
{
	va_list list;

	va_start(list, format);
	int length = FAILS(asprintf_fault) ? -1 : REAL(vasprintf)(text, format, list);

	va_end(list);
	return length;
}

static int getdelim_fault[1];
ssize_t getdelim(char **line, size_t *size, int end, FILE *file)
{
	return FAILS(getdelim_fault) ? -1 : REAL(getdelim)(line, size, end, file);
}
ALSO_NAMED(__getdelim, getdelim);
ssize_t line_or_fault(char **line, size_t *size, FILE *file) __asm__("getline");
ssize_t line_or_fault(char **line, size_t *size, FILE *file)
{
	return FAILS(getdelim_fault) ? -1 : REAL(getdelim)(line, size, '\n', file);
}

static int realpath_fault[1];
char *realpath(const char *path, char *target)
{
	return FAILS(realpath_fault) ? NULL : REAL(realpath)(path, target);
}

static int open_fault[1];
int open(const char *path, int flags, ...)
{
	return FAILS(open_fault) ? -1 : REAL(open)(path, flags, 0600);
}
ALSO_NAMED(open64, open);

static int openat_fault[1];
int openat(int folder, const char *path, int flags, ...)
{
	return FAILS(openat_fault) ? -1 : REAL(openat)(folder, path, flags, 0600);
}
ALSO_NAMED(openat64, openat);

static int fopen_fault[1];
FILE *fopen(const char *path, const char *mode)
{
	return FAILS(fopen_fault) ? NULL : REAL(fopen)(path, mode);
}
ALSO_NAMED(fopen64, fopen);

static int opendir_fault[1];
DIR *opendir(const char *path)
{
	return FAILS(opendir_fault) ? NULL : REAL(opendir)(path);
}

static int inotify_init1_fault[1];
int inotify_init1(int flags)
{
	return FAILS(inotify_init1_fault) ? -1 : REAL(inotify_init1)(flags);
}

static int timerfd_create_fault[1];
int timerfd_create(int clock, int flags)
{
	return FAILS(timerfd_create_fault) ? -1 : REAL(timerfd_create)(clock, flags);
}

static int dup_fault[1];
int dup(int fd)
{
	return FAILS(dup_fault) ? -1 : REAL(dup)(fd);
}

static int fcntl_fault[1];
int fcntl(int fd, int command, ...)
{
	va_list list;

	va_start(list, command);
	long argument = va_arg(list, long);

	va_end(list);
	return FAILS(fcntl_fault) ? -1 : REAL(fcntl)(fd, command, argument);
}
ALSO_NAMED(fcntl64, fcntl);

static int ioctl_fault[1];
int ioctl(int fd, unsigned long number, ...)
{
	va_list list;

	va_start(list, number);
	void *argument = va_arg(list, void *);

	va_end(list);
	return FAILS(ioctl_fault) ? -1 : REAL(ioctl)(fd, number, argument);
}

static int write_fault[1];
ssize_t write(int fd, const void *data, size_t size)
{
	return FAILS(write_fault) ? -1 : REAL(write)(fd, data, size);
}

static int mmap_fault[1];
void *mmap(void *at, size_t size, int rights, int flags, int fd, off_t offset)
{
	return FAILS(mmap_fault) ? MAP_FAILED : REAL(mmap)(at, size, rights, flags, fd, offset);
}
ALSO_NAMED(mmap64, mmap);

static int shmget_fault[1];
int shmget(key_t key, size_t size, int flags)
{
	return FAILS(shmget_fault) ? -1 : REAL(shmget)(key, size, flags);
}

static int shmat_fault[1];
void *shmat(int id, const void *at, int flags)
{
	return FAILS(shmat_fault) ? (void *)-1 : REAL(shmat)(id, at, flags);
}

static int madvise_fault[1];
static long protected_bytes;
int madvise(void *at, size_t size, int advice)
{
	if (FAILS(madvise_fault) || REAL(madvise)(at, size, advice))
		return -1;
	protected_bytes += advice == MADV_DONTFORK ? (long)size :
			   advice == MADV_DOFORK   ? -(long)size :
						     0;
	return 0;
}

#endif
