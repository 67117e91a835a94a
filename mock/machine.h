/* What all parts of the fake kernel share: the settings, and the count of what is not modelled. */
#ifndef MOCK_MACHINE_H
#define MOCK_MACHINE_H

#include <errno.h>

#include "seam/backend.h"
#include "seam/state/pool.h"

struct provider;

struct machine {
	const struct settings *settings;
	const struct provider *provider;
	unsigned int release;
	bool device_removed;
	bool met_limit; /* of the mock's own */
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

/* Notes that a kernel would have had room for what the mock refuses. Returns @error. */
static inline int too_large(int error)
{
	machine.met_limit = true;
	return error;
}

/* For a limit that is the mock's own, unless the program has asked for it. Returns @error. */
static inline int past_limit(enum setting_id id, int error)
{
	return machine.settings->given[id] ? error : too_large(error);
}

/* Counts a request that has no model here. Returns @error, with which it is refused. */
PRINTF_LIKE(2, 3) int unmodelled(int error, const char *format, ...);

#endif
