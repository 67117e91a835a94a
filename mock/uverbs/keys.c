/*
 * The device's table of memory keys. An index is not used again within a program, as with the
 * drivers' cyclic allocators, so a dead key stays dead.
 */
#include "mock/providers/provider.h"

static PROGRAM_STATE struct key_holder **table;
static PROGRAM_STATE size_t count, capacity;

static uint32_t index_base(enum object_type type)
{
	return type == OBJECT_MW ? machine.provider->first_mw_index : 0;
}

void key_assign(struct key_holder *holder)
{
	key_release(holder);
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

	if (place)
		*place = NULL;
}

struct key_holder *key_find(uint32_t key)
{
	struct key_holder **place = place_of(key);

	return place ? *place : NULL;
}
