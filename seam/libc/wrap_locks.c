/* Locks, conditions and semaphores, as the libraries get them. See wrap.c. None ever blocks. */
#include <pthread.h>
#include <semaphore.h>

#include "seam/libc/libc.h"
#include "seam/libc/wrap.h"
#include "seam/threads/threads.h"

static int lock_mutex(pthread_mutex_t *mutex)
{
	seam_lock(mutex);
	return pthread_mutex_lock(mutex);
}

static int unlock_mutex(pthread_mutex_t *mutex)
{
	seam_unlock(mutex);
	return pthread_mutex_unlock(mutex);
}

WRAP(int, pthread_mutex_lock, pthread_mutex_t *mutex)
{
	return PAUSABLE(pthread_mutex_lock, lock_mutex(mutex));
}

WRAP(int, pthread_mutex_unlock, pthread_mutex_t *mutex)
{
	return PAUSABLE(pthread_mutex_unlock, unlock_mutex(mutex));
}

static int lock_spin(pthread_spinlock_t *lock)
{
	seam_lock(lock);
	/* On x86 a zeroed spin lock reads as held, so this also catches one that was never
	 * initialised. */
	if (pthread_spin_trylock(lock))
		finding_assert_fatal(FINDING(DEADLOCK),
				     "a spin lock is held, or was never initialised");
	return 0;
}

WRAP(int, pthread_spin_lock, pthread_spinlock_t *lock)
{
	return PAUSABLE(pthread_spin_lock, lock_spin(lock));
}

WRAP(int, pthread_spin_unlock, pthread_spinlock_t *lock)
{
	return PAUSABLE(pthread_spin_unlock, (seam_unlock(lock), pthread_spin_unlock(lock)));
}

WRAP(int, pthread_spin_trylock, pthread_spinlock_t *lock)
{
	int error = pthread_spin_trylock(lock);

	if (!error)
		seam_lock(lock);
	return error;
}

WRAP(int, pthread_spin_destroy, pthread_spinlock_t *lock)
{
	seam_destroy_lock(lock);
	return pthread_spin_destroy(lock);
}

WRAP(int, pthread_cond_wait, pthread_cond_t *condition, pthread_mutex_t *mutex)
{
	unlock_mutex(mutex);
	if (!thread_wait(thread_is_woken, condition))
		finding_assert_fatal(FINDING(ENDLESS_WAIT),
				     "no thread is left to signal the condition");
	return lock_mutex(mutex);
}

/* Any waiter may wake at any time, so all do. */
WRAP(int, pthread_cond_signal, pthread_cond_t *condition)
{
	threads_wake(condition);
	return 0;
}
ALIAS(pthread_cond_broadcast, pthread_cond_signal);

static bool is_posted(const volatile void *semaphore)
{
	int value;

	return !sem_getvalue((sem_t *)semaphore, &value) && value > 0;
}

WRAP(int, sem_wait, sem_t *semaphore)
{
	if (!thread_wait(is_posted, semaphore))
		finding_assert_fatal(FINDING(ENDLESS_WAIT),
				     "no thread is left to post the semaphore");
	return sem_trywait(semaphore);
}
