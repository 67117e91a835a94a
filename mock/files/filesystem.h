/* The parts of /sys, /dev and /proc that the libraries read, as flat tables of paths. */
#ifndef MOCK_FILES_FILESYSTEM_H
#define MOCK_FILES_FILESYSTEM_H

#include "mock/device.h"
#include "mock/files/file.h"

#define HUGE_PAGE_COUNT "/sys/kernel/mm/hugepages/hugepages-2048kB/nr_hugepages"

/* A path with one of these in it is there once for each RDMA device that has not been removed. */
#define DEVICE_NAME "*"
#define DEVICE_NODE "#"
#define DEVICE_MINOR "%"

/* One that is neither a file nor a device is a directory. A table ends with an empty row. */
struct node {
	const char *path;
	/* These functions get the RDMA device that the path names, or NULL. */
	bool (*exists)(const struct device *device); /* always, if NULL */
	unsigned int since;			     /* the first release that has it */
	/* A file, whose contents are fixed or vary */
	const char *text;
	const char *(*generate)(const struct device *device);
	/* A device */
	unsigned int major, minor; /* an RDMA device's index is added */
	struct file *(*open)(struct device *device);
	struct file *(*open_minor)(unsigned int minor);
	/* Where it leads, if it is also a symbolic link. What lies under it is listed both ways. */
	const char *link;
};

extern const struct node system_nodes[];

int filesystem_open(int directory, const char *path, int flags);
int filesystem_stat(int fd, const char *path, struct stat *status);
int filesystem_read_link(const char *path, bool resolve, char *target, size_t size);

/* Visits every node that exists. @text is NULL for a directory, and empty for a device. */
void filesystem_list(void (*visit)(const char *path, const char *text));

#endif
