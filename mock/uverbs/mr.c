/* Memory regions. */
#include "mock/providers/driver.h"

#define ACCESS_BASIC 0xff
#define ACCESS_FLUSH (IB_UVERBS_ACCESS_FLUSH_GLOBAL | IB_UVERBS_ACCESS_FLUSH_PERSISTENT)
#define ACCESS_OF_DMABUF                                                  \
	(IB_UVERBS_ACCESS_LOCAL_WRITE | IB_UVERBS_ACCESS_REMOTE_READ |    \
	 IB_UVERBS_ACCESS_REMOTE_WRITE | IB_UVERBS_ACCESS_REMOTE_ATOMIC | \
	 IB_UVERBS_ACCESS_RELAXED_ORDERING)

/* ib_check_mr_access() */
int check_access(const struct device *device, unsigned int access)
{
	unsigned int known = ACCESS_BASIC;

	if (kernel_since(5, 6))
		known |= IB_UVERBS_ACCESS_OPTIONAL_RANGE;
	if (kernel_since(6, 2))
		known |= ACCESS_FLUSH;
	if (access & (IB_UVERBS_ACCESS_REMOTE_WRITE | IB_UVERBS_ACCESS_REMOTE_ATOMIC) &&
	    !(access & IB_UVERBS_ACCESS_LOCAL_WRITE))
		return -EINVAL;
	if (access & ~known)
		return -EINVAL;
	if (access & (IB_UVERBS_ACCESS_ON_DEMAND | ACCESS_FLUSH) &
	    ~(device->driver->capable_access ? device->driver->capable_access(device) : 0))
		return -EOPNOTSUPP;
	return 0;
}

static bool same_page_offset(const struct mr_attr *attr)
{
	return attr->start % PAGE_BYTES == attr->iova % PAGE_BYTES;
}

static int register_device_memory(struct mr *mr, struct mr_attr *attr)
{
	const struct device *device = mr->holder.object.device;
	struct dm *dm;
	int error = uobject_find(mr->holder.object.file, attr->request, FIELD_DM, OBJECT_DM, &dm);

	if (error)
		return error;
	if (!(attr->access & IB_UVERBS_ACCESS_ZERO_BASED))
		return -EINVAL;
	error = check_access(device, attr->access);
	if (error)
		return error;
	if (!range_fits(attr->start, attr->length, dm->length))
		return -EINVAL;
	mr->dm = uobject_hold(&mr->holder.object, dm);
	return device->driver->reg_dm_mr(mr, attr);
}

static int register_dmabuf(struct mr *mr, struct mr_attr *attr)
{
	const struct device *device = mr->holder.object.device;
	const struct uverbs_request *request = attr->request;
	int error;

	if (!device->driver->reg_dmabuf_mr)
		return -EOPNOTSUPP;
	if (!request_has(request, FIELD_OFFSET) || request_has(request, FIELD_ADDRESS))
		return -EINVAL;
	if (!same_page_offset(attr) || attr->access & ~ACCESS_OF_DMABUF)
		return -EINVAL;
	error = check_access(device, attr->access);
	return error ?: device->driver->reg_dmabuf_mr(mr, attr);
}

static int register_memory(struct mr *mr, struct mr_attr *attr)
{
	const struct device *device = mr->holder.object.device;
	const struct uverbs_request *request = attr->request;

	attr->start = request_get(request, FIELD_ADDRESS);
	if (!request_has(request, FIELD_ADDRESS) || request_has(request, FIELD_OFFSET) ||
	    !same_page_offset(attr))
		return -EINVAL;
	return check_access(device, attr->access) ?:
		       (device->driver->reg_user_mr ?: plain_reg_user_mr)(mr, attr);
}

static void release(struct uobject *object)
{
	key_release((struct key_holder *)object);
}

static void set_reach(struct mr *mr, const struct mr_attr *attr)
{
	mr->holder.iova = attr->iova;
	mr->holder.length = attr->length;
	mr->holder.access = attr->access;
}

static void put_keys(struct uverbs_request *request, const struct mr *mr)
{
	request_put(request, FIELD_OUT_LKEY, mr->holder.key);
	request_put(request, FIELD_OUT_RKEY, mr->holder.key);
}

