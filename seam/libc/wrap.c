/*
 * The functions of libc, as the libraries get them.
 *
 * A front end redirects every name that this file and wrap_heap.c define through WRAP() or ALIAS():
 * the linker does it with --wrap, and preload/ does it to shared objects as they load. Only the
 * libraries' calls are redirected: the harness and the sanitizers' interceptors keep the real libc.
 * Constructors run before any program, and what they allocate goes straight to libc.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/timerfd.h>

#include "seam/frame.h"
#include "seam/libc/libc.h"
#include "seam/libc/wrap.h"
#include "seam/threads/threads.h"

WRAP_VARIABLE(FILE *, stderr);

__attribute__((constructor(101))) static void open_messages(void)
{
	wrapped_stderr = seam_messages() ?: stderr;
}

WRAP(int, openat, int directory, const char *path, int flags, ...)
{
	seam_note_libc_call("openat");
	return SYSTEM_CALL(seam_open(directory, path, flags));
}
ALIAS(openat64, openat);

WRAP(int, open, const char *path, int flags, ...)
{
	seam_note_libc_call("open");
	return PAUSABLE(open, SYSTEM_CALL(seam_open(AT_FDCWD, path, flags)));
}
ALIAS(open64, open);

WRAP(int, close, int fd)
{
	return PAUSABLE(close, SYSTEM_CALL(seam_close(fd)));
}

WRAP(int, dup, int fd)
{
	seam_note_libc_call("dup");
	return SYSTEM_CALL(seam_duplicate(fd, 0));
}

WRAP(int, fcntl, int fd, int command, ...)
{
	va_list arguments;
	int lowest;

	seam_note_libc_call("fcntl");
	if (command != F_DUPFD && command != F_DUPFD_CLOEXEC)
		return SYSTEM_CALL(-EINVAL);
	va_start(arguments, command);
	lowest = va_arg(arguments, int);
	va_end(arguments);
	return SYSTEM_CALL(seam_duplicate(fd, lowest));
}
ALIAS(fcntl64, fcntl);

WRAP(int, stat, const char *path, struct stat *status)
{
	return SYSTEM_CALL(seam_stat(AT_FDCWD, path, status));
}
ALIAS(stat64, stat);

WRAP(int, fstat, int fd, struct stat *status)
{
	return SYSTEM_CALL(seam_stat(fd, NULL, status));
}
ALIAS(fstat64, fstat);

WRAP(int, access, const char *path, int mode)
{
	struct stat status;

	(void)mode;
	return wrapped_stat(path, &status);
}

WRAP(ssize_t, readlink, const char *path, char *target, size_t size)
{
	return SYSTEM_CALL(seam_read_link(path, false, target, size));
}

WRAP(off_t, lseek, int fd, off_t offset, int whence)
{
	return SYSTEM_CALL(seam_seek(fd, offset, whence));
}
ALIAS(lseek64, lseek);

WRAP(ssize_t, read, int fd, void *data, size_t size)
{
	return PAUSABLE(read, SYSTEM_CALL(seam_read(fd, data, size)));
}

WRAP(ssize_t, write, int fd, const void *data, size_t size)
{
	seam_note_libc_call("write");
	return PAUSABLE(write, SYSTEM_CALL(seam_write(fd, data, size)));
}

WRAP(int, ioctl, int fd, unsigned long number, ...)
{
	va_list arguments;
	void *argument;

	seam_note_libc_call("ioctl");
	va_start(arguments, number);
	argument = va_arg(arguments, void *);
	va_end(arguments);
	return PAUSABLE(ioctl, SYSTEM_CALL(seam_ioctl(fd, number, argument)));
}

WRAP(FILE *, fopen, const char *path, const char *mode)
{
	FILE *stream;

	seam_note_libc_call("fopen");
	return SYSTEM_CALL(seam_fopen(&stream, path, mode)) ? NULL : stream;
}
ALIAS(fopen64, fopen);

WRAP(int, fclose, FILE *stream)
{
	return SYSTEM_CALL(seam_fclose(stream));
}

WRAP(DIR *, opendir, const char *path)
{
	DIR *directory;

	seam_note_libc_call("opendir");
	return SYSTEM_CALL(seam_opendir(&directory, path)) ? NULL : directory;
}

WRAP(struct dirent *, readdir, DIR *directory)
{
	return seam_readdir(directory);
}
ALIAS(readdir64, readdir);

WRAP(int, dirfd, DIR *directory)
{
	return seam_dirfd(directory);
}

WRAP(int, closedir, DIR *directory)
{
	return SYSTEM_CALL(seam_closedir(directory));
}

/* After a failed open the library waits up to 5 s for udev, with these five calls. */
WRAP(int, inotify_init1, int flags)
{
	seam_note_libc_call("inotify_init1");
	(void)flags;
	return SYSTEM_CALL(seam_open_waitable());
}

