/*
 * Open files and the caller's descriptors.
 *
 * A file lives while a descriptor, a mapping or another kernel object holds a reference to it.
 * Descriptors exist only here, and their numbers mean nothing to the real kernel, unless the
 * process has a table of its own.
 */
#ifndef MOCK_FILES_FILE_H
#define MOCK_FILES_FILE_H

#include "mock/process.h"

struct buffer;
struct file;
struct map_request;

/* A function that is left out refuses, as the kernel does for a file without it. */
struct file_operations {
	ssize_t (*read)(struct file *file, void *data, size_t size);
	ssize_t (*write)(struct file *file, const void *data, size_t size,
			 struct uverbs_request *request);
	int (*ioctl)(struct file *file, unsigned long number, void *argument,
		     struct uverbs_request *request);
	/* Says which buffer to map, by filling in the rest of @request. */
	int (*mmap)(struct file *file, struct map_request *request);
	int (*list)(struct file *file, unsigned int index, char *name, size_t size);
	off_t (*seek)(struct file *file, off_t offset, int whence);
	/* As poll() would say. Without it, never. */
	bool (*is_readable)(struct file *file);
	void (*release)(struct file *file);
};

struct file {
	const struct file_operations *operations;
	unsigned int references;
	mode_t mode;
	dev_t device;
	void *outside; /* what stands for it in a real process, if anything does */
};

/* For a process whose descriptors are real. */
struct descriptor_table {
	struct file *(*lookup)(int fd);
	/* These two are as file_install() and file_close(), for the request that is being served.
	 */
	int (*install)(struct file *file);
	int (*withdraw)(int fd);
	void (*wake)(const struct file *file); /* there is one more thing to read */
	/* The pages of a real memfd that cannot shrink; NULL for any other descriptor. */
	struct buffer *(*share)(int fd, uint64_t offset, uint64_t size);
};

/* Returns @file, which starts with one reference. */
struct file *file_init(struct file *file, const struct file_operations *operations);
/* Gives the caller's reference to a new descriptor, or drops it on failure. */
int file_install(struct file *file);
/* NULL if @fd is not open. Takes no reference. */
struct file *file_lookup(int fd);
struct file *file_get(struct file *file);
void file_put(struct file *file);

void file_wake(const struct file *file);
int file_close(int fd);
int file_duplicate(int fd, int lowest);
ssize_t file_read(int fd, void *data, size_t size);
ssize_t file_write(int fd, const void *data, size_t size, struct uverbs_request *request);
int file_ioctl(int fd, unsigned long number, void *argument, struct uverbs_request *request);
int file_mmap(void **address, size_t length, int protection, int flags, int fd, off_t offset);
off_t file_seek(int fd, off_t offset, int whence);
int file_list(int fd, unsigned int index, char *name, size_t size);

#endif
