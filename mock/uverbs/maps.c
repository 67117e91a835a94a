/* Map entries: the kernel's ib_core_uverbs.c. */
#include "mock/providers/driver.h"

struct map_entry *map_entry_add(struct uverbs_file *file, uint64_t offset, struct buffer *buffer)
{
	struct list_node **link = &file->entries.first;
	struct map_entry *entry;

	if (!buffer)
		return NULL;
	entry = POOL_NEW(struct map_entry);
	entry->offset = offset;
	entry->buffer = buffer;
	for_each_listed(other, struct map_entry, &file->entries) {
		if (other->offset >= offset && other->offset != NO_OFFSET)
			break;
		link = &other->node.next;
	}
	list_insert(link, &entry->node);
	return entry;
}

struct map_entry *map_entry_find(const struct uverbs_file *file, uint64_t offset)
{
	for_each_listed(entry, struct map_entry, &file->entries)
		if (entry->offset == offset)
			return entry;
	return NULL;
}

void map_entry_remove(struct map_entry *entry)
{
	if (!entry)
		return;
	list_remove(&entry->node);
	entry->removed = true;
	buffer_put(entry->buffer);
}

static uint64_t lowest_free(const struct uverbs_file *file, uint64_t size)
{
	uint64_t offset = 0;

	for_each_listed(entry, struct map_entry, &file->entries)
		if (entry->offset != NO_OFFSET && entry->offset < offset + size)
			offset = MAX(offset, entry->offset + entry->buffer->size);
	return offset;
}

static struct map_entry *offer(struct uverbs_file *file, uint64_t size, enum offered what)
{
	enum offsets offsets = file->device->driver->offsets;
	uint64_t offset = offsets ? (file->next_offset += PAGE_BYTES) : lowest_free(file, size);
	struct map_entry *entry = map_entry_add(file, offset, buffer_new(size));

	file->starved |= !entry;
	if (!entry)
		return NULL;
	entry->special = what == OFFER_REGISTERS;
	entry->read_only = what == OFFER_READ_ONLY_MEMORY;
	entry->once = offsets != OFFSETS_LOWEST;
	entry->exact = offsets == OFFSETS_RISING_EXACT;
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

void uobject_replace_entry(struct uobject *object)
{
	map_entry_remove(object->entries[0]);
	object->entries[0] = object->entries[1];
	object->entries[1] = NULL;
}
