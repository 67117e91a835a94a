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
	entry->next = file->entries;
	entry->link = &file->entries;
	if (entry->next)
		entry->next->link = &entry->next;
	file->entries = entry;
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
	const struct map_entry *entry = file->entries;
	uint64_t offset = 0;

	while (entry) {
		if (entry->offset < offset + size && offset < entry->offset + entry->buffer->size) {
			offset = entry->offset + entry->buffer->size;
			entry = file->entries;
		} else {
			entry = entry->next;
		}
	}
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
