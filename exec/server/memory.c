/* The address space of a client. A buffer is a memfd, which the server and the client both map. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "exec/server/server.h"

#define MAX_BUFFER_BYTES BIT(36)

struct shared_buffer {
	struct buffer buffer;
	int fd;
	uint64_t offset;
};

static void release_buffer(struct buffer *buffer)
{
	munmap(buffer->data, buffer->size);
	close(CONTAINER_OF(buffer, struct shared_buffer, buffer)->fd);
}

/* Takes over @fd. */
static struct buffer *buffer_in(int fd, uint64_t offset, size_t size)
{
	char *data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)offset);
	struct shared_buffer *shared = POOL_NEW(struct shared_buffer);

	if (data == MAP_FAILED) {
		close(fd);
		return NULL;
	}
	*shared =
		(struct shared_buffer){ { 1, size, data, .release = release_buffer }, fd, offset };
	return &shared->buffer;
}

static struct buffer *new_buffer(uint64_t size, bool untouched)
{
	size_t whole = MAX(align_up(size, PAGE_BYTES), PAGE_BYTES);
	int fd = size > MAX_BUFFER_BYTES ? -1 : memfd_create("verbsfuzz", MFD_CLOEXEC);

	(void)untouched;
	if (fd < 0)
		return NULL;
	if (!ftruncate(fd, (off_t)whole))
		return buffer_in(fd, 0, whole);
	close(fd);
	return NULL;
}

/* check_memfd_seals() */
struct buffer *memory_share(int fd, uint64_t offset, uint64_t size)
{
	struct stat status;
	char path[40];

	snprintf(path, sizeof(path), "%d/fd/%d", serving.call.thread, fd);
	if (fstatat(serving.client->tasks, path, &status, 0) || !S_ISREG(status.st_mode) ||
	    !range_fits(offset, size, status.st_size))
		return NULL;
	fd = openat(serving.client->tasks, path, O_RDWR | O_CLOEXEC);
	if (fd < 0)
		return NULL;
	if ((fcntl(fd, F_GET_SEALS) & (F_SEAL_SHRINK | F_SEAL_WRITE)) == F_SEAL_SHRINK)
		return buffer_in(fd, offset, size);
	close(fd);
	return NULL;
}

/* The client does the mapping. @address is set to its offset in the memfd. */
static int map_buffer(void **address, const struct map_request *request, struct file *file)
{
	const struct shared_buffer *shared =
		CONTAINER_OF(request->buffer, struct shared_buffer, buffer);

	(void)file;
	if (!range_fits(request->buffer_offset, request->length, request->buffer->size))
		return -EINVAL;
	serving.passed = fcntl(shared->fd, F_DUPFD_CLOEXEC, 0);
	serving.reply.special = request->special;
	*address = to_pointer(shared->offset + request->buffer_offset);
	return serving.passed < 0 ? -ENOMEM : 0;
}

/* How much of a copy is made before the rest. */
static size_t first_part(size_t length, bool writing)
{
	return writing && length > sizeof(uint64_t) ? length - 1 : length;
}

static ssize_t copy_by_file(int fd, off_t address, char *data, size_t length, bool writing)
{
	size_t most = first_part(length, writing);
	ssize_t done = writing ? pwrite(fd, data, most, address) : pread(fd, data, most, address);

	return done == (ssize_t)most && most < length ?
		       done + pwrite(fd, data + most, 1, address + done) :
		       done;
}

static ssize_t copy_by_pid(pid_t pid, uint64_t address, void *data, size_t length, bool writing)
{
	size_t most = first_part(length, writing);
	const struct iovec ours[] = { { data, most }, { (char *)data + most, length - most } };
	const struct iovec theirs = { to_pointer(address), length };

	return (writing ? process_vm_writev : process_vm_readv)(pid, ours, 2, &theirs, 1, 0);
}

/* Yama and seccomp may forbid the faster way. The client has opened its own memory for the other.
 */
static bool copy(struct process *process, uint64_t address, void *data, size_t length, bool writing)
{
	struct client *client = client_of(process);
	ssize_t done = -1;

	if (client->is_gone || !length)
		return !length;
	if (!client->is_guarded) {
		done = copy_by_pid(client->pid, address, data, length, writing);
		client->is_guarded = done < 0 && errno != EFAULT;
	}
	if (client->is_guarded)
		done = copy_by_file(client->memory, (off_t)address, data, length, writing);
	/* A process that is ending loses its memory before its files. */
	client->is_gone = client->is_guarded && !done;
	return done == (ssize_t)length;
}

static bool has_byte(const struct process *process, uint64_t address)
{
	return copy(&client_of(process)->process, address, &(char){ 0 }, 1, false);
}

/* Only the client can tell, and it looks at all but a library's own queues. */
static bool accessible(uint64_t address, uint64_t length, bool writing, bool pinning)
{
	(void)pinning;
	if (serving.probed.length && address == serving.probed.start &&
	    length == serving.probed.length)
		return serving.call.values[1] & (writing ? PROBE_WRITABLE : PROBE_READABLE);
	return has_byte(caller, address) && has_byte(caller, address + length - 1);
}

static bool pageable(const struct process *process, uint64_t address, uint64_t length, bool writing)
{
	(void)writing;
	for (uint64_t at = address; at - address < length;
	     at = align_down(at, PAGE_BYTES) + PAGE_BYTES)
		if (!has_byte(process, at))
			return false;
	return true;
}

const struct address_space client_memory = {
	.new_buffer = new_buffer,
	.map_buffer = map_buffer,
	.accessible = accessible,
	.pageable = pageable,
	.copy = copy,
};
