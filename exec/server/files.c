/* The calls on paths, and those on files that are not uverbs requests. */
#include <fcntl.h>
#include <limits.h>
#include <sys/ioctl.h>

#include "exec/server/server.h"
#include "mock/cm/cm.h"
#include "seam/libc/libc.h"

static const char *outcome(int64_t result)
{
	return result < 0 ? error_name((int)-result) : "ok";
}

int64_t serve_open(void)
{
	const char *path = serving.data;
	int fd = fault_point(FAULT_OPEN, NULL);

	if (fd)
		return fd;
	fd = seam.backend->open(AT_FDCWD, path, (int)serving.call.values[0]);
	TRACE("open %s -> %s", path, outcome(fd));
	if (fd >= 0 && serving.fresh->opened.is_uverbs)
		serving.fresh->noun = "context";
	if (fd >= 0 && file_is_cm_channel(serving.fresh->file))
		serving.fresh->noun = "event channel";
	return fd;
}

static int64_t answer_status(int fd, const char *path)
{
	static struct stat status;

	answer_with(&status, sizeof(status));
	return seam.backend->stat(fd, path, &status);
}

int64_t serve_stat(void)
{
	return answer_status(AT_FDCWD, serving.data);
}

int64_t serve_fstat(void)
{
	return answer_status(serving.call.fd, NULL);
}

int64_t serve_read_link(void)
{
	static char target[PATH_MAX];
	int length = seam.backend->read_link(serving.data, serving.call.values[0], target,
					     sizeof(target));

	answer_with(target, MAX(length, 0));
	return length;
}

int64_t serve_duplicate(void)
{
	return fault_point(FAULT_DUP, NULL);
}

int64_t serve_read(void)
{
	ssize_t size = file_read(serving.call.fd, serving.data,
				 MIN(serving.call.values[0], MAX_DATA_BYTES));

	answer_with(serving.data, MAX(size, 0));
	serving.reply.would_wait = size == -EAGAIN;
	handles_settle(serving.handle);
	return size;
}

/* An id is the client's once it has made it, or has read the request that brought it. */
static void book_ids(void)
{
	for_each_id(id) {
		if (id->ledger || id->listener)
			continue;
		id->ledger = POOL_NEW(struct origin);
		origin_capture(id->ledger);
	}
}

static site_t birth_of_doomed_id(void)
{
	const struct rdma_ucm_destroy_id *in =
		(const void *)((const struct rdma_ucm_cmd_hdr *)serving.data + 1);
	const struct cm_id *id = in->id < kernel.ports->capacity ? kernel.ports->ids[in->id] : NULL;

	return id && id->ledger ? site_of(id->ledger) : 0;
}

static int64_t write_to_channel(void)
{
	static const int errors[] = { ENOMEM, 0 };
	uint32_t command = ((const struct rdma_ucm_cmd_hdr *)serving.data)->cmd;
	const char *name = cm_command_name(serving.data, serving.size);
	ssize_t result = cm_command_allocates(serving.data, serving.size) ?
				 fault_point(FAULT_WRITE, errors) :
				 0;

	if (command == RDMA_USER_CM_CMD_DESTROY_ID)
		serving.reply.made = birth_of_doomed_id();
	result = result ?: file_write(serving.call.fd, serving.data, serving.size, NULL);
	serving.reply.would_wait = result == -EAGAIN;
	if (!serving.reply.would_wait)
		TRACE("write rdma_cm %s -> %s", name, outcome(result));
	handles_settle(command == RDMA_USER_CM_CMD_MIGRATE_ID ? NULL : serving.handle);
	if (result < 0)
		return result;
	book_ids();
	if (command == RDMA_USER_CM_CMD_LISTEN)
		serving.host->board->listens = true;
	if (command == RDMA_USER_CM_CMD_DESTROY_ID)
		destroys_await("cm id");
	return result;
}

int64_t serve_write(void)
{
	return file_is_cm_channel(serving.handle->file) ?
		       write_to_channel() :
		       file_write(serving.call.fd, serving.data, serving.size, NULL);
}

int64_t serve_ioctl(void)
{
	unsigned long number = serving.call.values[0];

	if (_IOC_DIR(number) & _IOC_READ)
		answer_with(serving.data, serving.size);
	return seam_buffer_ioctl(serving.call.fd, number, serving.data);
}

int64_t serve_seek(void)
{
	return file_seek(serving.call.fd, (off_t)serving.call.values[0],
			 (int)serving.call.values[1]);
}

/* Gives the offset in the memfd that it passes. */
int64_t serve_map(void)
{
	const uint64_t *values = serving.call.values;
	void *offset = NULL;

	return fault_point(FAULT_MMAP, NULL) ?:
		       file_mmap(&offset, values[0], (int)values[1], (int)values[2], serving.call.fd, (off_t)values[3]) ?:
		       (int64_t)(uintptr_t)offset;
}
