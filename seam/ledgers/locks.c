/* The ledger of locks. A call that holds one has it in its frame. */
#include <string.h>

#include "base/sanitizer.h"
#include "seam/ledgers/ledgers.h"
#include "seam/libc/libc.h"
#include "seam/threads/threads.h"

static unsigned int position_of(const volatile void *lock)
{
	unsigned int position = 0;

	while (position < current->held_count && current->held[position].lock != lock)
		position++;
	return position;
}

/* NULL if no call in flight holds it. */
static const struct origin *taking_of(const volatile void *lock)
{
	for (unsigned int thread = 0; threads_in_flight >> thread; thread++) {
		const struct call_frame *frame = thread_frame(thread);

		for (unsigned int i = 0; frame && i < frame->held_count; i++)
			if (frame->held[i].lock == lock)
				return &frame->held[i].taken;
	}
	return NULL;
}

static bool is_free(const volatile void *lock)
{
	return !taking_of(lock);
}

void seam_lock(const volatile void *lock)
{
	unsigned int position = position_of(lock);

	if (position < current->held_count)
		finding_assert_fatal(FINDING(DEADLOCK, .made = &current->held[position].taken),
				     "a lock is taken by the thread that holds it");
	if (threads_in_flight && !thread_wait(is_free, lock))
		finding_assert_fatal(FINDING(THREADS_DEADLOCK, .made = taking_of(lock)),
				     "the thread that holds this lock is waiting too");
	if (current->held_count == MAX_HELD_LOCKS)
		finding_assert_fatal(FINDING(LOCKS_PILE_UP, .made = &current->held[0].taken),
				     "%d locks are held at once", MAX_HELD_LOCKS);
	current->held[current->held_count].lock = lock;
	origin_capture(&current->held[current->held_count++].taken);
	/* TSan takes a lock that an earlier program left held for a recursive one, which orders
	 * nothing. */
	order_acquire((const void *)lock);
}

void seam_unlock(const volatile void *lock)
{
	unsigned int position = position_of(lock);

	if (position == current->held_count)
		finding_assert_fatal(FINDING(LOCK_NOT_HELD),
				     "no earlier lock call matches this one");
	order_release((const void *)lock);
	if (position != --current->held_count)
		current->held[position] = current->held[current->held_count];
}

void seam_destroy_lock(const volatile void *lock)
{
	if (position_of(lock) == current->held_count && taking_of(lock))
		finding_assert(
			FINDING(HELD_LOCK_DESTROYED),
			"POSIX leaves that undefined, but glibc's stays as it is for the thread that holds it");
	if (position_of(lock) == current->held_count)
		return;
	finding_assert(FINDING(HELD_LOCK_DESTROYED),
		       "POSIX leaves that undefined, but nobody can wait for it any more");
	seam_unlock(lock);
}

void locks_check_none_held(void)
{
	if (current->held_count)
		finding_assert_fatal(FINDING(LOCK_KEPT, .made = &current->held[0].taken),
				     "%s returns with %u held", current->name, current->held_count);
}
