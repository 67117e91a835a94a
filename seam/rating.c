#include "seam/rating.h"

const char *const impact_names[IMPACT_COUNT + 1] = {
	[IMPACT_NONE] = "none",
	[IMPACT_ERRNO] = "wrong errno",
	[IMPACT_UNDEFINED] = "undefined behaviour",
	[IMPACT_WRONG_RESULT] = "wrong result",
	[IMPACT_LEAK] = "leak",
	[IMPACT_HANG] = "hang",
	[IMPACT_CRASH] = "crash",
	[IMPACT_WRONG_OBJECT] = "release of the wrong object",
	[IMPACT_CORRUPTION] = "memory corruption",
	[IMPACT_DEVICE_ACCESS] = "device access to freed memory",
	[IMPACT_REMOTE_ACCESS] = "wrong access by a remote peer",
	[IMPACT_KERNEL] = "kernel bug",
};
const char *const reach_names[REACH_COUNT + 1] = { "ordinary", "fault", "unusual" };
const char *const severity_names[SEVERITY_COUNT + 1] = { "note", "low", "medium", "high" };

enum severity severity_of(struct rating rating)
{
	if (rating.impact == IMPACT_NONE)
		return SEVERITY_NOTE;
	if (rating.impact < IMPACT_WRONG_RESULT || rating.reach == REACH_UNUSUAL)
		return SEVERITY_LOW;
	if (rating.impact < IMPACT_WRONG_OBJECT)
		return rating.reach == REACH_FAULT ? SEVERITY_LOW : SEVERITY_MEDIUM;
	return rating.reach == REACH_FAULT ? SEVERITY_MEDIUM : SEVERITY_HIGH;
}
