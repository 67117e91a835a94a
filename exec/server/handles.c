/* The pipes that stand for open files (exec/wire.h), and the clients' descriptors for them. */
#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "exec/server/server.h"
#include "mock/files/dmabuf.h"

#define MAX_TOKENS 1024

struct closed_fd {
	site_t made, released;
};

static struct intervals handles;
static struct list signalled;

struct handle *handle_find(uint64_t inode)
{
	struct interval *found = intervals_at(&handles, inode);

	return found ? CONTAINER_OF(found, struct handle, inode) : NULL;
}

static int reopen(const struct handle *handle, int flags)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", handle->pipe.fd);
	return open(path, flags | O_CLOEXEC);
}

static void wake(const struct file *file)
{
	struct handle *handle = file->outside;

	if (handle->tokens == MAX_TOKENS || write(handle->pipe.fd, "", 1) != 1)
		return;
	if (!handle->tokens++ && !file_is_dmabuf(file))
		list_add(&signalled, &handle->node);
}

static bool is_readable(const struct handle *handle)
{
	return handle->file->operations->is_readable &&
	       handle->file->operations->is_readable(handle->file);
}

static void drain(struct handle *handle)
{
	int fd = reopen(handle, O_RDONLY | O_NONBLOCK);
	char tokens[MAX_TOKENS];

	if (fd < 0)
		return;
	while (read(fd, tokens, sizeof(tokens)) == sizeof(tokens))
		continue;
	close(fd);
	handle->tokens = 0;
	list_remove(&handle->node);
}

void handles_settle(struct handle *only)
{
	if (!only) {
		for_each_listed(handle, struct handle, &signalled)
			if (!is_readable(handle))
				drain(handle);
	} else if (only->tokens && !file_is_dmabuf(only->file)) {
		/* A client that waits takes a token. */
		drain(only);
		if (is_readable(only))
			wake(only->file);
	}
}

static void release(struct handle *handle)
{
	struct client *client = serving.client;
	struct host *host = serving.host;
	struct call call = serving.call;

	serve(handle->host, NULL);
	leaks_report(handle);
	if (handle->tokens && !file_is_dmabuf(handle->file))
		list_remove(&handle->node);
	intervals_remove(&handles, &handle->inode);
	loop_drop(&handle->pipe);
	handle->opened.references = 0;
	objects_close(&handle->descriptor);
	handle->file->outside = NULL;
	file_put(handle->file);
	handles_settle(NULL);
	host_put(handle->host);
	serve(host, client);
	serving.call = call;
}

void handle_check(struct handle *handle)
{
	if (handle && handle->pipe.fd >= 0 && poll(&(struct pollfd){ handle->pipe.fd }, 1, 0) > 0)
		release(handle);
}

static void notice_hangup(struct watcher *pipe)
{
	handle_check(CONTAINER_OF(pipe, struct handle, pipe));
}

void handles_check_host(const struct host *host)
{
	for_each_overlap(inode, &handles, 0, UINT64_MAX) {
		struct handle *handle = CONTAINER_OF(inode, struct handle, inode);

		if (handle->host != host)
			continue;
		leaks_report(handle);
		handle_check(handle);
	}
}

/* Takes over the caller's reference to @file. */
static struct handle *new_handle(struct file *file)
{
	struct handle *handle = POOL_NEW(struct handle);
	struct stat status;
	int ends[2];

	if (pipe2(ends, O_CLOEXEC | O_NONBLOCK)) {
		file_put(file);
		return NULL;
	}
	close(ends[0]);
	fcntl(ends[1], F_SETPIPE_SZ, 2 * PAGE_BYTES);
	fchmod(ends[1], file_is_uverbs(file) ? UVERBS_FILE_MODE : FAKE_FILE_MODE);
	fstat(ends[1], &status);
	handle->pipe = (struct watcher){ ends[1], .ready = notice_hangup };
	handle->descriptor = (struct descriptor){ .open = true, .file = &handle->opened };
	handle->opened = (struct open_file){ 1, file_is_uverbs(file), .gpu = file_gpu(file) };
	handle->file = file;
	handle->host = serving.host;
	handle->host->users++;
	file->outside = handle;
	intervals_add(&handles, &handle->inode, status.st_ino, status.st_ino + 1);
	loop_watch(&handle->pipe);
	return handle;
}

/* A GPU exports the same dma-buf each time. One is always ready both ways, as it has no fences. */
static int install(struct file *file)
{
	struct handle *handle = file->outside;
	bool is_dmabuf = file_is_dmabuf(file);

	if (handle)
		file_put(file);
	else
		handle = new_handle(file);
	serving.passed = handle ? reopen(handle, is_dmabuf ? O_RDWR : O_RDONLY) : -1;
	if (serving.passed < 0)
		return -ENFILE;
	serving.fresh = handle;
	origin_capture(&handle->descriptor.made);
	if (is_dmabuf) {
		handle->noun = "dma-buf";
		wake(file);
	}
	return NEW_FD;
}

