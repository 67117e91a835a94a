/*
 * The device's table of memory keys. An index is not used again within a program, as with the
 * drivers' cyclic allocators, so a dead key stays dead. But a driver may keep *pools* of keys, and
 * then the key that was released last comes back as it was: ib_frmr_pool_pop().
 */
#include "mock/providers/provider.h"

struct spare_key {
	uint32_t key;
	struct spare_key *next;
};

static PROGRAM_STATE struct key_holder **table;
static PROGRAM_STATE size_t count, capacity;
static PROGRAM_STATE struct spare_key **pools;

static uint32_t index_base(enum object_type type)
{
	return type == OBJECT_MW ? machine.provider->first_mw_index : 0;
}

void key_assign(struct key_holder *holder, unsigned int pool)
{
	struct spare_key *spare = pools ? pools[pool] : NULL;

	if (spare)
		pools[pool] = spare->next;
	key_release(holder);
	holder->pool = pool;
	holder->revoked = false;
	if (spare) {
		holder->key = spare->key;
		table[spare->key >> 8] = holder;
		return;
	}
	table = pool_grow(table, &capacity, ++count, sizeof(void *));
	table[count] = holder;
	/* The byte is arbitrary. This one is near its wrap now and then. */
	holder->key = (index_base(holder->object.type) + count) << 8 | (uint8_t)(count * 127);
}

static struct key_holder **place_of(uint32_t key)
{
	uint32_t index = key >> 8, windows = machine.provider->first_mw_index;

	if (windows && index > windows)
		index -= windows;
	if (index > count || !count || !table[index] || table[index]->key >> 8 != key >> 8)
		return NULL;
	return &table[index];
}

void key_release(struct key_holder *holder)
{
	struct key_holder **place = place_of(holder->key);
	struct spare_key *spare;

	if (!place)
		return;
	*place = NULL;
	if (!holder->pool)
		return;
	pools = pools ?: pool_allocate(KEY_POOLS * sizeof(void *));
	spare = POOL_NEW(struct spare_key);
	*spare = (struct spare_key){ holder->key, pools[holder->pool] };
	pools[holder->pool] = spare;
}

struct key_holder *key_find(uint32_t key)
{
	struct key_holder **place = place_of(key);

	return place && !(*place)->revoked ? *place : NULL;
}
