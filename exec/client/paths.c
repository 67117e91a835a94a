/*
 * Calls on paths. A fake device node is opened in the fake kernel. Any other fake path is turned
 * into one under the host's root/, so that every way of reading a file or a folder works on it.
 */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "exec/client/gate.h"
#include "mock/files/filesystem.h"

/* What the host has under these is hidden. */
static const char *const prefixes[] = {
	"/sys/class/infiniband", "/sys/class/misc/rdma_cm",
	"/sys/class/drm",	 "/sys/dev/char/226:",
	"/sys/devices/gpu",	 "/dev/infiniband",
	"/dev/char/231:",	 "/dev/dri",
	"/dev/dma_heap",	 "/dev/udmabuf",
};

static bool has_prefix(const char *path)
{
	for (size_t i = 0; path[0] == '/' && i < ARRAY_SIZE(prefixes); i++)
		if (!strncmp(path, prefixes[i], strlen(prefixes[i])))
			return true;
	return !strcmp(path, HUGE_PAGE_COUNT) && lends_huge_pages();
}

/* A sanitizer's own strncmp() may not be ready yet, so the gate is asked first. */
static bool is_fake(const char *path)
{
	if (!path || !gate_is_open() || !has_prefix(path))
		return false;
	board->looked = true;
	return true;
}

static const char *relocate(const char *path, char *buffer, size_t size)
{
	snprintf(buffer, size, "%s/root%s", exec_folder, path);
	return buffer;
}

#define RELOCATED_BYTES(path) (strlen(exec_folder) + sizeof("/root") + strnlen(path, PATH_MAX))
#define RELOCATED(path)                                                                           \
	(is_fake(path) ?                                                                          \
		 relocate(path, __builtin_alloca(RELOCATED_BYTES(path)), RELOCATED_BYTES(path)) : \
		 (path))

static bool stat_device(const char *path, struct stat *status)
{
	return is_fake(path) && !strncmp(path, "/dev/", strlen("/dev/")) &&
	       !link_call_with(CALL(STAT, .site = NO_SITE), path, strlen(path), status,
			       sizeof(*status)) &&
	       S_ISCHR(status->st_mode);
}

static int open_device(const char *path, int flags)
{
	struct exchange *exchange = CALL(OPEN, .values = { flags });

	if (with_errno(link_call_with(exchange, path, strlen(path), NULL, 0)) < 0)
		return -1;
	if (flags & O_NONBLOCK)
		RAW(fcntl, exchange->passed, F_SETFL, O_NONBLOCK);
	return fake_file_finish(exchange->passed, flags & O_CLOEXEC);
}

static ssize_t read_link(const char *path, bool resolve, char *target, size_t size)
{
	long length = link_call_with(CALL(READ_LINK, .site = NO_SITE, .values = { resolve }), path,
				     strlen(path), target, size);

	return with_errno(MIN(length, (long)size));
}

static mode_t mode_in(int flags, va_list arguments)
{
	return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(arguments, mode_t) : 0;
}

INTERPOSE(int, openat, int folder, const char *path, int flags, ...)
{
	struct stat status;
	va_list arguments;
	mode_t mode;

	if (stat_device(path, &status))
		return open_device(path, flags);
	va_start(arguments, flags);
	mode = mode_in(flags, arguments);
	va_end(arguments);
	return NEXT(openat)(folder, RELOCATED(path), flags, mode);
}
ALIAS(openat64, openat);
ALIAS(__openat_2, openat);
ALIAS(__openat64_2, openat);

INTERPOSE(int, open, const char *path, int flags, ...)
{
	va_list arguments;
	mode_t mode;

	va_start(arguments, flags);
	mode = mode_in(flags, arguments);
	va_end(arguments);
	return is_fake(path) ? interposed_openat(AT_FDCWD, path, flags, mode) :
			       NEXT(open)(path, flags, mode);
}
ALIAS(open64, open);
ALIAS(__open_2, open);
ALIAS(__open64_2, open);

