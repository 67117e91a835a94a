/* What all parts of the fake kernel share: the settings, and the count of what is not modelled. */
#ifndef MOCK_KERNEL_H
#define MOCK_KERNEL_H

#include <errno.h>

#include "mock/network.h"
#include "seam/backend.h"
#include "seam/state/pool.h"

struct kernel {
	const struct settings *settings;
	unsigned int release;
	unsigned int host;	/* its number on the network, from which its addresses follow */
	struct cm_ports *ports; /* which the hosts of a network share */
	bool met_limit;		/* of the mock's own */
	unsigned int unmodelled;
	char first_unmodelled[120];
};

extern struct kernel kernel;

static inline uint64_t configured(enum setting_id id)
{
	return settings_get(kernel.settings, id);
}

static inline bool kernel_since(unsigned int major, unsigned int minor)
{
	return kernel.release >= RELEASE(major, minor);
}

/* Notes that a kernel would have had room for what the mock refuses. Returns @error. */
static inline int too_large(int error)
{
	kernel.met_limit = true;
	return error;
}

/* For a limit that is the mock's own, unless the program has asked for it. Returns @error. */
static inline int past_limit(enum setting_id id, int error)
{
	return kernel.settings->given[id] ? error : too_large(error);
}

/* Counts a request that has no model here. Returns @error, with which it is refused. */
PRINTF_LIKE(2, 3) int unmodelled(int error, const char *format, ...);

#endif
