#include "abi/provider.h"

#include <fnmatch.h>
#include <string.h>

static const struct provider unknown = { .id = PROVIDER_COUNT,
					 .name = "unknown",
					 .oldest_kernel = RELEASE(6, 12),
					 .sure = MODEST_LIMITS(RC) };

#define ROW(name) &provider_##name,
const struct provider *const providers[PROVIDER_COUNT + 1] = { FOR_EACH_PROVIDER(ROW) & unknown };

const struct provider *provider_named(const char *name)
{
	enum provider_id id = 0;

	while (id < PROVIDER_COUNT && strcasecmp(name, providers[id]->name) != 0)
		id++;
	return providers[id];
}

const struct provider *provider_of_driver(uint32_t driver_id)
{
	enum provider_id id = 0;

	while (id < PROVIDER_COUNT && providers[id]->driver_id != driver_id)
		id++;
	return providers[id];
}

bool is_library_under_test(const char *file)
{
	for (enum provider_id id = 0; id < PROVIDER_COUNT; id++)
		if (providers[id]->library && strstr(file, providers[id]->library) == file)
			return true;
	return !fnmatch("@(*-rdmav*.so|lib@(ibverbs|drm|drm_*).so*)", file, FNM_EXTMATCH);
}
