/*
 * The device's table of memory keys. An index is not used again for a long time, as with the
 * drivers' cyclic allocators, so a dead key stays dead. But a driver may keep *pools* of keys, and
 * then the key that was released last comes back as it was: ib_frmr_pool_pop().
 */
#include "mock/providers/driver.h"

/* How many indexes are free before any is used again. No fuzzed program has so many keys. */
#define RESTING_INDEXES 60013

struct spare_key {
	uint32_t key;
	struct spare_key *next;
};

static size_t next_index(struct key_table *keys)
{
	if (keys->count < 2 * keys->live + RESTING_INDEXES) {
		keys->holders =
			pool_grow(keys->holders, &keys->capacity, ++keys->count, sizeof(void *));
		return keys->count;
	}
	do
		keys->cursor = keys->cursor % keys->count + 1;
	while (keys->holders[keys->cursor]);
	return keys->cursor;
}

void key_assign(struct key_holder *holder, unsigned int pool)
{
	struct device *device = holder->object.device;
	uint32_t base = holder->object.type == OBJECT_MW ? device->driver->first_mw_index : 0;
	struct key_table *keys = &device->keys;
	struct spare_key *spare = keys->pools ? keys->pools[pool] : NULL;
	size_t index;

	if (spare)
		keys->pools[pool] = spare->next;
	key_release(holder);
	/* A program that uses a dead key is not to be saved by luck. */
	holder->pool = network ? 0 : pool;
	keys->live++;
	holder->revoked = false;
	if (spare) {
		holder->key = spare->key;
		keys->holders[spare->key >> 8] = holder;
		return;
	}
	index = next_index(keys);
	keys->holders[index] = holder;
	/* The byte is arbitrary. This one is near its wrap now and then. */
	holder->key = (base + index) << 8 | (uint8_t)(++keys->given * 127);
}

static struct key_holder **place_of(const struct device *device, uint32_t key)
{
	const struct key_table *keys = &device->keys;
	uint32_t index = key >> 8, windows = device->driver->first_mw_index;

	if (windows && index > windows)
		index -= windows;
	if (index > keys->count || !keys->count || !keys->holders[index] ||
	    keys->holders[index]->key >> 8 != key >> 8)
		return NULL;
	return &keys->holders[index];
}

void key_release(struct key_holder *holder)
{
	struct key_holder **place = place_of(holder->object.device, holder->key);
	struct key_table *keys = &holder->object.device->keys;
	struct spare_key *spare;

	if (!place)
		return;
	*place = NULL;
	keys->live--;
	if (!holder->pool)
		return;
	keys->pools = keys->pools ?: pool_allocate(KEY_POOLS * sizeof(void *));
	spare = POOL_NEW(struct spare_key);
	*spare = (struct spare_key){ holder->key, keys->pools[holder->pool] };
	keys->pools[holder->pool] = spare;
}

struct key_holder *key_find(const struct device *device, uint32_t key)
{
	struct key_holder **place = place_of(device, key);

	return place && !(*place)->revoked ? *place : NULL;
}