WRAP(int, inotify_add_watch, int fd, const char *path, uint32_t mask)
{
	struct stat status;

	(void)fd, (void)mask;
	return SYSTEM_CALL(seam_stat(AT_FDCWD, path, &status) ?: 1);
}

WRAP(int, timerfd_create, int clock, int flags)
{
	seam_note_libc_call("timerfd_create");
	(void)clock, (void)flags;
	return SYSTEM_CALL(seam_open_waitable());
}

WRAP(int, timerfd_settime, int fd, int flags, const struct itimerspec *time, struct itimerspec *old)
{
	struct stat status;

	(void)flags, (void)time, (void)old;
	return SYSTEM_CALL(seam_stat(fd, NULL, &status));
}

WRAP(int, poll, struct pollfd *fds, nfds_t count, int timeout)
{
	(void)timeout;
	return seam_poll(fds, count);
}

#ifndef SEAM_PRELOAD
/* librdmacm looks for ibacm, which does not run here. */
WRAP(int, socket, int family, int type, int protocol)
{
	(void)family, (void)type, (void)protocol;
	return SYSTEM_CALL(seam_open_socket());
}
#endif

WRAP(int, connect, int fd, const struct sockaddr *address, socklen_t size)
{
	(void)fd, (void)address, (void)size;
	return SYSTEM_CALL(-ECONNREFUSED);
}

/* rsockets asks for one just before it starts a thread. */
WRAP(int, socketpair, int family, int type, int protocol, int *fds)
{
	(void)family, (void)type, (void)protocol, (void)fds;
	return SYSTEM_CALL(-EMFILE);
}

WRAP(void *, mmap, void *address, size_t length, int protection, int flags, int fd, off_t offset)
{
	seam_note_libc_call("mmap");
	return PAUSABLE(mmap,
			SYSTEM_CALL(seam_mmap(&address, length, protection, flags, fd, offset))) ?
		       MAP_FAILED :
		       address;
}
ALIAS(mmap64, mmap);

WRAP(int, munmap, void *address, size_t length)
{
	return PAUSABLE(munmap, SYSTEM_CALL(seam_munmap(address, length)));
}

WRAP(int, madvise, void *address, size_t length, int advice)
{
	seam_note_libc_call("madvise");
	return PAUSABLE(madvise, SYSTEM_CALL(seam_madvise(address, length, advice)));
}

WRAP(int, shmget, key_t key, size_t size, int flags)
{
	seam_note_libc_call("shmget");
	return SYSTEM_CALL(key == IPC_PRIVATE ? seam_shmget(size, flags) : -EACCES);
}

WRAP(void *, shmat, int id, const void *hint, int flags)
{
	void *address;

	seam_note_libc_call("shmat");
	(void)flags;
	return SYSTEM_CALL(hint ? -EINVAL : seam_shmat(id, &address)) ? MAP_FAILED : address;
}

WRAP(int, shmdt, void *address)
{
	return SYSTEM_CALL(seam_shmdt(address));
}

WRAP(int, shmctl, int id, int command, struct shmid_ds *status)
{
	(void)status;
	return SYSTEM_CALL(command == IPC_RMID ? seam_shmremove(id) : -EINVAL);
}

WRAP(const char *, getenv, const char *name)
{
	return seam.backend ? seam_getenv(name) : NULL;
}

WRAP(void, __assert_fail, const char *condition, const char *file, unsigned int line,
     const char *function)
{
	(void)function;
	finding_assert_fatal(FINDING(ASSERTION_FAILS), "assert(%s) at %s:%u", condition,
			     basename(file), line);
}

WRAP(void, abort, void)
{
	finding_assert_fatal(FINDING(ABORT), "the library calls abort()");
}
