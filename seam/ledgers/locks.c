/* The ledger of locks. Programs have one thread, so a lock that is taken twice is never released.
 */
#include <string.h>

#include "seam/frame.h"
#include "seam/ledgers/ledgers.h"
#include "seam/libc/libc.h"

static unsigned int position_of(const volatile void *lock)
{
	unsigned int position = 0;

	while (position < current->held_count && current->held[position].lock != lock)
		position++;
	return position;
}

void seam_lock(const volatile void *lock)
{
	unsigned int position = position_of(lock);

	if (position < current->held_count)
		finding_assert_fatal(FINDING(DEADLOCK, .made = &current->held[position].taken),
				     "a lock is taken by the thread that holds it");
	if (current->held_count == MAX_HELD_LOCKS)
		finding_assert_fatal(FINDING(LOCKS_PILE_UP, .made = &current->held[0].taken),
				     "%d locks are held at once", MAX_HELD_LOCKS);
	current->held[current->held_count].lock = lock;
	origin_capture(&current->held[current->held_count++].taken);
}

void seam_unlock(const volatile void *lock)
{
	unsigned int position = position_of(lock);

	if (position == current->held_count)
		finding_assert_fatal(FINDING(LOCK_NOT_HELD),
				     "no earlier lock call matches this one");
	if (position != --current->held_count)
		current->held[position] = current->held[current->held_count];
}

void seam_destroy_lock(const volatile void *lock)
{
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
