/*
 * *Incidents*: the faults of a cluster, as opposed to those of one call (seam/fault.h). Like those,
 * each kind has points that are numbered from 1.
 */
#ifndef EXEC_INCIDENT_H
#define EXEC_INCIDENT_H

#include "seam/work.h"

enum incident_kind {
	/* A point of these is a request in a send queue. */
	INCIDENT_COMPLETION,
	INCIDENT_LATE,
	INCIDENT_PEER,
	INCIDENT_PORT,

	INCIDENT_UNPLUG,  /* that too, or the moment after an object is made */
	INCIDENT_DESTROY, /* a destroy that the driver can refuse */
	INCIDENT_KIND_COUNT
};

struct incident {
	enum incident_kind kind;
	unsigned int nth;
	enum wc_status status; /* of a completion; 0 for the usual one */
};

static inline const char *incident_name(enum incident_kind kind)
{
	static const char *const names[INCIDENT_KIND_COUNT] = { "completion", "late",	"peer",
								"port",	      "unplug", "destroy" };

	return names[kind];
}

#endif
