/* The numbers by which a device knows its queues. */
#include "mock/uverbs/uverbs.h"

struct qp *qp_find(const struct device *device, uint32_t number)
{
	for_each_listed(qp, struct qp, &device->qps)
		if (qp->number == number)
			return qp;
	return NULL;
}

static void *find_numbered(const struct device *device, enum object_type type, uint32_t number)
{
	static_assert(offsetof(struct cq, number) == offsetof(struct srq, number),
		      "CQs and SRQs keep their numbers alike");

	for_each_listed(file, struct uverbs_file, &device->files) {
		for (size_t handle = 0; handle < file->capacity; handle++) {
			struct uobject *object = file->handles[handle];

			if (object && !object->dead && object->type == type &&
			    ((struct cq *)object)->number == number)
				return object;
		}
	}
	return NULL;
}

struct srq *srq_find(const struct device *device, uint32_t number)
{
	return find_numbered(device, OBJECT_SRQ, number);
}

uint32_t queue_next_number(struct device *device, enum object_type type)
{
	uint32_t number = 1;

	if (!device_setting(device, SETTING_REUSE_NUMBERS))
		return uobject_next_number(device, type);
	while (find_numbered(device, type, number))
		number++;
	return number;
}
