/*
 * How bad a finding is. Its *impact* is what happens, and its *reach* is what it takes for that to
 * happen. Its severity follows from those two alone.
 */
#ifndef SEAM_RATING_H
#define SEAM_RATING_H

#include "base/util.h"

enum impact {
	IMPACT_NONE, /* of a note: odd, but it breaks no promise and loses nothing */
	IMPACT_ERRNO,
	IMPACT_UNDEFINED,
	IMPACT_WRONG_RESULT,
	IMPACT_LEAK,
	IMPACT_HANG,
	IMPACT_CRASH,
	IMPACT_WRONG_OBJECT,
	IMPACT_CORRUPTION,
	IMPACT_DEVICE_ACCESS,
	IMPACT_REMOTE_ACCESS, /* the only one in which a remote peer has a part */
	IMPACT_KERNEL,
	IMPACT_COUNT
};

enum reach {
	REACH_ORDINARY, /* no fault, sensible arguments, a current kernel */
	REACH_FAULT,	/* a failure that real systems give */
	REACH_UNUSUAL,	/* an absurd argument, an old kernel, a rare build */
	REACH_COUNT
};

enum severity {
	SEVERITY_NOTE,
	SEVERITY_LOW,
	SEVERITY_MEDIUM,
	SEVERITY_HIGH,
	SEVERITY_COUNT
};

struct rating {
	enum impact impact;
	enum reach reach;
};

extern const char *const impact_names[IMPACT_COUNT + 1],
	*const reach_names[REACH_COUNT + 1], *const severity_names[SEVERITY_COUNT + 1];

enum severity severity_of(struct rating rating);

#endif
