/* Calls on descriptors. */
#include <fcntl.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "exec/client/gate.h"

/* So many close() calls of rising numbers are no mistake, whatever was open. */
#define LONG_RUN 8

/* Such calls from one place. A program may close every number in turn. */
static PER_THREAD struct {
	const void *caller;
	int first, last;
	bool is_reported, is_blind;
} run;

static uint64_t id_of_run(void)
{
	return hash_mix(hash_mix(gettid(), (uintptr_t)run.caller), run.first) | 1;
}

static void take_back_run(void)
{
	struct passage passage = gate_enter();
	struct record record;

	record_begin(&record, "retraction");
	record_site(&record, "group", id_of_run());
	record_finish(&record, exec_folder, board);
	gate_leave(passage);
}

static void note_close(int fd, const void *caller, bool was_open)
{
	if (caller != run.caller || fd != run.last + 1)
		run = (__typeof__(run)){ caller, fd };
	run.last = fd;
	if (!was_open && !run.is_blind) {
		if (closed_report(fd, id_of_run()))
			run.is_reported = true;
		else
			run.is_blind = true;
	}
	run.is_blind |= fd - run.first >= LONG_RUN;
	if (run.is_blind && run.is_reported) {
		take_back_run();
		run.is_reported = false;
	}
}

static bool is_ours(int fd)
{
	return fd >= 0 && fd == link_fd() && gate_is_open();
}

INTERPOSE(int, close, int fd)
{
	return descriptors_close(fd, __builtin_return_address(0));
}

int descriptors_close(int fd, const void *caller)
{
	struct fake_file file = fake_file(fd);
	int result;

	if (is_ours(fd))
		return (int)with_errno(-EBADF);
	if (file.inode)
		link_call(FILE_CALL(CLOSE, file));
	result = NEXT(close)(fd);
	if (!link_is_up() || !gate_is_open())
		return result;
	if (!result)
		closed_note(fd, file.inode);
	note_close(fd, caller, !result || errno != EBADF);
	return result;
}

int descriptors_close_range(unsigned int first, unsigned int last, int flags)
{
	unsigned int ours = link_fd();
	long error = 0;

	if (ours < first || ours > last || !is_ours((int)ours))
		return (int)with_errno(RAW(close_range, first, last, flags));
	if (first < ours)
		error = RAW(close_range, first, ours - 1, flags);
	if (last > ours)
		error = error ?: RAW(close_range, ours + 1, last, flags);
	return (int)with_errno(error);
}

INTERPOSE(int, close_range, unsigned int first, unsigned int last, int flags)
{
	return descriptors_close_range(first, last, flags);
}

INTERPOSE(void, closefrom, int first)
{
	int ours = link_fd();

	if (first <= ours && is_ours(ours))
		for (; first <= ours; first++)
			if (first != ours)
				RAW(close, first);
	NEXT(closefrom)(first);
}

/* Sets errno if it has been made to fail. */
static bool may_duplicate(int fd)
{
	struct fake_file file = fake_file(fd);

	return !file.inode || !with_errno(link_call(FILE_CALL(DUPLICATE, file)));
}

INTERPOSE(int, dup, int fd)
{
	return may_duplicate(fd) ? NEXT(dup)(fd) : -1;
}

INTERPOSE(int, dup3, int fd, int number, int flags)
{
	if (is_ours(number))
		link_step_aside();
	return may_duplicate(fd) ? NEXT(dup3)(fd, number, flags) : -1;
}

INTERPOSE(int, dup2, int fd, int number)
{
	return fd == number ? NEXT(dup2)(fd, number) : interposed_dup3(fd, number, 0);
}

#define LAST_ARGUMENT(before)                   \
	({                                      \
		va_list list_;                  \
		void *value_;                   \
		va_start(list_, before);        \
		value_ = va_arg(list_, void *); \
		va_end(list_);                  \
		value_;                         \
	})

INTERPOSE(int, fcntl, int fd, int command, ...)
{
	void *argument = LAST_ARGUMENT(command);

	/* A program may count its descriptors this way. */
	if (is_ours(fd))
		return (int)with_errno(-EBADF);
	if ((command == F_DUPFD || command == F_DUPFD_CLOEXEC) && !may_duplicate(fd))
		return -1;
	return NEXT(fcntl)(fd, command, argument);
}
ALIAS(fcntl64, fcntl);

