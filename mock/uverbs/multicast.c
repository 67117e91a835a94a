/* Multicast groups. Only a network sends packets to one. */
#include <string.h>

#include "mock/providers/driver.h"

#define FIRST_MULTICAST_LID 0xc000
#define PERMISSIVE_LID 0xffff

struct group {
	uint8_t gid[16];
	uint16_t lid;
	struct group *next;
};

/* Reads the group into @wanted, and finds where the QP's list has it, or else ends. */
static int find_group(struct uverbs_file *file, const struct uverbs_request *request,
		      struct group *wanted, struct group ***place)
{
	struct qp *qp;
	int error = qp_of_request(file, request, &qp);

	if (error)
		return error;
	*wanted = (struct group){ .lid = request_get(request, FIELD_LID) };
	request_read(request, FIELD_BODY, wanted->gid, sizeof(wanted->gid));
	*place = &qp->groups;
	while (**place && ((**place)->lid != wanted->lid ||
			   memcmp((**place)->gid, wanted->gid, sizeof(wanted->gid)) != 0))
		*place = &(**place)->next;
	/* ib_attach_mcast() and is_valid_mcast_lid(). It checks the type of a user's QP too. */
	if (wanted->gid[0] != 0xff || qp->type != IB_UVERBS_QPT_UD)
		return -EINVAL;
	return has_ethernet(file->device) || (wanted->lid >= FIRST_MULTICAST_LID &&
					      wanted->lid != PERMISSIVE_LID) ?
		       0 :
		       -EINVAL;
}

bool qp_is_in_group(const struct qp *qp, const uint8_t gid[static 16])
{
	const struct group *group = qp->groups;

	while (group && memcmp(group->gid, gid, sizeof(group->gid)) != 0)
		group = group->next;
	return group;
}

int attach_mcast(struct uverbs_file *file, struct uverbs_request *request)
{
	struct group *group = POOL_NEW(struct group), **place;
	int error = find_group(file, request, group, &place);

	if (!error && !*place)
		*place = group;
	return error;
}

int detach_mcast(struct uverbs_file *file, struct uverbs_request *request)
{
	struct group wanted, **place;
	int error = find_group(file, request, &wanted, &place);

	if (error || !*place)
		return error ?: -EINVAL;
	*place = (*place)->next;
	return 0;
}
