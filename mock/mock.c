#include "mock/mock.h"

#include "mock/cm/cm.h"
#include "mock/providers/driver.h"

const struct host_choice mock_host = { .port = 1 };

void mock_begin(const struct settings *settings, const struct address_space *memory,
		unsigned int host)
{
#define ROW(name) &driver_##name,
	static const struct driver *const drivers[PROVIDER_COUNT] = { FOR_EACH_PROVIDER(ROW) };

	kernel = (struct kernel){ .settings = settings,
				  .release = settings_release(settings),
				  .host = host };
	devices = pool_allocate(settings_devices(settings) * sizeof(*devices));
	caller = POOL_NEW(struct process);
	caller->memory = memory;
	for (unsigned int index = 0; index < settings_devices(settings); index++) {
		const struct provider *provider = settings_provider(settings, index);

		device_add(provider, drivers[provider->id], settings);
	}
}

const char *mock_device_name(unsigned int index)
{
	return index < device_count ? devices[index].name : NULL;
}

void mock_describe_device(const struct device *device, struct netlink_device *netlink)
{
	*netlink = (struct netlink_device){
		.index = device->index,
		.name = device->name,
		.node = device->node,
		.guid = device->guid,
		.node_type = device_node_type(device),
		.driver_id = device->provider->driver_id,
		.abi_version = device->hardware.abi_version,
		.major = UVERBS_MAJOR,
		.minor = FIRST_UVERBS_MINOR + device->index,
	};
}

/*
 * Netlink lists every device. It answers only if the kernel reports copy-on-fork, or if one of them
 * cannot be found without it.
 */
bool mock_netlink_device(unsigned int index, struct netlink_device *netlink)
{
	bool needed = configured(SETTING_COPY_ON_FORK), found = false;

	for_each_device(device) {
		needed |= provider_has(device->provider, CAP(NEEDS_NETLINK));
		if (found || device->removed || device->index < index)
			continue;
		found = true;
		mock_describe_device(device, netlink);
	}
	return needed && found;
}

int mock_remove_device(unsigned int index)
{
	int error = index < device_count ? uverbs_remove_device(&devices[index]) : -ENODEV;

	if (!error)
		cm_remove_device(&devices[index]);
	return error;
}

unsigned int mock_removed_devices(void)
{
	unsigned int removed = 0;

	for_each_device(device)
		removed |= device->removed << device->index;
	return removed;
}

const char *mock_declined(void)
{
	bool met = kernel.met_limit;

	kernel.met_limit = false;
	return met ? "it is too large for the mock" : NULL;
}

unsigned int mock_unmodelled(const char **first)
{
	*first = kernel.first_unmodelled;
	return kernel.unmodelled;
}
