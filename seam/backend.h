/*
 * A backend is the kernel behind the seam.
 *
 * Its functions mirror system calls, and return a negative errno on failure; none sets errno. It
 * injects no faults and raises no findings, so nothing ever unwinds through it.
 *
 * Locking: a backend takes no locks. The seam's front end makes one call into it at a time, and
 * that includes progress(). A front end for threaded programs must hold one lock around each.
 */
#ifndef SEAM_BACKEND_H
#define SEAM_BACKEND_H

#include <sys/stat.h>
#include <sys/types.h>

#include "abi/drm.h"
#include "abi/settings.h"
#include "abi/uverbs.h"
#include "seam/netlink.h"
#include "seam/state/snapshot.h"
#include "seam/work.h"

/* Asks for memory whose contents do not matter. Linux ignores the flag. */
#define MAP_UNFILLED 0x4000000

/* The most that the mock gives a library in one piece for its own use, which it may well fill. */
#define MAX_TOUCHED_BYTES (8UL << 20)

#define RISKY "it may make a driver warn, or worse; --risky allows that"
#define ON_THE_NETWORK "it would send packets, or take those of others; --risky allows that"

/* What was chosen, of all that a host has. */
struct host_choice {
	uint8_t port, gid_index; /* that connections use; port 0 forbids them */
	bool cuda_for_heap;	 /* an NVIDIA GPU stands in for the dma-heap */
	bool cautious;		 /* others depend on this kernel, so nothing RISKY is tried */
};

struct backend {
	const char *name;
	const struct host_choice *host;
	unsigned int poll_timeout_ms; /* milliseconds to wait for a completion */
	/* A real kernel stays as @machine says, does all work, and has limits that nobody told us
	 * of. */
	bool is_real;
	const struct settings *machine;

	/* Starts a program on a fresh machine. @settings outlives it. */
	void (*begin)(const struct settings *settings);
	/* Drops whatever the program left behind, outside the pool and the program state. */
	void (*end)(void);
	/* May be left out. Adds all of that to a snapshot; false if it cannot. */
	bool (*save)(struct snapshot *snapshot);

	int (*open)(int directory, const char *path, int flags);
	int (*close)(int fd);
	int (*duplicate)(int fd, int lowest);
	/* Of @fd itself if @path is NULL. */
	int (*stat)(int fd, const char *path, struct stat *status);
	/* Names entry @index of a directory; -ENOENT past the last. */
	int (*list)(int fd, unsigned int index, char *name, size_t size);
	/* The text of a symbolic link, or with @resolve the path that all links lead to. Returns
	 * its length. */
	int (*read_link)(const char *path, bool resolve, char *target, size_t size);
	off_t (*seek)(int fd, off_t offset, int whence);
	/* A memfd that cannot shrink, as udmabuf wants. */
	int (*make_memfd)(size_t size);
	ssize_t (*read)(int fd, void *data, size_t size);
	/* @request is the decoded form of a uverbs request, and NULL for anything else. */
	ssize_t (*write)(int fd, const void *data, size_t size, struct uverbs_request *request);
	int (*ioctl)(int fd, unsigned long number, void *argument, struct uverbs_request *request);
	/* Whether the kernel would get as far as running @request. Only then can it fail in other
	 * ways. */
	bool (*implements)(int fd, const struct uverbs_request *request);
	/* May be left out. Does the harm that @request does when the firmware fails it. */
	void (*fail_in_firmware)(int fd, const struct uverbs_request *request);

	int (*mmap)(void **address, size_t length, int protection, int flags, int fd, off_t offset);
	int (*munmap)(void *address, size_t length);
	int (*madvise)(void *address, size_t length, int advice);
	/* May be left out. Whether a device is mapped there, and not memory. */
	bool (*is_io)(const void *address);
	int (*shmget)(size_t size, int flags);
	int (*shmat)(int id, void **address);
	int (*shmdt)(void *address);
	int (*shmremove)(int id);

	/*
	 * Heap memory that starts on a page and shares none. Fork protection and pinning see it.
	 * Only memory that stays @untouched may be had in any size.
	 */
	void *(*allocate_pages)(size_t size, size_t alignment, bool untouched);
	void (*free_pages)(void *address, size_t size);

	/* The minor number of a node of the @nth GPU, from 0, that @driver runs; -ENODEV if there
	 * is none. */
	int (*find_gpu)(enum gpu_driver driver, unsigned int nth, bool render);
	/* A dma-buf of new memory on an NVIDIA GPU; -ENODEV if there is none. */
	int (*export_cuda)(size_t size);

	/* As libibverbs names RDMA device @index; NULL if there is no such device. */
	const char *(*device_name)(unsigned int index);
	/* See netlink.h. */
	bool (*netlink_device)(unsigned int index, struct netlink_device *device);

	/* Lets the devices work. A doorbell is a store that no seam sees. */
	void (*progress)(void);
	const struct work_operations *work; /* NULL for a real kernel */
	/* Unplugs a device under its users. -EOPNOTSUPP if the driver or the backend cannot. */
	int (*remove_device)(unsigned int index);
	/* May be left out. A bit for each that is gone. */
	unsigned int (*removed_devices)(void);
	/*
	 * Why it has refused, since it was last asked, something that a kernel would have done, as
	 * a reason for skipping the call. NULL if it has not.
	 */
	const char *(*declined)(void);
	/* How many requests it refused of itself, for want of a model or by a cap; and the first.
	 */
	unsigned int (*unmodelled)(const char **first);
};

#endif