static int withdraw(int fd)
{
	(void)fd;
	close(serving.passed);
	serving.passed = -1;
	serving.fresh = NULL;
	return 0;
}

static const struct closed_fd *closed_fd(int fd)
{
	const struct client *client = serving.client;

	return fd >= 0 && (size_t)fd < client->closed_capacity && client->closed[fd].released ?
		       &client->closed[fd] :
		       NULL;
}

int64_t serve_closed_fd(void)
{
	int fd = (int)serving.call.values[0];
	const struct closed_fd *closed = closed_fd(fd);
	uint64_t run = serving.call.values[1];

	if (closed)
		report(serving.host,
		       &(struct report){ run ? FINDING_DOUBLE_CLOSE : FINDING_USE_AFTER_CLOSE, NULL,
					 serving.call.site, closed->made, closed->released, run },
		       "descriptor %d is %s", fd,
		       run ? "closed again" : "used after it was closed");
	return 0;
}

static struct handle *handle_of_status(const struct stat *status)
{
	return S_ISFIFO(status->st_mode) ? handle_find(status->st_ino) : NULL;
}

/* Any descriptor that a request names beside its own is looked up in the client's /proc. */
static struct handle *handle_at(int fd)
{
	const struct closed_fd *closed;
	struct stat status;
	char path[40];

	if (fd == NEW_FD || (serving.handle && fd == serving.call.fd))
		return fd == NEW_FD ? serving.fresh : serving.handle;
	if (fd < 0 || !serving.client)
		return NULL;
	snprintf(path, sizeof(path), "%d/fd/%d", serving.call.thread, fd);
	if (!fstatat(serving.client->tasks, path, &status, 0))
		return handle_of_status(&status);
	closed = errno == ENOENT ? closed_fd(fd) : NULL;
	if (closed)
		report(serving.host,
		       REPORT(USE_AFTER_CLOSE, NULL, serving.call.site, closed->made,
			      closed->released),
		       "descriptor %d is used after it was closed", fd);
	return NULL;
}

static struct file *lookup(int fd)
{
	struct handle *handle = handle_at(fd);

	return handle ? handle->file : NULL;
}

const struct descriptor_table client_descriptors = { lookup, install, withdraw, wake,
						     memory_share };

/* These two are the seam's ledger of descriptors. */
struct descriptor *descriptor_find(int fd)
{
	struct handle *handle = handle_at(fd);

	if (!handle)
		return NULL;
	handle->descriptor.fd = fd;
	return &handle->descriptor;
}

struct descriptor *descriptor_add(int fd, struct open_file *file)
{
	(void)file;
	return descriptor_find(fd);
}

/* Visits the handle of each descriptor that the client has. Returns the sum of the results. */
static unsigned int visit_descriptors(bool (*visit)(struct handle *handle))
{
	unsigned int count = 0;
	struct stat status;
	char path[40];
	DIR *folder;

	snprintf(path, sizeof(path), "%d/fd", serving.call.thread);
	folder = fdopendir(openat(serving.client->tasks, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
	if (!folder)
		return 0;
	for (const struct dirent *entry; (entry = readdir(folder));)
		if (!fstatat(dirfd(folder), entry->d_name, &status, 0) && handle_of_status(&status))
			count += visit(handle_of_status(&status));
	closedir(folder);
	return count;
}

static bool is_being_closed(struct handle *handle)
{
	return handle == serving.handle;
}

int64_t serve_close(void)
{
	struct client *client = serving.client;
	struct handle *handle = serving.handle;
	int fd = serving.call.fd;

	leaks_note_close(handle);
	if (leaks_has_objects(handle, client) && visit_descriptors(is_being_closed) == 1)
		leaks_note_parting(handle, client, serving.call.site, 0);
	serving.reply.made = site_of(&handle->descriptor.made);
	client->closed =
		pool_grow(client->closed, &client->closed_capacity, fd, sizeof(*client->closed));
	client->closed[fd] = (struct closed_fd){ serving.reply.made, serving.call.site };
	client->closing = handle;
	return 0;
}

static bool leave_open(struct handle *handle)
{
	leaks_note_parting(handle, serving.client, 0, (int)serving.call.values[0]);
	return true;
}

int64_t serve_exit(void)
{
	struct client *client = serving.client;

	visit_descriptors(leave_open);
	serving.host->board->unchecked -= client->awaits_check && !client->has_exited;
	client->has_exited = true;
	client->status = (int)serving.call.values[0];
	return 0;
}
