/*
 * What RDMA netlink tells of a device. libibverbs asks through libnl, so libnl is a boundary to
 * the kernel just as libc is. The libraries are built with libnl/ in its place.
 */
#ifndef SEAM_NETLINK_H
#define SEAM_NETLINK_H

#include <stdint.h>

struct netlink_device {
	const char *name, *node; /* such as siw0 and uverbs0 */
	uint64_t guid;
	uint32_t node_type, driver_id, abi_version;
	uint32_t major, minor;
};

/* NULL if netlink is not to answer, and the library is to read sysfs. */
const struct netlink_device *seam_netlink_device(void);

#endif
