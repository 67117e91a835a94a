/*
 * RDMA devices: the kernel's struct ib_device. Each has its own objects, numbers and keys, and is
 * reached from an open file. Traffic stays within one, unless there is a network.
 */
#ifndef MOCK_DEVICE_H
#define MOCK_DEVICE_H

#include "mock/process.h"

#define UVERBS_MAJOR 231
#define FIRST_UVERBS_MINOR 192

enum link {
	LINK_INFINIBAND = 1,
	LINK_ROCE,
	LINK_IWARP,
	LINK_OTHER,
};

/* What a generation of hardware is known by. A member that is 0 is as in the newest. */
struct hardware {
	uint16_t vendor, device; /* on the PCI bus */
	unsigned int abi_version;
	enum link link;
};

/* See keys.c. */
struct key_table {
	struct key_holder **holders; /* by index */
	size_t count, capacity;
	size_t live, given, cursor;
	struct spare_key **pools;
};

struct device {
	unsigned int index;
	char name[24], node[16]; /* as in /sys/class/infiniband, and /dev/infiniband */
	const struct provider *provider;
	const struct driver *driver;
	const struct settings *settings;
	struct hardware hardware;
	uint64_t guid;
	uint16_t lid;
	uint64_t gid[2]; /* of its one port, in the host's byte order */
	bool removed, port_is_down;
	unsigned int host; /* as in struct kernel */

	struct list files, qps;
	struct key_table keys;
	uint64_t object_count;
	uint32_t numbers[OBJECT_TYPE_COUNT]; /* the latest that each type was given */
	void *driver_data;
};

extern struct device *devices;
extern unsigned int device_count;

#define for_each_device(each) \
	for (struct device * (each) = devices; (each) < &devices[device_count]; (each)++)

void device_add(const struct provider *provider, const struct driver *driver,
		const struct settings *settings);

/* As enum rdma_node_type. */
unsigned int device_node_type(const struct device *device);

void device_gid(const struct device *device, uint8_t gid[static 16]);

/* Whether packets to this LID, or to this @gid unless that is NULL, would reach another device. */
bool device_is_other(const struct device *device, uint16_t lid, const uint8_t *gid);

static inline uint64_t device_setting(const struct device *device, enum setting_id id)
{
	return settings_get(device->settings, id);
}

static inline bool generation_is(const struct device *device, enum generation generation)
{
	return device_setting(device, SETTING_GENERATION) == generation;
}

static inline bool has_ethernet(const struct device *device)
{
	return device->hardware.link == LINK_ROCE || device->hardware.link == LINK_IWARP;
}

static inline bool port_needs_grh(const struct device *device)
{
	return device->hardware.link == LINK_ROCE || (device->hardware.link == LINK_INFINIBAND &&
						      device_setting(device, SETTING_GRH_REQUIRED));
}

#endif
