#include "mock/files/file.h"

#include <sys/mman.h>

#include "mock/memory/address_space.h"

#define FIRST_FD 3

struct file *file_init(struct file *file, const struct file_operations *operations)
{
	file->operations = operations;
	file->references = 1;
	return file;
}

struct file *file_lookup(int fd)
{
	if (caller->descriptors)
		return caller->descriptors->lookup(fd);
	return fd >= 0 && (size_t)fd < caller->capacity ? caller->files[fd] : NULL;
}

struct file *file_get(struct file *file)
{
	file->references++;
	return file;
}

void file_put(struct file *file)
{
	if (!--file->references && file->operations->release)
		file->operations->release(file);
}

static int take_number(size_t lowest)
{
	size_t fd;

	caller->lowest_free = MAX(caller->lowest_free, FIRST_FD);
	fd = MAX(lowest, caller->lowest_free);
	while (fd < caller->capacity && caller->files[fd])
		fd++;
	if (lowest <= caller->lowest_free)
		caller->lowest_free = fd;
	return fd - FIRST_FD < configured(SETTING_OPEN_FILES) ?
		       (int)fd :
		       past_limit(SETTING_OPEN_FILES, -EMFILE);
}

static int install_from(struct file *file, int lowest)
{
	int fd = take_number(lowest);

	if (fd < 0) {
		file_put(file);
		return fd;
	}
	caller->files = pool_grow(caller->files, &caller->capacity, fd, sizeof(void *));
	caller->files[fd] = file;
	return fd;
}

int file_install(struct file *file)
{
	return caller->descriptors ? caller->descriptors->install(file) : install_from(file, 0);
}

void file_wake(const struct file *file)
{
	if (file->outside)
		caller->descriptors->wake(file);
}

int file_close(int fd)
{
	struct file *file = file_lookup(fd);

	if (!file)
		return -EBADF;
	if (caller->descriptors)
		return caller->descriptors->withdraw(fd);
	caller->files[fd] = NULL;
	caller->lowest_free = MIN(caller->lowest_free, (size_t)fd);
	file_put(file);
	return 0;
}

int file_duplicate(int fd, int lowest)
{
	struct file *file = file_lookup(fd);

	if (!file)
		return -EBADF;
	return lowest < 0 ? -EINVAL : install_from(file_get(file), lowest);
}

/* Calls the file's function, or gives @refusal if it has none. */
#define DISPATCH(fd, function, refusal, ...)                                                    \
	({                                                                                      \
		struct file *file_ = file_lookup(fd);                                           \
		!file_			     ? -EBADF :                                         \
		!file_->operations->function ? (refusal) :                                      \
					       file_->operations->function(file_, __VA_ARGS__); \
	})

ssize_t file_read(int fd, void *data, size_t size)
{
	return DISPATCH(fd, read, -EINVAL, data, size);
}

ssize_t file_write(int fd, const void *data, size_t size, struct uverbs_request *request)
{
	return DISPATCH(fd, write, -EINVAL, data, size, request);
}

int file_ioctl(int fd, unsigned long number, void *argument, struct uverbs_request *request)
{
	return DISPATCH(fd, ioctl, -ENOTTY, number, argument, request);
}

off_t file_seek(int fd, off_t offset, int whence)
{
	return DISPATCH(fd, seek, -ESPIPE, offset, whence);
}

int file_list(int fd, unsigned int index, char *name, size_t size)
{
	return DISPATCH(fd, list, -ENOTDIR, index, name, size);
}

/* ksys_mmap_pgoff() and do_mmap() */
int file_mmap(void **address, size_t length, int protection, int flags, int fd, off_t offset)
{
	struct map_request request = {
		.offset = offset,
		.length = align_up(length, PAGE_BYTES),
		.writable = protection & PROT_WRITE,
	};
	int error;

	if (offset % PAGE_BYTES)
		return -EINVAL;
	if (!(flags & MAP_ANONYMOUS) && !file_lookup(fd))
		return -EBADF;
	if (!length)
		return -EINVAL;
	if (!request.length)
		return -ENOMEM;
	if (flags & MAP_ANONYMOUS)
		return caller->memory->map_anonymous ?
			       caller->memory->map_anonymous(address, request.length,
							     request.writable, flags) :
			       -ENOSYS;
	if (flags & MAP_FIXED || !(flags & MAP_SHARED))
		return unmodelled(-EINVAL, "a fixed or private mapping of a file");
	error = DISPATCH(fd, mmap, -ENODEV, &request);
	return error ?: caller->memory->map_buffer(address, &request, file_lookup(fd));
}
