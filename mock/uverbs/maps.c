/* Map entries: the kernel's ib_core_uverbs.c. */
#include "mock/uverbs/uverbs.h"

struct map_entry *map_entry_add(struct uverbs_file *file, uint64_t offset, struct buffer *buffer)
{
	struct map_entry *entry;

	if (!buffer)
		return NULL;
	entry = POOL_NEW(struct map_entry);
	entry->offset = offset;
	entry->buffer = buffer;
	entry->link = &file->entries;
	while (*entry->link &&
	       ((*entry->link)->offset < offset || (*entry->link)->offset == NO_OFFSET))
		entry->link = &(*entry->link)->next;
	entry->next = *entry->link;
	if (entry->next)
		entry->next->link = &entry->next;
	*entry->link = entry;
	return entry;
}

struct map_entry *map_entry_find(const struct uverbs_file *file, uint64_t offset)
{
	struct map_entry *entry = file->entries;

	while (entry && entry->offset != offset)
		entry = entry->next;
	return entry;
}

void map_entry_remove(struct map_entry *entry)
{
	if (!entry)
		return;
	*entry->link = entry->next;
	if (entry->next)
		entry->next->link = entry->link;
	entry->removed = true;
	buffer_put(entry->buffer);
}

static uint64_t lowest_free(const struct uverbs_file *file, uint64_t size)
{
	uint64_t offset = 0;

	for (const struct map_entry *entry = file->entries; entry; entry = entry->next)
		if (entry->offset != NO_OFFSET && entry->offset < offset + size)
			offset = MAX(offset, entry->offset + entry->buffer->size);
	return offset;
}

static struct map_entry *offer(struct uverbs_file *file, uint64_t size, enum offered what)
{
	struct map_entry *entry = map_entry_add(file, lowest_free(file, size), buffer_new(size));

	if (entry)
		entry->special = what == OFFER_REGISTERS;
	file->starved |= !entry;
	return entry;
}

uint64_t file_offer(struct uverbs_file *file, uint64_t size, enum offered what)
{
	const struct map_entry *entry = offer(file, size, what);

	return entry ? entry->offset : 0;
}

uint64_t uobject_offer(struct uobject *object, uint64_t size, enum offered what)
{
	struct map_entry **entry = object->entries;

	while (*entry)
		entry++;
	*entry = offer(object->file, size, what);
	return *entry ? (*entry)->offset : 0;
}
