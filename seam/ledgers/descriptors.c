/* The ledger of descriptors. */
#include "seam/ledgers/ledgers.h"
#include "seam/seam.h"
#include "seam/state/pool.h"

static PROGRAM_STATE struct descriptor **table;
static PROGRAM_STATE size_t capacity;

struct descriptor *descriptor_find(int fd)
{
	return fd >= 0 && (size_t)fd < capacity ? table[fd] : NULL;
}

struct descriptor *descriptor_add(int fd, struct open_file *file)
{
	struct descriptor *descriptor = POOL_NEW(struct descriptor);

	descriptor->fd = fd;
	descriptor->open = true;
	descriptor->of_caller = !seam.call.in_library;
	descriptor->file = file ?: POOL_NEW(struct open_file);
	descriptor->file->references++;
	origin_capture(&descriptor->made);
	table = pool_grow(table, &capacity, fd, sizeof(void *));
	table[fd] = descriptor;
	return descriptor;
}

void descriptor_remove(int fd)
{
	struct descriptor *descriptor = descriptor_find(fd);

	if (descriptor && !descriptor->open)
		finding_assert_fatal(FINDING(DESCRIPTORS, HIGH, "double close",
					     .made = &descriptor->made,
					     .released = &descriptor->released),
				     "descriptor %d is closed again", fd);
	if (!descriptor)
		finding_assert_fatal(FINDING(DESCRIPTORS, HIGH, "close of another's descriptor"),
				     "the library never opened descriptor %d", fd);
	if (seam.call.in_library && descriptor->of_caller)
		finding_assert_fatal(FINDING(DESCRIPTORS, HIGH, "close of the caller's descriptor",
					     .made = &descriptor->made),
				     "descriptor %d belongs to the caller", fd);
	if (seam.call.in_library && !seam.call.releases && descriptor->made.call != seam.call.index)
		finding_assert_fatal(FINDING(DESCRIPTORS, HIGH, "close of another's descriptor",
					     .made = &descriptor->made),
				     "descriptor %d belongs to an object that is still in use", fd);

	descriptor->open = false;
	origin_capture(&descriptor->released);
	descriptor->file->references--;
	if (descriptor->file->objects)
		objects_close(descriptor);
}

void descriptors_check_leaks(void)
{
	for (size_t fd = 0; fd < capacity; fd++) {
		const struct descriptor *descriptor = table[fd];

		if (descriptor && descriptor->open && !descriptor->of_caller)
			finding_assert(FINDING(DESCRIPTORS, MEDIUM, leak_text(&descriptor->made),
					       .made = &descriptor->made),
				       "descriptor %zu is never closed", fd);
	}
}
