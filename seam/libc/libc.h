/*
 * The seam's side of libc. A front end calls these in place of the real functions. As with system
 * calls, failure is a negative errno, or NULL from an allocator; only the front end sets errno.
 */
#ifndef SEAM_LIBC_LIBC_H
#define SEAM_LIBC_LIBC_H

#include <dirent.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>

#include "abi/drm.h"
#include "abi/uverbs.h"

/* heap.c */
enum allocation_flags {
	ALLOCATE_ZEROED = 1 << 0,
	/* Made by a program's own allocator callback, which must also see to fork protection. */
	ALLOCATE_FOR_CALLBACK = 1 << 1,
};

void *seam_allocate(size_t size, size_t alignment, unsigned int flags);
void *seam_reallocate(void *pointer, size_t size);
void seam_free(void *pointer, unsigned int flags);

/* files.c */
int seam_open(int directory, const char *path, int flags);
int seam_close(int fd);
int seam_duplicate(int fd, int lowest);
int seam_stat(int fd, const char *path, struct stat *status);
int seam_read_link(const char *path, bool resolve, char *target, size_t size);
off_t seam_seek(int fd, off_t offset, int whence);
int seam_make_memfd(size_t size);
int seam_export_cuda(size_t size);
ssize_t seam_read(int fd, void *data, size_t size);
/* A descriptor for waiting on: inotify or a timer. No wait on one ever takes time. */
int seam_open_waitable(void);
/* One that leads nowhere. */
int seam_open_socket(void);
int seam_poll(struct pollfd *fds, size_t count);
const char *seam_getenv(const char *name);

/* streams.c */
int seam_fopen(FILE **stream, const char *path, const char *mode);
int seam_fclose(FILE *stream);
int seam_opendir(DIR **directory, const char *path);
struct dirent *seam_readdir(DIR *directory);
int seam_dirfd(DIR *directory);
int seam_closedir(DIR *directory);
/* Stands in for stderr; what is written to it goes to the trace. */
FILE *seam_messages(void);
bool streams_any_open(void);
void streams_reset(void);

/* requests.c */
int seam_ioctl(int fd, unsigned long number, void *argument);
ssize_t seam_write(int fd, const void *data, size_t size);
/* For one that was decoded in another process. */
int seam_request(int fd, const struct uverbs_request *request);

/* buffers.c: the ioctls of DRM, dma-buf and the exporters */
int seam_buffer_ioctl(int fd, unsigned long number, void *argument);
/* Asks an open DRM node for its driver. */
enum gpu_driver seam_identify_gpu(int fd);

/* mappings.c */
int seam_mmap(void **address, size_t length, int protection, int flags, int fd, off_t offset);
int seam_munmap(void *address, size_t length);
int seam_madvise(void *address, size_t length, int advice);
int seam_shmget(size_t size, int flags);
int seam_shmat(int id, void **address);
int seam_shmdt(void *address);
int seam_shmremove(int id);

/* locks.c: called before the real function */
void seam_lock(const volatile void *lock);
void seam_unlock(const volatile void *lock);
void seam_destroy_lock(const volatile void *lock);

#endif
