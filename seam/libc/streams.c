/* stdio and directory streams, built on the seam's descriptors so that the ledger sees them. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "seam/frame.h"
#include "seam/ledgers/ledgers.h"
#include "seam/libc/libc.h"
#include "seam/state/pool.h"

#define VERBS_CLASS "/class/infiniband_verbs"

struct stream {
	FILE *file;
	int fd;
	bool open;
	struct origin made, released;
	struct stream *next;
	char buffer[256];
};

struct directory {
	int fd;
	unsigned int position;
	bool hidden;
	struct dirent entry;
};

static PROGRAM_STATE struct stream *streams;

static ssize_t read_stream(void *cookie, char *data, size_t size)
{
	ssize_t count = seam_read(((struct stream *)cookie)->fd, data, size);

	return MAX(count, -1);
}

static ssize_t write_to_trace(void *cookie, const char *data, size_t size)
{
	(void)cookie;
	TRACE("library says: %.*s", (int)(size - (size && data[size - 1] == '\n')), data);
	return (ssize_t)size;
}

FILE *seam_messages(void)
{
	FILE *messages = fopencookie(NULL, "w", (cookie_io_functions_t){ .write = write_to_trace });

	if (messages)
		setvbuf(messages, NULL, _IOLBF, 0);
	return messages;
}

int seam_fopen(FILE **file, const char *path, const char *mode)
{
	cookie_io_functions_t functions = { .read = read_stream, .write = write_to_trace };
	int fd = seam_open(AT_FDCWD, path, (mode[0] == 'r' ? O_RDONLY : O_WRONLY) | O_CLOEXEC);
	struct stream *stream;

	if (fd < 0)
		return fd;
	stream = POOL_NEW(struct stream);
	stream->fd = fd;
	stream->file = fopencookie(stream, mode[0] == 'r' ? "r" : "w", functions);
	if (!stream->file) {
		seam_close(fd);
		return -ENOMEM;
	}
	setvbuf(stream->file, stream->buffer, _IOFBF, sizeof(stream->buffer));
	stream->open = true;
	origin_capture(&stream->made);
	stream->next = streams;
	streams = stream;
	*file = stream->file;
	return 0;
}

int seam_fclose(FILE *file)
{
	struct stream *stream = streams;

	while (stream && stream->file != file)
		stream = stream->next;
	if (!stream)
		finding_assert_fatal(FINDING(FOREIGN_CLOSE),
				     "the library never opened this stream");
	if (!stream->open)
		finding_assert_fatal(
			FINDING(DOUBLE_CLOSE, .made = &stream->made, .released = &stream->released),
			"a stream is closed again");
	stream->open = false;
	origin_capture(&stream->released);
	fclose(file);
	return seam_close(stream->fd);
}

bool streams_any_open(void)
{
	for (const struct stream *stream = streams; stream; stream = stream->next)
		if (stream->open)
			return true;
	return false;
}

void streams_reset(void)
{
	for (; streams; streams = streams->next)
		if (streams->open)
			fclose(streams->file);
}

int seam_opendir(DIR **result, const char *path)
{
	int fd = seam_open(AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct directory *directory;

	if (fd < 0)
		return fd;
	directory = POOL_NEW(struct directory);
	directory->fd = fd;
	directory->hidden = seam.devices_hidden && strstr(path, VERBS_CLASS);
	*result = (DIR *)directory;
	return 0;
}

struct dirent *seam_readdir(DIR *stream)
{
	struct directory *directory = (struct directory *)stream;
	struct dirent *entry = &directory->entry;

	if (directory->hidden || seam.backend->list(directory->fd, directory->position,
						    entry->d_name, sizeof(entry->d_name)))
		return NULL;
	entry->d_ino = ++directory->position;
	return entry;
}

int seam_dirfd(DIR *stream)
{
	return ((struct directory *)stream)->fd;
}

int seam_closedir(DIR *stream)
{
	return seam_close(seam_dirfd(stream));
}
