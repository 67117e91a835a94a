#include "mock/device.h"

#include <endian.h>
#include <string.h>

#include "mock/providers/driver.h"

#define FIRST_GUID 0x020000fffe000001
#define FIRST_IPV4_GID 0xffffc0000201 /* 192.0.2.1, as RoCE v2 writes it */
#define LINK_LOCAL_PREFIX (0xfe80ULL << 48)

PROGRAM_STATE struct device *devices;
PROGRAM_STATE unsigned int device_count;

static struct hardware hardware_of(const struct device *device)
{
	const struct hardware *newest = device->driver->hardware;
	const struct hardware *chosen = &newest[device_setting(device, SETTING_GENERATION)];

	return (struct hardware){ chosen->vendor ?: newest->vendor,
				  chosen->device ?: newest->device,
				  chosen->abi_version ?: newest->abi_version,
				  chosen->link ?: newest->link };
}

/* Each driver counts its own devices, as in ib_register_device(). */
static void name_device(struct device *device)
{
	char *digit = stpcpy(device->name, device->driver->device_prefix);

	*digit = '0';
	for (const struct device *earlier = devices; earlier < device; earlier++)
		*digit += earlier->driver == device->driver;
	*stpcpy(device->node, "uverbs") = (char)('0' + device->index);
}

void device_add(const struct provider *provider, const struct driver *driver,
		const struct settings *settings)
{
	struct device *device = &devices[device_count];
	unsigned int place = kernel.host * MAX_DEVICES + device_count;

	device->host = kernel.host;
	device->index = device_count++;
	device->provider = provider;
	device->driver = driver;
	device->settings = settings;
	device->hardware = hardware_of(device);
	if (provider->settings & SETTING(ETHERNET) && device_setting(device, SETTING_ETHERNET))
		device->hardware.link = LINK_ROCE;
	device->driver_data = pool_allocate(driver->device_data_size);
	name_device(device);

	device->guid = FIRST_GUID + place;
	device->lid = 1 + place;
	device->gid[0] = device->hardware.link == LINK_ROCE && !driver->mac_based_gid ?
				 0 :
				 LINK_LOCAL_PREFIX;
	device->gid[1] = device->gid[0] ? device->guid : FIRST_IPV4_GID + place;
}

unsigned int device_node_type(const struct device *device)
{
	static const uint8_t types[] = {
		[LINK_INFINIBAND] = 1, [LINK_ROCE] = 1, [LINK_IWARP] = 4, [LINK_OTHER] = 7
	};

	return types[device->hardware.link];
}

void device_gid(const struct device *device, uint8_t gid[static 16])
{
	const uint64_t halves[] = { htobe64(device->gid[0]), htobe64(device->gid[1]) };

	memcpy(gid, halves, sizeof(halves));
}

bool device_is_other(const struct device *device, uint16_t lid, const uint8_t *gid)
{
	for_each_device(other) {
		uint8_t its_gid[16];

		device_gid(other, its_gid);
		if (other != device &&
		    (gid ? !memcmp(gid, its_gid, sizeof(its_gid)) : lid == other->lid))
			return true;
	}
	return false;
}
