/*
 * Events: what a successful request did to the kernel's state, in terms that do not depend on how
 * it was sent or on who answered it. The ledgers are fed by events alone.
 */
#ifndef ABI_EVENT_H
#define ABI_EVENT_H

#include "base/util.h"

enum object_type {
	OBJECT_NONE,
	OBJECT_PD,
	OBJECT_MR,
	OBJECT_MW,
	OBJECT_CQ,
	OBJECT_QP,
	OBJECT_DM,
	OBJECT_DMAH,
	OBJECT_UMEM,
	OBJECT_UAR,
	OBJECT_GEM,
	OBJECT_SRQ,
	OBJECT_AH,
	OBJECT_PAGE,
	OBJECT_XRCD,
	OBJECT_WQ,
	OBJECT_RWQ_TABLE,
	OBJECT_FLOW,
	OBJECT_COUNTERS,
	OBJECT_DEVX,
	OBJECT_VAR,
	OBJECT_PACING,
	OBJECT_MATCHER,
	OBJECT_FLOW_ACTION,
	OBJECT_ANCHOR,
	OBJECT_TYPE_COUNT
};

enum event_type {
	EVENT_NONE,
	EVENT_MADE,
	EVENT_CHANGED,
	EVENT_DESTROYED,
};

struct range {
	uint64_t start;
	uint64_t length;
};

#define MAX_PINS 8

struct event {
	enum event_type type;
	enum object_type object;
	uint32_t handle;
	int new_fd;	  /* or -1 */
	bool sets_paging; /* @on_demand is meaningful; otherwise the object stays as it was */
	bool on_demand;	  /* the device follows the process's page tables, so @pins pin nothing */
	bool sets_pins;	  /* @pins replace the object's earlier ones */
	bool moves_ring;  /* its one pin replaces the object's first */
	unsigned int pin_count;
	struct range pins[MAX_PINS]; /* the process's memory that the device can now reach */
};

static inline void event_pin(struct event *event, uint64_t start, uint64_t length)
{
	if (length)
		event->pins[event->pin_count++] = (struct range){ start, length };
}

const char *object_type_name(enum object_type type);

#endif
