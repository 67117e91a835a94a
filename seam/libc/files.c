/* Opening, closing and reading files; the environment. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "abi/cm.h"
#include "seam/frame.h"
#include "seam/ledgers/ledgers.h"
#include "seam/libc/libc.h"
#include "seam/state/state.h"

#define DRM_NODES "/dev/dri/"
#define UVERBS_NODES "/dev/infiniband/uverbs"
/* Where the library looks when the usual name fails. 231 is InfiniBand's major number. */
#define UVERBS_NUMBERED_NODES "/dev/char/231:"

static bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

static int open_and_record(int directory, const char *path, int flags)
{
	int fd = seam.backend->open(directory, path, flags);
	struct open_file *file;

	if (starts_with(path, "/dev/"))
		TRACE("open %s -> %s", path, fd < 0 ? error_name(-fd) : "ok");
	/* ENOTDIR is no failure: libibverbs tries each entry of its class as a folder. */
	if (fd < 0)
		return fd == -ENOTDIR ? fd : seam_note_refusal(FAULT_OPEN, fd);
	file = descriptor_add(fd, NULL)->file;
	if (starts_with(path, DRM_NODES))
		file->gpu = seam_identify_gpu(fd);
	file->is_uverbs =
		starts_with(path, UVERBS_NODES) || starts_with(path, UVERBS_NUMBERED_NODES);
	file->is_cm = !strcmp(path, CM_NODE);
	return fd;
}

int seam_open(int directory, const char *path, int flags)
{
	return fault_point(FAULT_OPEN, NULL) ?: open_and_record(directory, path, flags);
}

int seam_open_waitable(void)
{
	static const int errors[] = { EMFILE, ENOMEM, 0 };

	return fault_point(FAULT_OPEN, errors) ?:
		       open_and_record(AT_FDCWD, "/dev/null", O_RDONLY | O_CLOEXEC);
}

int seam_open_socket(void)
{
	return open_and_record(AT_FDCWD, "/dev/null", O_RDONLY | O_CLOEXEC);
}

/* The library polls only to wait for a device node, with its timer last. That expires at once. */
int seam_poll(struct pollfd *fds, size_t count)
{
	for (size_t i = 0; i < count; i++)
		fds[i].revents = i == count - 1 ? POLLIN : 0;
	return count > 0;
}

int seam_close(int fd)
{
	/* Harmless, and common on error paths. */
	if (fd < 0)
		return -EBADF;
	descriptor_remove(fd);
	return seam.backend->close(fd);
}

int seam_duplicate(int fd, int lowest)
{
	const struct descriptor *original = descriptor_find(fd);
	int copy = fault_point(FAULT_DUP, NULL);

	if (copy)
		return copy;
	copy = seam.backend->duplicate(fd, lowest);
	if (copy < 0)
		return seam_note_refusal(FAULT_DUP, copy);
	descriptor_add(copy, original && original->open ? original->file : NULL);
	return copy;
}

int seam_stat(int fd, const char *path, struct stat *status)
{
	return seam.backend->stat(fd, path, status);
}

int seam_read_link(const char *path, bool resolve, char *target, size_t size)
{
	return seam.backend->read_link(path, resolve, target, size);
}

off_t seam_seek(int fd, off_t offset, int whence)
{
	return seam.backend->seek(fd, offset, whence);
}

int seam_make_memfd(size_t size)
{
	int fd = seam.backend->make_memfd(size);

	if (fd < 0)
		return seam_note_refusal(FAULT_OPEN, fd);
	descriptor_add(fd, NULL);
	return fd;
}

int seam_export_cuda(size_t size)
{
	int fd = seam.backend->export_cuda(size);

	if (fd >= 0)
		descriptor_add(fd, NULL);
	return fd;
}

ssize_t seam_read(int fd, void *data, size_t size)
{
	return seam.backend->read(fd, data, size);
}

/*
 * The host's own values are hidden, so that a verdict depends on the program alone. A real machine
 * keeps those that no program can set, such as where its providers are.
 */
const char *seam_getenv(const char *name)
{
	static PROGRAM_STATE char numbers[SETTING_COUNT][24];

	for (enum setting_id id = 0; id < SETTING_COUNT; id++) {
		if (seam.settings->given[id] && setting_is_environment(id) &&
		    !strcmp(name, setting_table[id].name))
			return setting_text(id, seam.settings->value[id], numbers[id]);
	}
	for (enum setting_id id = 0; id < SETTING_COUNT && seam.backend->is_real; id++)
		if (setting_is_environment(id) && !strcmp(name, setting_table[id].name))
			return NULL;
	return seam.backend->is_real ? getenv(name) : NULL;
}
