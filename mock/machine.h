/* What all parts of the fake kernel share: the settings, and the count of what is not modelled. */
#ifndef MOCK_MACHINE_H
#define MOCK_MACHINE_H

#include <errno.h>

#include "seam/backend.h"
#include "seam/pool.h"

struct provider;

struct machine {
	const struct settings *settings;
	const struct provider *provider;
	unsigned int release;
	bool device_removed;
	unsigned int unmodelled;
	char first_unmodelled[120];
};

extern struct machine machine;

static inline uint64_t configured(enum setting_id id)
{
	return settings_get(machine.settings, id);
}

static inline bool kernel_since(unsigned int major, unsigned int minor)
{
	return machine.release >= RELEASE(major, minor);
}

/* Counts a request that has no model here. Returns @error, with which it is refused. */
PRINTF_LIKE(2, 3) int unmodelled(int error, const char *format, ...);

#endif
