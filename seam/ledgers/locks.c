/* The ledger of locks. Programs have one thread, so a lock that is taken twice is never released.
 */
#include <string.h>

#include "seam/ledgers/ledgers.h"
#include "seam/libc/libc.h"
#include "seam/seam.h"
#include "seam/state/state.h"

#define MAX_HELD 16

static struct {
	const volatile void *lock;
	struct origin taken;
} held[MAX_HELD];
static PROGRAM_STATE unsigned int held_count;

static unsigned int position_of(const volatile void *lock)
{
	unsigned int position = 0;

	while (position < held_count && held[position].lock != lock)
		position++;
	return position;
}

void seam_lock(const volatile void *lock)
{
	unsigned int position = position_of(lock);

	if (position < held_count)
		finding_assert_fatal(
			FINDING(LOCKS, HIGH, "deadlock", .made = &held[position].taken),
			"a lock is taken by the thread that holds it");
	if (held_count == MAX_HELD)
		finding_assert_fatal(FINDING(LOCKS, HIGH, "locks pile up", .made = &held[0].taken),
				     "%d locks are held at once", MAX_HELD);
	held[held_count].lock = lock;
	origin_capture(&held[held_count++].taken);
}

void seam_unlock(const volatile void *lock)
{
	unsigned int position = position_of(lock);

	if (position == held_count)
		finding_assert_fatal(FINDING(LOCKS, HIGH, "release of a lock that is not held"),
				     "no earlier lock call matches this one");
	if (position != --held_count)
		held[position] = held[held_count];
}

void seam_destroy_lock(const volatile void *lock)
{
	if (position_of(lock) == held_count)
		return;
	finding_assert(FINDING(LOCKS, NOTE, "lock destroyed while it is held"),
		       "POSIX leaves that undefined, but nobody can wait for it any more");
	seam_unlock(lock);
}

void locks_check_none_held(void)
{
	if (held_count)
		finding_assert_fatal(FINDING(LOCKS, HIGH, "lock still held after the call",
					     .made = &held[0].taken),
				     "%s returns with %u held", seam.call.name, held_count);
}
