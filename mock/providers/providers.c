#include "mock/providers/provider.h"

#define ROW(id, name) [PROVIDER_##id] = &provider_##name,

const struct provider *provider_find(enum provider_id id)
{
	static const struct provider *const providers[PROVIDER_COUNT] = { FOR_EACH_PROVIDER(ROW) };

	return providers[id];
}

struct hardware provider_hardware(void)
{
	const struct hardware *newest = machine.provider->hardware;
	const struct hardware *chosen = &newest[configured(SETTING_GENERATION)];

	return (struct hardware){ chosen->vendor ?: newest->vendor,
				  chosen->device ?: newest->device,
				  chosen->abi_version ?: newest->abi_version,
				  chosen->link ?: newest->link };
}

const struct netlink_device *provider_netlink_device(void)
{
	static struct netlink_device device;

	if (machine.device_removed || !provider_in(configured(SETTING_PROVIDER), FOUND_BY_NETLINK))
		return NULL;
	device = (struct netlink_device){
		.name = machine.provider->device_name,
		.node = "uverbs0",
		.guid = NODE_GUID,
		.node_type = node_type(),
		.driver_id = machine.provider->driver_id,
		.abi_version = provider_hardware().abi_version,
		.major = UVERBS_MAJOR,
		.minor = UVERBS_MINOR,
	};
	return &device;
}
