/* Crashes, hangs and the sanitizers' reports. */
#include <limits.h>
#include <pthread.h>

#include "tests/unit/findings/scenes.h"

void library_assert(const char *, const char *, unsigned int,
		    const char *) __asm__("__wrap___assert_fail");
void library_abort(void) __asm__("__wrap_abort");
int library_wait(pthread_cond_t *, pthread_mutex_t *) __asm__("__wrap_pthread_cond_wait");

static void touch(volatile char *place)
{
	*place = 0; // NOLINT(clang-analyzer-core.NullDereference)
}

/* ASan watches a small block, and the ledgers one that is aligned to a page. */
static void write_at_end(size_t alignment)
{
	char *block = seam_allocate(100, alignment, 0);

	touch(block + 99 + wrong);
	seam_free(block, 0);
}

SCENE(overrun_block)
{
	write_at_end(0);
}

SCENE(overrun_pages)
{
	write_at_end(PAGE_BYTES);
}

static void write_around_free(size_t alignment)
{
	char *block = seam_allocate(100, alignment, 0);

	touch(block);
	seam_free(block, 0);
	if (wrong)
		touch(block);
}

SCENE(use_freed_block)
{
	write_around_free(0);
}

SCENE(use_freed_pages)
{
	write_around_free(PAGE_BYTES);
}

SCENE(use_unmapped)
{
	char *page = map_pages(1);

	touch(page);
	seam_munmap(page, PAGE_BYTES);
	if (wrong)
		touch(page);
}

SCENE(overflow)
{
	volatile int sum = INT_MAX;

	sum = sum + wrong;
}

SCENE(null_pointer)
{
	touch(wrong ? NULL : &(char){ 0 });
}

SCENE(wild_pointer)
{
	touch(wrong ? to_pointer(32 * PAGE_BYTES) : &(char){ 0 });
}

/* UBSan would report it before the processor does. */
UNCHECKED __attribute__((noinline)) static int quotient(int dividend, volatile int divisor)
{
	return dividend / divisor; // NOLINT(clang-analyzer-core.DivideZero)
}

static void divide(struct step *step)
{
	returned(step, CALL(step, quotient(EINVAL, !wrong)));
}

SCENE(assertion)
{
	if (wrong)
		library_assert("false", "file.c", 1, "function");
}

SCENE(give_up)
{
	if (wrong)
		library_abort();
}

SCENE(endless_wait)
{
	pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

	if (!wrong)
		return;
	seam_lock(&mutex);
	pthread_mutex_lock(&mutex);
	library_wait(&(pthread_cond_t){}, &mutex);
}

SCENE(spin)
{
	crashes_limit_time(wrong);
	while (*(volatile bool *)&wrong)
		;
}

const struct scene crash_scenes[] = {
	{ FINDING_ASAN_REPORT, overrun_block, "scene()", "scene", .apart = true },
	{ FINDING_OUT_OF_BOUNDS, overrun_pages, "scene()", "scene", .apart = true },
	{ FINDING_USE_AFTER_FREE, use_freed_block, "scene()", "scene", .apart = true },
	{ FINDING_USE_AFTER_FREE, use_freed_pages, "scene()", "scene", .apart = true },
	{ FINDING_USE_AFTER_UNMAP, use_unmapped, "scene()", "scene", .apart = true },
	{ FINDING_UBSAN_REPORT, overflow, "scene()", "scene", .apart = true },
	{ FINDING_NULL_DEREFERENCE, null_pointer, "scene()", "scene" },
	{ FINDING_UNMAPPED_ACCESS, wild_pointer, "scene()", "scene" },
	{ FINDING_ARITHMETIC_TRAP, divide, "scene() -> EINVAL", "scene" },
	{ FINDING_ASSERTION_FAILS, assertion, "scene()", "scene" },
	{ FINDING_ABORT, give_up, "scene()", "scene" },
	{ FINDING_ENDLESS_WAIT, endless_wait, "scene()", "scene" },
	{ FINDING_NO_RETURN, spin, "scene()", "scene" },
	{},
};
