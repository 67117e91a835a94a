/*
 * The fake kernel: a backend that answers in this process, as Linux would.
 *
 * It validates requests as the kernel does and in the kernel's order. What it has no model of it
 * refuses, and counts. Its records live in the seam's pool, so a program's end frees them all.
 * Comments name the kernel function whose behaviour a piece models.
 */
#ifndef MOCK_MOCK_H
#define MOCK_MOCK_H

#include "mock/drm/drm.h"
#include "mock/nic/nic.h"

/* Boots the machine that @settings ask for, with one process. @host is as in struct kernel. */
void mock_begin(const struct settings *settings, const struct address_space *memory,
		unsigned int host);

extern const struct host_choice mock_host;
const char *mock_device_name(unsigned int index);
void mock_describe_device(const struct device *device, struct netlink_device *netlink);
bool mock_netlink_device(unsigned int index, struct netlink_device *netlink);
int mock_remove_device(unsigned int index);
unsigned int mock_removed_devices(void);
const char *mock_declined(void);
unsigned int mock_unmodelled(const char **first);

/* The members of a backend that are the same in any address space. */
#define MOCK_KERNEL                                                                        \
	.name = "mock", .host = &mock_host, .open = filesystem_open, .close = file_close,  \
	.duplicate = file_duplicate, .stat = filesystem_stat, .list = file_list,           \
	.read_link = filesystem_read_link, .seek = file_seek, .make_memfd = memfd_make,    \
	.read = file_read, .write = file_write, .ioctl = file_ioctl,                       \
	.implements = uverbs_implements, .fail_in_firmware = uverbs_fail_in_firmware,      \
	.mmap = file_mmap, .find_gpu = gpu_find, .export_cuda = nvidia_export,             \
	.device_name = mock_device_name, .netlink_device = mock_netlink_device,            \
	.progress = nic_progress, .work = &mock_work, .remove_device = mock_remove_device, \
	.removed_devices = mock_removed_devices, .declined = mock_declined,                \
	.unmodelled = mock_unmodelled

#endif
