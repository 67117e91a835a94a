/* Telling a fake descriptor from a real one, and remembering those that have been closed. */
#include <fcntl.h>

#include "exec/client/gate.h"

static atomic_bool was_closed[1 << 16];
static atomic_int highest_closed;

struct fake_file fake_file_of(int fd, const struct stat *status)
{
	bool is_fake = (status->st_mode | S_IXOTH) == UVERBS_FILE_MODE && gate_is_open();

	return (struct fake_file){ fd, is_fake ? status->st_ino : 0,
				   status->st_mode == UVERBS_FILE_MODE };
}

struct fake_file fake_file(int fd)
{
	struct stat status;

	status.st_mode = 0;
	RAW(fstat, fd, &status);
	return fake_file_of(fd, &status);
}

int fake_file_finish(int fd, bool closes_on_exec)
{
	if (!closes_on_exec)
		RAW(fcntl, fd, F_SETFD, 0);
	return fd;
}

void closed_note(int fd, bool was_fake)
{
	if (fd < 0 || (size_t)fd >= ARRAY_SIZE(was_closed) || was_closed[fd] == was_fake)
		return;
	was_closed[fd] = was_fake;
	highest_closed = MAX(highest_closed, fd);
}

bool closed_report(int fd, uint64_t run)
{
	if (fd < 0 || (size_t)fd >= ARRAY_SIZE(was_closed) || !was_closed[fd] || !gate_is_open())
		return false;
	link_call(CALL(CLOSED_FD, .values = { fd, run }));
	return true;
}

void closed_after_fork(void)
{
	for (int fd = 0; fd <= highest_closed; fd++)
		was_closed[fd] = false;
}
