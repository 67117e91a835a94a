/*
 * A *grave* is the heap block of an object that the library has destroyed. It is freed only later,
 * so that until then a pointer to it can be nothing else.
 */
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "exec/client/gate.h"

#define GRAVE_BYTES (4 << 20) /* in all */

static struct grave {
	const void *_Atomic object;
	void *block;
	site_t made, released;
} graves[4096];

static atomic_flag is_busy;
static size_t bytes, oldest;

static struct grave *grave_of(const void *object)
{
	return &graves[(hash_mix(0, (uintptr_t)object) >> 32) % ARRAY_SIZE(graves)];
}

static void clear(struct grave *grave)
{
	if (!atomic_exchange(&grave->object, NULL))
		return;
	bytes -= malloc_usable_size(grave->block);
	free(grave->block);
}

void grave_dig(const struct doomed *dead)
{
	struct grave *grave = grave_of(dead->object);

	if (atomic_flag_test_and_set(&is_busy)) {
		free(dead->block);
		return;
	}
	clear(grave);
	while (bytes > GRAVE_BYTES)
		clear(&graves[oldest++ % ARRAY_SIZE(graves)]);
	bytes += malloc_usable_size(dead->block);
	grave->block = dead->block;
	grave->made = dead->made;
	grave->released = dead->released;
	grave->object = dead->object;
	atomic_flag_clear(&is_busy);
}

bool grave_is_used(const void *object, const char *noun)
{
	const struct grave *grave = grave_of(object);

	if (!object || grave->object != object || !gate_is_open())
		return false;
	link_call_with(
		CALL(FINDING, .values = { FINDING_DEAD_OBJECT, grave->made, grave->released }),
		noun, strlen(noun), NULL, 0);
	errno = EINVAL;
	return true;
}
