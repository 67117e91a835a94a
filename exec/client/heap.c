/*
 * The program's heap. glibc gives pages back by system calls that nothing can stand in for, so what
 * it has done is looked at afterwards.
 */
#include <malloc.h>
#include <sanitizer/allocator_interface.h>

#include "exec/client/gate.h"

#pragma weak __sanitizer_install_malloc_and_free_hooks
#pragma weak __sanitizer_get_allocated_size
#pragma weak __sanitizer_get_ownership

/* Freeing so much makes glibc think of trimming. */
#define TRIMMING_BYTES (64 << 10)

extern char *program_break __asm__("__curbrk");

static bool hooked;

/* The latest blocks that were freed under a pin. Their pages may go at any later trim. */
static struct range idle[16];
static unsigned int idle_count;
static atomic_flag idle_is_busy;

static void check_idle(struct range freed, uint64_t count)
{
	if (atomic_flag_test_and_set(&idle_is_busy))
		return;
	if (freed.length)
		idle[idle_count++ % ARRAY_SIZE(idle)] = freed;
	for (size_t i = 0; i < ARRAY_SIZE(idle); i++) {
		if (idle[i].length && pins_first_in(idle[i]).length)
			release_check(idle[i], count);
		else
			idle[i].length = 0;
	}
	atomic_flag_clear(&idle_is_busy);
}

/* How things stood before a call into the allocator. */
struct before {
	const char *top;
	uint64_t pins;
};

static struct before look_before(void)
{
	return (struct before){ program_break, pins_count() };
}

/* @freed is what it has freed under a pin, and @size how much in all. */
static void look_after(struct before before, struct range freed, size_t size)
{
	uintptr_t top = align_up((uintptr_t)program_break, PAGE_BYTES);

	if (top < (uintptr_t)before.top)
		release_tell(
			RELEASE_DROP,
			(struct range){ top, align_up((uintptr_t)before.top, PAGE_BYTES) - top },
			before.pins);
	if (freed.length < PAGE_BYTES)
		freed.length = 0;
	if (freed.length || (idle_count && size >= TRIMMING_BYTES))
		check_idle(freed, before.pins);
}

/* Gives @block back if it was pinned, and else an empty range. */
static struct range check_block(struct range block, uint64_t count)
{
	if (!pins_any_held_by(block))
		return (struct range){};
	release_tell(RELEASE_FREE, block, count);
	return block;
}

static bool is_watched(const void *block)
{
	return block && pins_any() && !hooked && !gate_is_passed;
}

static bool holds_doomed(void *block)
{
	return doomed && block && !hooked &&
	       (uintptr_t)doomed->object - (uintptr_t)block < malloc_usable_size(block);
}

INTERPOSE(void, free, void *block)
{
	static PER_THREAD bool looking;
	static void (*next)(void *);
	struct before before;
	struct range freed;
	size_t size;

	/* dlsym() itself may free. */
	if (!next && !looking) {
		looking = true;
		next = dlsym(RTLD_NEXT, "free");
	}
	if (holds_doomed(block)) {
		doomed->block = block;
	} else if (next && !is_watched(block)) {
		next(block);
	} else if (next) {
		before = look_before();
		size = malloc_usable_size(block);
		freed = check_block((struct range){ (uintptr_t)block, size }, before.pins);
		next(block);
		look_after(before, freed, size);
	}
}

/* Whether it moves is up to the allocator, and then the old block is gone. */
INTERPOSE(void *, realloc, void *block, size_t size)
{
	struct range old = { (uintptr_t)block, is_watched(block) ? malloc_usable_size(block) : 0 };
	struct before before = look_before();
	void *moved = NEXT(realloc)(block, size);

	if (old.length && (moved || !size) && (uintptr_t)moved != old.start)
		look_after(before, check_block(old, before.pins), old.length);
	else if (moved && size + PAGE_BYTES < old.length)
		look_after(before, old, old.length);
	return moved;
}

INTERPOSE(int, malloc_trim, size_t spare)
{
	struct before before = look_before();
	int trimmed = NEXT(malloc_trim)(spare);

	if (pins_any())
		look_after(before, (struct range){}, SIZE_MAX);
	return trimmed;
}

static void on_allocation(const volatile void *block, size_t size)
{
	(void)block, (void)size;
}

static void on_release(const volatile void *block)
{
	if (pins_any() && !gate_is_passed && __sanitizer_get_ownership(block))
		check_block(
			(struct range){ (uintptr_t)block, __sanitizer_get_allocated_size(block) },
			pins_count());
}

/* A sanitizer has a free() of its own, which may come before ours. */
void heap_watch(void)
{
	hooked = __sanitizer_install_malloc_and_free_hooks &&
		 __sanitizer_install_malloc_and_free_hooks(on_allocation, on_release);
}
