/* Flow rules, and the counters that they feed. No packet ever matches one. */
#include <string.h>

#include "mock/providers/driver.h"

/* As in enum ibv_flow_spec_type, enum ibv_flow_attr_type and enum ibv_flow_flags. */
#define SPEC_ACTION_HANDLE 0x1002
#define SPEC_ACTION_COUNT 0x1003
#define ATTR_ALL_DEFAULT 1
#define ATTR_MC_DEFAULT 2
#define FLAG_DONT_TRAP BIT(1)
#define KNOWN_FLAGS (BIT(3) - 1)
#define MAX_SPECS 10

/* kern_spec_to_ib_spec_action() */
static int hold_counters(struct uobject *flow, const struct ib_uverbs_flow_spec_hdr *spec)
{
	struct uobject *counters;

	if (spec->size != sizeof(struct ib_uverbs_flow_spec_action_count))
		return -EINVAL;
	counters = uobject_at(flow->file,
			      ((const struct ib_uverbs_flow_spec_action_count *)spec)->handle);
	if (!counters || counters->type != OBJECT_COUNTERS)
		return -EINVAL;
	uobject_hold(flow, counters);
	return 0;
}

static int take_specs(struct uobject *flow, const struct ib_uverbs_flow_attr *attr)
{
	const char *at = (const char *)(attr + 1), *end = at + attr->size;
	int error = 0;

	for (unsigned int i = 0; i < attr->num_of_specs && !error; i++) {
		const struct ib_uverbs_flow_spec_hdr *spec = (const void *)at;

		if (end - at < (long)sizeof(*spec) || spec->size < sizeof(*spec) ||
		    end - at < spec->size || spec->reserved)
			return -EINVAL;
		if (spec->type == SPEC_ACTION_HANDLE)
			return unmodelled(-EINVAL, "a flow with an action object");
		if (spec->type == SPEC_ACTION_COUNT)
			error = hold_counters(flow, spec);
		at += spec->size;
	}
	return error ?: at == end ? 0 : -EINVAL;
}

/* ib_uverbs_ex_create_flow() */
int create_flow(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct ib_uverbs_flow_attr *attr = to_pointer(request_get(request, FIELD_BODY));
	const struct driver *driver = file->device->driver;
	struct uobject *flow = UOBJECT_NEW(file, OBJECT_FLOW, struct uobject);
	struct qp *qp;
	int error;

	if (!configured(SETTING_PRIVILEGED))
		return -EPERM;
	if (attr->flags & ~KNOWN_FLAGS || attr->num_of_specs > MAX_SPECS || attr->reserved[0] ||
	    attr->reserved[1] || attr->port != 1 ||
	    (attr->flags & FLAG_DONT_TRAP &&
	     (attr->type == ATTR_ALL_DEFAULT || attr->type == ATTR_MC_DEFAULT)))
		return -EINVAL;
	if (request_size(request, FIELD_BODY) < sizeof(*attr) + attr->size)
		return -ENOSPC;
	error = uobject_find(file, request, FIELD_HANDLE, OBJECT_QP, &qp);
	if (error || (qp->type != IB_UVERBS_QPT_UD && qp->type != IB_UVERBS_QPT_RAW_PACKET))
		return error ?: -EINVAL;
	if (!driver->create_flow)
		return unmodelled(-EOPNOTSUPP, "a flow on this provider");
	uobject_hold(flow, qp);
	error = take_specs(flow, attr) ?: driver->create_flow(flow, qp, attr, request);
	return uobject_commit(flow, request, error);
}

int create_counters(struct uverbs_file *file, struct uverbs_request *request)
{
	return uobject_commit(UOBJECT_NEW(file, OBJECT_COUNTERS, struct uobject), request, 0);
}

/* UVERBS_METHOD_COUNTERS_READ: only those that a flow feeds can be read. */
int read_counters(struct uverbs_file *file, struct uverbs_request *request)
{
	struct uobject *counters;
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_COUNTERS, &counters);

	if (error || !counters->users || request_get(request, FIELD_FLAGS) > 1)
		return error ?: -EINVAL;
	request_put(request, FIELD_OUT_BODY, 0);
	return 0;
}
