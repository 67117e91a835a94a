/*
 * What RDMA netlink tells of a device. libibverbs asks through libnl, so libnl is a boundary to
 * the kernel just as libc is. The libraries are built with headers/netlink/ in its place.
 */
#ifndef SEAM_NETLINK_H
#define SEAM_NETLINK_H

#include <stdbool.h>
#include <stdint.h>

struct netlink_device {
	unsigned int index;	 /* it stays the same when another device goes */
	const char *name, *node; /* as in /sys/class/infiniband, and /dev/infiniband */
	uint64_t guid;
	uint32_t node_type, driver_id, abi_version;
	uint32_t major, minor;
};

/* The first device from @index on, if there is one. With none at all, the library is to read sysfs.
 */
bool seam_netlink_device(unsigned int index, struct netlink_device *device);
/* Whether the kernel says that it does. libibverbs then leaves fork tracking off. */
bool seam_copies_on_fork(void);

/* Which of a program's threads is running. They are all one thread of the system. */
#define SEAM_THREADS 4
unsigned int seam_thread(void);

#endif