/* Those of type 'T', such as FIONBIO, are about the descriptor and not the device. */
INTERPOSE(int, ioctl, int fd, unsigned long number, ...)
{
	void *argument = LAST_ARGUMENT(number);
	struct fake_file file = fake_file(fd);
	int result;

	if (file.inode && _IOC_TYPE(number) != 'T')
		return (int)with_errno(request_ioctl(file, (uint32_t)number, argument));
	result = NEXT(ioctl)(fd, number, argument);
	if (result < 0 && errno == EBADF)
		closed_report(fd, 0);
	return result;
}

EXPORTED ssize_t interposed_read(int fd, void *data, size_t size) __asm__("read");

/* Reading the pipe gives the waiting its signals, its cancellation and its O_NONBLOCK. */
static ssize_t call_and_wait(enum call_type type, struct fake_file file, void *data, size_t size)
{
	bool reads = type == CALL_READ;

	for (char token;;) {
		struct exchange *exchange =
			FILE_CALL(WRITE, file, .values = { size }, .site = reads ? NO_SITE : 0);
		long result;

		exchange->call.type = type;
		result = link_call_with(exchange, data, reads ? 0 : size, data, reads ? size : 0);
		if (!exchange->reply.would_wait)
			return with_errno(result);
		result = NEXT(read)(file.fd, &token, 1);
		if (result <= 0)
			return result ?: with_errno(-EIO);
	}
}

INTERPOSE(ssize_t, write, int fd, const void *data, size_t size)
{
	struct fake_file file = fake_file(fd);

	if (!file.inode)
		return NEXT(write)(fd, data, size);
	return file.is_uverbs ? with_errno(request_write_to(file, data, size)) :
				call_and_wait(CALL_WRITE, file, (void *)data, size);
}

ssize_t interposed_read(int fd, void *data, size_t size)
{
	struct fake_file file = fake_file(fd);

	return file.inode ? call_and_wait(CALL_READ, file, data, size) : NEXT(read)(fd, data, size);
}

INTERPOSE(ssize_t, __read_chk, int fd, void *data, size_t size, size_t room)
{
	return size <= room ? interposed_read(fd, data, size) :
			      NEXT(__read_chk)(fd, data, size, room);
}

INTERPOSE(off_t, lseek, int fd, off_t offset, int whence)
{
	off_t result = NEXT(lseek)(fd, offset, whence);
	struct fake_file file = result < 0 ? fake_file(fd) : (struct fake_file){};

	return file.inode ? with_errno(link_call(FILE_CALL(SEEK, file, .site = NO_SITE,
							   .values = { offset, whence }))) :
			    result;
}
ALIAS(lseek64, lseek);

/* Not through fstat(), which a sanitizer may have taken, and may lead back to __fxstat(). */
int descriptors_stat(int fd, struct stat *status)
{
	struct fake_file file;
	struct stat fake;

	if (with_errno(RAW(fstat, fd, status)))
		return -1;
	file = fake_file_of(fd, status);
	if (!file.inode)
		return 0;
	if (with_errno(link_call_with(FILE_CALL(FSTAT, file, .site = NO_SITE), NULL, 0, &fake,
				      sizeof(fake))))
		return -1;
	status->st_mode = fake.st_mode;
	status->st_rdev = fake.st_rdev;
	return 0;
}

INTERPOSE(int, fstat, int fd, struct stat *status)
{
	return descriptors_stat(fd, status);
}
ALIAS(fstat64, fstat);

/* What programs call that were built before glibc 2.33. */
INTERPOSE(int, __fxstat, int version, int fd, struct stat *status)
{
	(void)version;
	return descriptors_stat(fd, status);
}
ALIAS(__fxstat64, __fxstat);

/* The other side of a pair is started once this side listens. */
INTERPOSE(int, listen, int fd, int backlog)
{
	int result = NEXT(listen)(fd, backlog);

	if (!result && gate_is_open())
		board->listens = true;
	return result;
}
