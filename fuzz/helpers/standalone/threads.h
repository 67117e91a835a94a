/* A reproducer's threads. It defines the libc function at which one is to pause. */
#ifndef FUZZ_HELPERS_STANDALONE_THREADS_H
#define FUZZ_HELPERS_STANDALONE_THREADS_H

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz/helpers/standalone/calls.h"

/* The threads take turns by a relaxed flag, which hides no race from TSan. */
enum {
	RUNNING,
	PAUSED,
	ENDED
};
#define STATE(thread) __atomic_load_n(&(thread)->state, __ATOMIC_RELAXED)
#define SET_STATE(thread, to) __atomic_store_n(&(thread)->state, to, __ATOMIC_RELAXED)
struct thread {
	pthread_t id;
	void (*call)(void);
	int state;
};
static __thread struct thread *this_thread;
static inline void *thread_body(void *thread)
{
	this_thread = thread;
	this_thread->call();
	SET_STATE(this_thread, ENDED);
	return NULL;
}
/* Nothing says when a thread has blocked, so one that will is given a few milliseconds. */
#define UNTIL_IT_STOPS 4000
#define UNTIL_IT_BLOCKS 300
static inline void let_run(struct thread *thread, int milliseconds)
{
	__atomic_compare_exchange_n(&thread->state, &(int){ PAUSED }, RUNNING, 0, __ATOMIC_RELAXED,
				    __ATOMIC_RELAXED);
	while (milliseconds-- && STATE(thread) == RUNNING)
		usleep(1000);
}
static inline void start_thread(struct thread *thread, void (*call)(void), int milliseconds)
{
	*thread = (struct thread){ .call = call };
	if (pthread_create(&thread->id, NULL, thread_body, thread))
		exit(2);
	let_run(thread, milliseconds);
}
static inline void finish_thread(struct thread *thread)
{
	while (STATE(thread) != ENDED)
		let_run(thread, 1);
	pthread_join(thread->id, NULL);
}

/* The thread stops at the libraries' nth call of one libc function, until it is let run again. */
enum {
	AFTER,
	BEFORE
};
#define LONGEST_PAUSE 2500
static __thread int *pause_point, pause_side, pause_nth;
static inline void pause_at(int side, int *point, int nth)
{
	pause_point = point, pause_side = side, pause_nth = nth;
}
static inline void meet_point(int *point, int side, void *caller)
{
	int error = errno;

	if (point == pause_point && side == pause_side && is_library(caller) && !--pause_nth) {
		SET_STATE(this_thread, PAUSED);
		/* Once the race is fixed, the others may be waiting for a lock that it holds. */
		for (int left = LONGEST_PAUSE; left && STATE(this_thread) == PAUSED; left--)
			usleep(1000);
		SET_STATE(this_thread, RUNNING);
	}
	errno = error;
}
#define PAUSABLE(point, call)                                           \
	({                                                              \
		meet_point(point, BEFORE, __builtin_return_address(0)); \
		__auto_type result = (call);                            \
		meet_point(point, AFTER, __builtin_return_address(0));  \
		result;                                                 \
	})

static int ioctl_point[1];
int ioctl(int fd, unsigned long number, ...)
{
	va_list list;

	va_start(list, number);
	void *argument = va_arg(list, void *);

	va_end(list);
	return PAUSABLE(ioctl_point, REAL(ioctl)(fd, number, argument));
}

static int write_point[1];
ssize_t write(int fd, const void *data, size_t size)
{
	return PAUSABLE(write_point, REAL(write)(fd, data, size));
}

static int read_point[1];
ssize_t read(int fd, void *data, size_t size)
{
	return PAUSABLE(read_point, REAL(read)(fd, data, size));
}

static int mmap_point[1];
void *mmap(void *at, size_t size, int rights, int flags, int fd, off_t offset)
{
	return PAUSABLE(mmap_point, REAL(mmap)(at, size, rights, flags, fd, offset));
}
ALSO_NAMED(mmap64, mmap);

static int munmap_point[1];
int munmap(void *at, size_t size)
{
	return PAUSABLE(munmap_point, REAL(munmap)(at, size));
}

static int madvise_point[1];
int madvise(void *at, size_t size, int advice)
{
	return PAUSABLE(madvise_point, REAL(madvise)(at, size, advice));
}

static int open_point[1];
int open(const char *path, int flags, ...)
{
	return PAUSABLE(open_point, REAL(open)(path, flags, 0600));
}
ALSO_NAMED(open64, open);

static int close_point[1];
int close(int fd)
{
	return PAUSABLE(close_point, REAL(close)(fd));
}

static int malloc_point[1];
void *malloc(size_t size)
{
	return PAUSABLE(malloc_point, REAL(malloc)(size));
}

static int calloc_point[1];
void *calloc(size_t count, size_t size)
{
	return PAUSABLE(calloc_point, REAL(calloc)(count, size));
}

static int posix_memalign_point[1];
int posix_memalign(void **block, size_t alignment, size_t size)
{
	return PAUSABLE(posix_memalign_point, REAL(posix_memalign)(block, alignment, size));
}

static int free_point[1];
void free(void *block)
{
	(void)PAUSABLE(free_point, (REAL(free)(block), 0));
}

static int pthread_mutex_lock_point[1];
int pthread_mutex_lock(pthread_mutex_t *lock)
{
	return PAUSABLE(pthread_mutex_lock_point, REAL(pthread_mutex_lock)(lock));
}

static int pthread_mutex_unlock_point[1];
int pthread_mutex_unlock(pthread_mutex_t *lock)
{
	return PAUSABLE(pthread_mutex_unlock_point, REAL(pthread_mutex_unlock)(lock));
}

static int pthread_spin_lock_point[1];
int pthread_spin_lock(pthread_spinlock_t *lock)
{
	return PAUSABLE(pthread_spin_lock_point, REAL(pthread_spin_lock)(lock));
}

static int pthread_spin_unlock_point[1];
int pthread_spin_unlock(pthread_spinlock_t *lock)
{
	return PAUSABLE(pthread_spin_unlock_point, REAL(pthread_spin_unlock)(lock));
}

#endif
