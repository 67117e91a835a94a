/* Building flow rules, and naming multicast groups. */
#ifndef FUZZ_HELPERS_FLOW_H
#define FUZZ_HELPERS_FLOW_H

#include <string.h>

#include <infiniband/verbs.h>

struct flow_rule {
	struct ibv_flow_attr attr;
	struct ibv_flow_spec specs[16]; /* room for them; each follows the last at once */
};

/* Adds a spec that matches everything, and returns it. */
static inline void *add_spec(struct flow_rule *rule, enum ibv_flow_spec_type type, size_t size)
{
	struct ibv_flow_spec spec = { .hdr = { type, size } };
	void *place = (char *)rule + rule->attr.size;

	rule->attr.size += size;
	rule->attr.num_of_specs++;
	return memcpy(place, &spec, size);
}

static inline void add_counters(struct flow_rule *rule, struct ibv_counters *counters)
{
	struct ibv_flow_spec_counter_action spec = { IBV_FLOW_SPEC_ACTION_COUNT, sizeof(spec),
						     counters };

	memcpy(add_spec(rule, spec.type, sizeof(spec)), &spec, sizeof(spec));
}

struct multicast {
	struct ibv_qp *qp;
	union ibv_gid gid;
	uint16_t lid;
};

/* In ff0e::/16, the global scope. */
static inline struct multicast multicast_group(struct ibv_qp *qp, uint16_t number, uint16_t lid)
{
	return (struct multicast){ qp,
				   { { 0xff, 0x0e, [14] = number >> 8, [15] = number & 0xff } },
				   lid };
}

#endif
