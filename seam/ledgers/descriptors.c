/* The ledger of descriptors. */
#include "seam/frame.h"
#include "seam/ledgers/ledgers.h"
#include "seam/state/pool.h"

struct descriptor *descriptor_find(int fd)
{
	const struct process_ledger *process = current->process;

	return fd >= 0 && (size_t)fd < process->capacity ? process->descriptors[fd] : NULL;
}

struct descriptor *descriptor_add(int fd, struct open_file *file)
{
	struct descriptor *descriptor = POOL_NEW(struct descriptor);
	struct process_ledger *process = current->process;

	descriptor->fd = fd;
	descriptor->open = true;
	descriptor->of_caller = !current->in_library;
	descriptor->file = file ?: POOL_NEW(struct open_file);
	descriptor->file->references++;
	origin_capture(&descriptor->made);
	process->descriptors =
		pool_grow(process->descriptors, &process->capacity, fd, sizeof(void *));
	process->descriptors[fd] = descriptor;
	return descriptor;
}

void descriptor_remove(int fd)
{
	struct descriptor *descriptor = descriptor_find(fd);

	if (descriptor && !descriptor->open)
		finding_assert_fatal(FINDING(DOUBLE_CLOSE, .made = &descriptor->made,
					     .released = &descriptor->released),
				     "descriptor %d is closed again", fd);
	if (!descriptor)
		finding_assert_fatal(FINDING(FOREIGN_CLOSE),
				     "the library never opened descriptor %d", fd);
	if (current->in_library && descriptor->of_caller)
		finding_assert_fatal(FINDING(CALLERS_CLOSE, .made = &descriptor->made),
				     "descriptor %d belongs to the caller", fd);
	/* Other threads may have left this call the last user of what they shared. */
	if (current->in_library && !current->releases && !current->resumed &&
	    descriptor->made.call != current->index)
		finding_assert_fatal(FINDING(FOREIGN_CLOSE, .made = &descriptor->made),
				     "descriptor %d belongs to an object that is still in use", fd);

	descriptor->open = false;
	origin_capture(&descriptor->released);
	descriptor->file->references--;
	if (descriptor->file->objects)
		objects_close(descriptor);
}

void descriptors_keep(void)
{
	for (size_t fd = 0; fd < current->process->capacity; fd++) {
		struct descriptor *descriptor = current->process->descriptors[fd];

		if (descriptor && descriptor->made.call == current->index)
			descriptor->kept = true;
	}
}

void descriptors_check_leaks(void)
{
	for (size_t fd = 0; fd < current->process->capacity; fd++) {
		const struct descriptor *descriptor = current->process->descriptors[fd];

		if (!descriptor || !descriptor->open || descriptor->of_caller)
			continue;
		if (descriptor->kept)
			objects_check_kept(descriptor->file);
		else
			finding_assert(LEAK(FD, &descriptor->made),
				       "descriptor %zu is never closed", fd);
	}
}
