#include "fuzz/executor/order.h"

#include <sanitizer/tsan_interface_atomic.h>
#include <string.h>

#include "base/sanitizer.h"
#include "seam/ledgers/ledgers.h"
#include "seam/libc/wrap.h"
#include "seam/state/state.h"

static void *home, *fibers[MAX_THREADS];
static unsigned int started; /* a bit for each thread */

/* Tokens. Each resource has two more. */
static uint64_t program_start, any_call, lone_call, device_work, resizing;

static bool reads_from_device(enum sharing sharing)
{
	return sharing == SHARING_POLLS || sharing == SHARING_HEARS;
}

void order_enter(const struct call *call)
{
	void **fiber;

	if (!WITH_TSAN)
		return;
	fiber = &fibers[call->thread];
	if (!started) {
		home = __tsan_get_current_fiber();
		order_release(&program_start);
	}
	/* A new one starts from where its maker is. */
	if (!*fiber) {
		__tsan_switch_to_fiber(home, __tsan_switch_to_fiber_no_sync);
		*fiber = __tsan_create_fiber(0);
	}
	__tsan_switch_to_fiber(*fiber, __tsan_switch_to_fiber_no_sync);
	started |= BIT(call->thread);
	order_acquire(&program_start);
	if (reads_from_device(op_sharing(call->op)))
		order_acquire(&device_work);
}

/* The executor keeps posts, polls and a resize apart for its own sake, so that orders nothing. */
static bool changes(const struct borrows *borrows, const struct borrow *borrow)
{
	if (borrows->sharing == SHARING_RESIZES && borrow == borrows->all)
		return borrows->is_serialised;
	return borrow->mode == BORROW_EXCLUSIVE ||
	       (borrow->mode == BORROW_WORKING && borrows->sharing != SHARING_POSTS &&
		!reads_from_device(borrows->sharing));
}

void order_begin_call(const struct borrows *borrows)
{
	if (!WITH_TSAN)
		return;
	order_acquire(borrows->sharing ? &lone_call : &any_call);
	if (borrows->sharing == SHARING_RESIZES)
		order_acquire(&resizing);
	for (const struct borrow *each = borrows->all; each < borrows->all + borrows->count; each++)
		order_acquire(changes(borrows, each) ? &each->resource->any_use :
						       &each->resource->last_change);
}

void order_end_call(const struct borrows *borrows, const struct object *result)
{
	if (!WITH_TSAN)
		return;
	order_release(&any_call);
	if (!borrows->sharing)
		order_release(&lone_call);
	if (borrows->sharing == SHARING_RESIZES)
		order_release(&resizing);
	/* A completion or an event comes only after the post, and the making of what it names. */
	if (result || borrows->sharing == SHARING_POSTS || borrows->sharing == SHARING_MOVES)
		order_release(&device_work);
	for (const struct borrow *each = borrows->all; each < borrows->all + borrows->count;
	     each++) {
		order_release(&each->resource->any_use);
		if (changes(borrows, each))
			order_release(&each->resource->last_change);
	}
	if (result && result->resource) {
		order_release(&result->resource->any_use);
		order_release(&result->resource->last_change);
	}
}

/* A fiber that is left inside a call would keep that on its stack. */
void order_join(bool abandoned)
{
	if (!WITH_TSAN || !home)
		return;
	for (unsigned int thread = 0; thread < MAX_THREADS; thread++) {
		if (started & BIT(thread)) {
			__tsan_switch_to_fiber(fibers[thread], __tsan_switch_to_fiber_no_sync);
			__tsan_switch_to_fiber(home, 0);
		}
	}
	for (unsigned int thread = 0; abandoned && thread < MAX_THREADS; thread++) {
		if (fibers[thread])
			__tsan_destroy_fiber(fibers[thread]);
		fibers[thread] = NULL;
	}
	started = 0;
}

#if WITH_TSAN
/* TSan passes over its own interceptors, which the harness uses too. The libraries get these. */
void tsan_read(const void *start, size_t size, void *pc) __asm__("__tsan_read_range_pc");
void tsan_write(const void *start, size_t size, void *pc) __asm__("__tsan_write_range_pc");

/* A program may aim two requests at the same bytes, which the library copies if they are inline. */
static bool is_payload(const void *bytes)
{
	const struct region *region = region_at((uintptr_t)bytes);

	return region && region->of_caller;
}

WRAP(void *, memset, void *to, int byte, size_t size)
{
	tsan_write(to, size, __builtin_return_address(0));
	return memset(to, byte, size);
}

WRAP(void *, memmove, void *to, const void *from, size_t size)
{
	if (!is_payload(from))
		tsan_read(from, size, __builtin_return_address(0));
	if (!is_payload(to))
		tsan_write(to, size, __builtin_return_address(0));
	return memmove(to, from, size);
}
ALIAS(memcpy, memmove);

/*
 * A ring's index may be atomic for the sake of its reader, and still need a lock among its writers.
 * So each atomic word of a mapping has a plain stand-in, which only stores touch.
 */
WRAP(void, __tsan_atomic32_store, volatile __tsan_atomic32 *word, __tsan_atomic32 value,
     __tsan_memory_order order)
{
	static PROGRAM_STATE struct {
		const volatile void *address;
		const struct region *ring;
	} words[64];
	static uint64_t stand_ins[ARRAY_SIZE(words)];
	const struct region *ring = region_at((uintptr_t)word);
	size_t i = 0;

	while (i < ARRAY_SIZE(words) && words[i].ring &&
	       (words[i].ring != ring || words[i].address != word))
		i++;
	if (ring && i < ARRAY_SIZE(words) && !is_device_address((const void *)word)) {
		words[i] = (typeof(*words)){ word, ring };
		tsan_write(&stand_ins[i], sizeof(*word), __builtin_return_address(0));
	}
	__tsan_atomic32_store(word, value, order);
}
#endif