int reg_mr(struct uverbs_file *file, struct uverbs_request *request)
{
	struct mr_attr attr = {
		.start = request_get(request, FIELD_OFFSET),
		.length = request_get(request, FIELD_LENGTH),
		.iova = request_get(request, FIELD_IOVA),
		.access = request_get(request, FIELD_ACCESS),
		.fd = (int)request_get(request, FIELD_FD),
		.request = request,
	};
	struct uobject *dmah = NULL;
	struct pd *pd;
	struct mr *mr;
	int error = uobject_find(file, request, FIELD_PD, OBJECT_PD, &pd);

	if (!error && request_has(request, FIELD_DMAH))
		error = uobject_find(file, request, FIELD_DMAH, OBJECT_DMAH, &dmah);
	if (error)
		return error;
	attr.dmah = dmah;
	mr = UOBJECT_NEW(file, OBJECT_MR, struct mr);
	mr->holder.object.release = release;
	uobject_set_pd(&mr->holder.object, pd);
	mr->dmah = uobject_hold(&mr->holder.object, dmah);

	if (request_has(request, FIELD_DM))
		error = register_device_memory(mr, &attr);
	else if (request_has(request, FIELD_FD))
		error = register_dmabuf(mr, &attr);
	else
		error = register_memory(mr, &attr);
	error = uobject_commit(&mr->holder.object, request, error);
	if (error)
		return error;
	set_reach(mr, &attr);
	key_assign(&mr->holder, mr->pool);
	put_keys(request, mr);
	return 0;
}

/* ib_uverbs_rereg_mr() */
int rereg_mr(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	unsigned int flags = request_get(request, FIELD_FLAGS);
	struct mr_attr attr = {
		.start = request_get(request, FIELD_ADDRESS),
		.length = request_get(request, FIELD_LENGTH),
		.iova = request_get(request, FIELD_IOVA),
		.access = request_get(request, FIELD_ACCESS),
		.request = request,
	};
	struct pd *pd = NULL;
	struct mr *mr;
	int error;

	if (!device->driver->rereg_mr || flags & ~(REREG_TRANSLATION | REREG_PD | REREG_ACCESS))
		return -EOPNOTSUPP;
	if (!flags || (flags & REREG_TRANSLATION && !same_page_offset(&attr)))
		return -EINVAL;
	error = uobject_find(file, request, FIELD_HANDLE, OBJECT_MR, &mr);
	if (error)
		return error;
	if (mr->dm)
		return -EINVAL;
	if (flags & REREG_ACCESS)
		error = check_access(device, attr.access);
	else
		attr.access = mr->holder.access;
	if (!error && flags & REREG_PD)
		error = uobject_find(file, request, FIELD_PD, OBJECT_PD, &pd);
	if (error)
		return error;
	if (!(flags & REREG_TRANSLATION)) {
		attr.start = mr->holder.object.pins[0] ? mr->holder.object.pins[0]->start : 0;
		attr.length = mr->holder.length;
		attr.iova = mr->holder.iova;
	}

	error = device->driver->rereg_mr(mr, flags, &attr);
	if (error)
		return error;
	if (pd)
		uobject_set_pd(&mr->holder.object, pd);
	set_reach(mr, &attr);
	put_keys(request, mr);
	return 0;
}

int query_mr(struct uverbs_file *file, struct uverbs_request *request)
{
	struct mr *mr;
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_MR, &mr);

	if (error)
		return error;
	put_keys(request, mr);
	request_put(request, FIELD_OUT_LENGTH, mr->holder.length);
	request_put(request, FIELD_OUT_OFFSET, mr->holder.iova);
	return 0;
}

int advise_mr(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	const struct ib_uverbs_sge *entries = to_pointer(request_get(request, FIELD_BODY));
	size_t size = request_size(request, FIELD_BODY);
	uint64_t flags = request_get(request, FIELD_FLAGS);
	struct pd *pd;
	int error = uobject_find(file, request, FIELD_PD, OBJECT_PD, &pd);

	if (error)
		return error;
	if (!device->driver->advise_mr)
		return -EOPNOTSUPP;
	if (request_get(request, FIELD_ADVICE) > UINT32_MAX ||
	    flags & ~IB_UVERBS_ADVISE_MR_FLAG_FLUSH || size % sizeof(*entries))
		return -EINVAL;
	for (size_t i = 0; i < size / sizeof(*entries) && !error; i++)
		error = device->driver->advise_mr(pd, request_get(request, FIELD_ADVICE), flags,
						  &entries[i]);
	return error;
}
