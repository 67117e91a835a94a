/* Multicast groups. The state of one is its id, whose destroy leaves it. */
#include "fuzz/ops/cm/cm.h"

static bool is_gone(const struct object *group)
{
	const struct object *id = group->resource->state;

	return !id->alive;
}

KIND(CM_GROUP, .noun = "group of a cm id", .prefix = "group", .c_type = "struct sockaddr *",
     .is_gone = is_gone);

static struct object *next_group(const struct object *id, int *index)
{
	while (*index < current->index) {
		struct object *group = model_object((*index)++);

		if (group && group->alive && group->kind == KIND_CM_GROUP &&
		    group->resource->state == id)
			return group;
	}
	return NULL;
}

/* The kernel refuses to destroy a QP that is in a group. */
void groups_link(const struct object *id, struct object *qp, struct object *event)
{
	struct object *group;

	for (int index = 0; (group = next_group(id, &index));)
		model_link(event ?: group, qp ?: group, USE_NEEDS);
}

static void join(struct step *step)
{
	struct object *id = object(step, "id"), *other;
	const struct id_state *state = id_state_of(id);
	const char *host = host_of(step);

	if (!cm_begin_bound(step))
		return;
	for (int index = 0; (other = next_group(id, &index));)
		if (skip_if(step, other->pointer == host, "the id is in that group"))
			return;
	unsure_if(step, true);
	if (!cm_returned(step,
			 CALL(step, rdma_join_multicast(id->pointer, IP_ADDRESS(host, 0), COOKIE))))
		return;
	made(step, (void *)host)->resource->state = id;
	if (state->qp || state->is_endpoint)
		model_link(step->result, state->qp ?: id, USE_NEEDS);
}

CM_OP(rdma_join_multicast, .number = 450, .summary = "join a group, and attach the id's QP to it",
      .makes = KIND_CM_GROUP, .convention = RETURNS_MINUS_ONE,
      .arguments = { CM_ID, CHOICE("host", 3, hosts, 4) },
      .source = "$new = IP_ADDRESS($host, 0);\n>rdma_join_multicast($id, $=, COOKIE)", .run = join);

static void leave(struct step *step)
{
	const struct object *group = object(step, "group"), *id = group->resource->state;

	/* It has no way to say that the QP is still attached. */
	step->unfaulted = true;
	if (!cm_begin(step) || skip_if(step, is_gone(group), "its id has been destroyed"))
		return;
	id_note_event(step, id->pointer);
	cm_returned(step,
		    CALL(step, rdma_leave_multicast(id->pointer, IP_ADDRESS(group->pointer, 0))));
}

CM_OP(rdma_leave_multicast, .number = 451, .summary = "leave it", .convention = RETURNS_MINUS_ONE,
      .arguments = { OBJECT("group", CM_GROUP, USE_ENDS) },
      .source = "rdma_leave_multicast(${group.id}, $group)", .run = leave);
