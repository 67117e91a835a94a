/* The parts of /sys, /dev and /proc that the libraries read, as flat tables of paths. */
#ifndef MOCK_FILES_FILESYSTEM_H
#define MOCK_FILES_FILESYSTEM_H

#include "mock/files/file.h"

#define HUGE_PAGE_COUNT "/sys/kernel/mm/hugepages/hugepages-2048kB/nr_hugepages"

/* One that is neither a file nor a device is a directory. A table ends with an empty row. */
struct node {
	const char *path;
	bool (*exists)(void); /* always, if NULL */
	/* A file, whose contents are fixed or vary */
	const char *text;
	const char *(*generate)(void);
	/* A device */
	unsigned int major, minor;
	struct file *(*open)(void);
	struct file *(*open_minor)(unsigned int minor);
	/* Where it leads, if it is also a symbolic link. What lies under it is listed both ways. */
	const char *link;
};

int filesystem_open(int directory, const char *path, int flags);
int filesystem_stat(int fd, const char *path, struct stat *status);
int filesystem_read_link(const char *path, bool resolve, char *target, size_t size);

/* Visits every node that exists. @text is NULL for a directory, and empty for a device. */
void filesystem_list(void (*visit)(const char *path, const char *text));

#endif