INTERPOSE(FILE *, fopen, const char *path, const char *mode)
{
	return NEXT(fopen)(RELOCATED(path), mode);
}
ALIAS(fopen64, fopen);

/* A folder that has been removed has no entries at all. */
static DIR *open_nothing(DIR *(*open_folder)(const char *))
{
	char path[strlen(exec_folder) + sizeof("/XXXXXX")];
	DIR *folder;

	snprintf(path, sizeof(path), "%s/XXXXXX", exec_folder);
	folder = mkdtemp(path) ? open_folder(path) : NULL;
	rmdir(path);
	return folder;
}

/* Our own build of libibverbs has no list of providers, and would warn of that. */
INTERPOSE(DIR *, opendir, const char *path)
{
	DIR *folder = NEXT(opendir)(RELOCATED(path));

	if (!folder && errno == ENOENT && strstr(path, "/libibverbs.d") && gate_is_open())
		return open_nothing(NEXT(opendir));
	return folder;
}

INTERPOSE(int, scandir, const char *path, struct dirent ***entries, void *filter, void *compare)
{
	return NEXT(scandir)(RELOCATED(path), entries, filter, compare);
}
ALIAS(scandir64, scandir);

static int stat_at(int folder, const char *path, struct stat *status, int flags)
{
	if (path && !*path && fake_file(folder).inode)
		return descriptors_stat(folder, status);
	return stat_device(path, status) ?
		       0 :
		       (int)with_errno(RAW(newfstatat, folder, RELOCATED(path), status, flags));
}

INTERPOSE(int, fstatat, int folder, const char *path, struct stat *status, int flags)
{
	return stat_at(folder, path, status, flags);
}
ALIAS(fstatat64, fstatat);

INTERPOSE(int, stat, const char *path, struct stat *status)
{
	return stat_at(AT_FDCWD, path, status, 0);
}
ALIAS(stat64, stat);

INTERPOSE(int, lstat, const char *path, struct stat *status)
{
	return stat_at(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}
ALIAS(lstat64, lstat);

/* What programs call that were built before glibc 2.33. */
INTERPOSE(int, __xstat, int version, const char *path, struct stat *status)
{
	(void)version;
	return stat_at(AT_FDCWD, path, status, 0);
}
ALIAS(__xstat64, __xstat);

INTERPOSE(int, __fxstatat, int version, int folder, const char *path, struct stat *status,
	  int flags)
{
	(void)version;
	return stat_at(folder, path, status, flags);
}
ALIAS(__fxstatat64, __fxstatat);

INTERPOSE(int, statx, int folder, const char *path, int flags, unsigned int mask, void *status)
{
	return NEXT(statx)(folder, RELOCATED(path), flags, mask, status);
}

INTERPOSE(int, access, const char *path, int mode)
{
	return NEXT(access)(RELOCATED(path), mode);
}

INTERPOSE(int, faccessat, int folder, const char *path, int mode, int flags)
{
	return NEXT(faccessat)(folder, RELOCATED(path), mode, flags);
}

INTERPOSE(ssize_t, readlink, const char *path, char *target, size_t size)
{
	return is_fake(path) ? read_link(path, false, target, size) :
			       NEXT(readlink)(path, target, size);
}
ALIAS(__readlink_chk, readlink);

INTERPOSE(char *, realpath, const char *path, char *target)
{
	char resolved[256] = "";

	/* Not NEXT(): libc has an older realpath() too, which refuses a NULL target. */
	if (!is_fake(path)) {
		char *real = canonicalize_file_name(path);

		if (!real || !target)
			return real;
		memcpy(target, real, strlen(real) + 1);
		free(real);
		return target;
	}
	if (read_link(path, true, resolved, sizeof(resolved) - 1) < 0)
		return NULL;
	return target ? memcpy(target, resolved, strlen(resolved) + 1) : strdup(resolved);
}
ALIAS(__realpath_chk, realpath);
