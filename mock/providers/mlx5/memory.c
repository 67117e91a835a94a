/* mlx5: registrations, device memory, DMA handles and UMEMs. */
#include "mock/providers/mlx5/mlx5.h"

#define DM_UNIT 64
#define DM_MAX_ALIGNMENT 12
#define ACCESS_READ_WRITE                                               \
	(IB_UVERBS_ACCESS_LOCAL_WRITE | IB_UVERBS_ACCESS_REMOTE_WRITE | \
	 IB_UVERBS_ACCESS_REMOTE_READ)
#define DM_ACCESS (ACCESS_READ_WRITE | IB_UVERBS_ACCESS_REMOTE_ATOMIC | IB_UVERBS_ACCESS_ZERO_BASED)
#define UMEM_ACCESS (ACCESS_READ_WRITE | IB_UVERBS_ACCESS_RELAXED_ORDERING)
/* The flags that can change without a new key: can_use_umr_rereg_access() */
#define ACCESS_IN_PLACE (UMEM_ACCESS | IB_UVERBS_ACCESS_REMOTE_ATOMIC)

/* The firmware decides how much of the BAR there is to map device memory through. */
#define BAR_BYTES(device) (2 * align_up(device_setting(device, SETTING_DEVICE_MEMORY), PAGE_BYTES))

/* ib_umem_find_best_pgsz() finds no page size for an empty range, or one whose IOVA wraps. */
static int check_translation(const struct mr_attr *attr)
{
	return attr->length && attr->iova + (attr->length - 1) >= attr->iova ? 0 : -EINVAL;
}

/* mlx5_ib_reg_user_mr() */
static int pin_user_memory(const struct device *device, struct pin **pin,
			   const struct mr_attr *attr)
{
	if (!(attr->access & IB_UVERBS_ACCESS_ON_DEMAND)) {
		int error = pin_memory(pin, attr->start, attr->length, attr->access);

		return error ?: check_translation(attr);
	}
	if (attr->dmah)
		return -EOPNOTSUPP;
	if (!attr->start && attr->length == UINT64_MAX &&
	    (attr->iova || device_setting(device, SETTING_ODP) != ODP_IMPLICIT))
		return -EINVAL;
	return pin_on_demand(pin, attr->start, attr->length, attr->access);
}

/* alloc_cacheable_mr(): keys are pooled by the size of their table, and by what UMR cannot change.
 */
static unsigned int pool_for(const struct mr_attr *attr)
{
	uint64_t pages = MAX(attr->length / PAGE_BYTES, 4);

	if (attr->dmah || attr->length == UINT64_MAX)
		return 0;
	return 2 * __builtin_ctzll(power_of_two_above(pages)) +
	       !!(attr->access & IB_UVERBS_ACCESS_RELAXED_ORDERING);
}

int fake_mlx5_reg_user_mr(struct mr *mr, const struct mr_attr *attr)
{
	const struct device *device = mr->holder.object.device;

	mr->pool = pool_for(attr);
	return pin_user_memory(device, &mr->holder.object.pins[0], attr);
}

/* mlx5_ib_reg_user_mr_dmabuf() */
int fake_mlx5_reg_dmabuf_mr(struct mr *mr, const struct mr_attr *attr)
{
	const struct device *device = mr->holder.object.device;
	uint64_t flags = request_get(attr->request, FIELD_DRIVER_FLAGS);
	int error;

	if (flags & ~MLX5_IB_UAPI_REG_DMABUF_ACCESS_DATA_DIRECT)
		return -EINVAL;
	mr->data_direct = flags;
	if (mr->data_direct && attr->iova % PAGE_BYTES)
		return -EOPNOTSUPP;
	if (mr->data_direct && !device_setting(device, SETTING_DATA_DIRECT))
		return -EINVAL;
	mr->pool = mr->data_direct ? 0 : pool_for(attr);
	error = pin_dmabuf(&mr->holder.object.pins[0], attr->fd, attr->start, attr->length,
			   attr->access, !mr->data_direct);
	return error ?: check_translation(attr);
}

int fake_mlx5_reg_dm_mr(struct mr *mr, const struct mr_attr *attr)
{
	const struct dm *dm = mr->dm;

	if (attr->access & ~DM_ACCESS)
		return -EINVAL;
	mr->holder.object.pins[0] =
		pin_buffer(dm->object.entries[0]->buffer, dm->offset + attr->start, attr->length);
	return 0;
}

/* mlx5_ib_rereg_user_mr(). What it cannot change in place becomes a new MR, with a new key. */
int fake_mlx5_rereg_mr(struct mr *mr, unsigned int flags, const struct mr_attr *attr)
{
	const struct device *device = mr->holder.object.device;
	struct pin **pin = &mr->holder.object.pins[0], *new_pin = NULL;
	bool in_place = !((mr->holder.access ^ attr->access) & ~ACCESS_IN_PLACE);
	bool on_demand = attr->access & IB_UVERBS_ACCESS_ON_DEMAND;
	bool plain = !(*pin)->on_demand && !(*pin)->dmabuf;
	bool implicit = (*pin)->on_demand && (*pin)->length == UINT64_MAX;
	int error;

	if (mr->data_direct || mr->dmah)
		return -EOPNOTSUPP;
	if (!(flags & REREG_TRANSLATION)) {
		/* ib_umem_check_rereg(), which the stable releases of 6.12 have too */
		if (kernel_since(6, 12) && access_is_writable(attr->access) && !(*pin)->writable)
			return -EACCES;
		if (implicit ? !on_demand : !in_place && !plain)
			return -EOPNOTSUPP;
		if (implicit || !in_place)
			key_assign(&mr->holder, pool_for(attr));
		return 0;
	}

	error = pin_user_memory(device, &new_pin, attr);
	if (error) {
		pin_release(new_pin);
		return error;
	}
	/* can_use_umr_rereg_pas(): the key's translation table must be large enough. */
	if (!plain || on_demand || !in_place ||
	    power_of_two_above(attr->length / PAGE_BYTES) >
		    power_of_two_above(MAX(mr->holder.length / PAGE_BYTES, 4)))
		key_assign(&mr->holder, pool_for(attr));
	mr->holder.revoked = false;
	pin_release(*pin);
	*pin = new_pin;
	return 0;
}

/*
 * umr_rereg_pas() revokes the key before it does anything else, and __mlx5_ib_dereg_mr() stops
 * serving its page faults.
 */
void fake_mlx5_after_failure(struct uobject *object, enum verb verb)
{
	const struct pin *pin = object->pins[0];

	if (object->type == OBJECT_MR && (verb == VERB_REREG_MR || pin->on_demand))
		((struct key_holder *)object)->revoked = true;
}

/* get_prefetchable_mr(), and pagefault_mr() if the caller waits for it */
int fake_mlx5_advise_mr(const struct pd *pd, unsigned int advice, unsigned int flags,
			const struct ib_uverbs_sge *entry)
{
	const struct device *device = pd->object.device;
	const struct key_holder *holder = key_find(device, entry->lkey);
	const struct pin *pin;
	uint64_t offset;

	if (advice > IB_UVERBS_ADVISE_MR_ADVICE_PREFETCH_NO_FAULT)
		return -EOPNOTSUPP;
	if (!holder || holder->key != entry->lkey)
		return -ENOENT;
	if (holder->object.type != OBJECT_MR)
		return -EINVAL;
	pin = holder->object.pins[0];
	if (!pin->on_demand && (!pin->dmabuf || ((const struct mr *)holder)->data_direct))
		return -ENOENT;
	if (holder->object.pd != pd ||
	    (advice == IB_UVERBS_ADVISE_MR_ADVICE_PREFETCH_WRITE && !pin->writable))
		return -EPERM;
	if (!(flags & IB_UVERBS_ADVISE_MR_FLAG_FLUSH))
		return 0;
	if (entry->addr < holder->iova)
		return -EFAULT;
	if (pin->dmabuf)
		return 0;
	offset = entry->addr - holder->iova;
	if (pin->length != UINT64_MAX &&
	    !range_fits(offset, entry->length,
			align_up(pin->start + pin->length, PAGE_BYTES) - pin->start))
		return -EFAULT;
	if (advice == IB_UVERBS_ADVISE_MR_ADVICE_PREFETCH_NO_FAULT)
		return 0;
	return caller->memory->accessible(pin->start + offset, entry->length,
					  advice == IB_UVERBS_ADVISE_MR_ADVICE_PREFETCH_WRITE,
					  false) ?
		       0 :
		       -EFAULT;
}

static void release_dm(struct uobject *object)
{
	struct mlx5_device *data = object->device->driver_data;

	data->memory_used -= ((struct dm *)object)->reserved;
	data->bar_used -= align_up(((struct dm *)object)->reserved, PAGE_BYTES);
}

static void put_dm_place(struct uverbs_request *request, const struct dm *dm)
{
	request_put(request, FIELD_OUT_OFFSET, dm->offset);
	request_put(request, FIELD_OUT_NUMBER, dm->page_index);
}

/* handle_alloc_dm_memic(). The other types are for software steering, which the device lacks. */
int fake_mlx5_alloc_dm(struct dm *dm, struct uverbs_request *request)
{
	const struct device *device = dm->object.device;
	uint64_t alignment = request_get(request, FIELD_ALIGNMENT);
	uint64_t size = align_up(dm->length, DM_UNIT);
	struct mlx5_device *data = device->driver_data;

	if (request_get(request, FIELD_TYPE) != MLX5_IB_UAPI_DM_TYPE_MEMIC)
		return configured(SETTING_PRIVILEGED) ? -EOPNOTSUPP : -EPERM;
	if (!device_setting(device, SETTING_DEVICE_MEMORY))
		return -EOPNOTSUPP;
	if (!size || alignment > DM_MAX_ALIGNMENT)
		return -EINVAL;
	if (!range_fits(data->memory_used, size, device_setting(device, SETTING_DEVICE_MEMORY)) ||
	    !range_fits(data->bar_used, align_up(size, PAGE_BYTES), BAR_BYTES(device)))
		return -ENOMEM;
	dm->object.entries[0] = mlx5_add_entry(dm->object.file, MLX5_IB_MMAP_DEVICE_MEM,
					       buffer_new(size), &dm->page_index);
	if (!dm->object.entries[0])
		return -ENOMEM;
	/* The firmware may put the memory anywhere in the pages that the driver set aside. */
	if (device_setting(device, SETTING_DM_OFFSET))
		dm->offset = align_down(align_up(size, PAGE_BYTES) - size, BIT(alignment));
	dm->reserved = size;
	dm->object.release = release_dm;
	data->memory_used += size;
	data->bar_used += align_up(size, PAGE_BYTES);
	put_dm_place(request, dm);
	return 0;
}

int fake_mlx5_query_dm(struct uverbs_file *file, struct uverbs_request *request)
{
	struct dm *dm;
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_DM, &dm);

	if (error)
		return error;
	put_dm_place(request, dm);
	request_put(request, FIELD_OUT_LENGTH, dm->length);
	return 0;
}

/* A steering tag needs both a CPU and a memory type. */
int fake_mlx5_alloc_dmah(const struct uverbs_request *request)
{
	return request_has(request, FIELD_HINT) &&
			       request_has(request, FIELD_CPU) == request_has(request, FIELD_TYPE) ?
		       0 :
		       -EINVAL;
}

/* devx_umem_find_best_pgsize(). Pages are taken to be scattered, so no larger size than theirs
 * fits. */
static int check_page_sizes(const struct uverbs_request *request, const struct pin *pin)
{
	uint64_t sizes = request_has(request, FIELD_PAGE_SIZES) ?
				 request_get(request, FIELD_PAGE_SIZES) :
				 PAGE_BYTES;
	uint64_t largest = pin->buffer ? 0 :
					 MIN(page_size_in(caller, pin->start, pin->length),
					     power_of_two_above(pin->length));

	return sizes & (2 * MAX(largest, PAGE_BYTES) - PAGE_BYTES) && pin->length ? 0 : -EINVAL;
}

int fake_mlx5_reg_umem(struct uverbs_file *file, struct uverbs_request *request)
{
	struct device *device = file->device;
	uint64_t start = request_get(request, FIELD_ADDRESS),
		 length = request_get(request, FIELD_LENGTH);
	uint64_t access = request_get(request, FIELD_ACCESS);
	struct uobject *umem;
	int error;

	if (!mlx5_file(file)->devx || access & ~UMEM_ACCESS)
		return -EINVAL;
	error = check_access(device, access);
	if (error)
		return error;
	umem = &UOBJECT_NEW(file, OBJECT_UMEM, struct mlx5_umem)->object;
	if (request_has(request, FIELD_FD))
		error = pin_dmabuf(&umem->pins[0], (int)request_get(request, FIELD_FD), start,
				   length, access, false);
	else
		error = pin_memory(&umem->pins[0], start, length, access);
	error = uobject_commit(umem, request, error ?: check_page_sizes(request, umem->pins[0]));
	if (error)
		return error;
	((struct mlx5_umem *)umem)->id = uobject_next_number(device, OBJECT_UMEM);
	request_put(request, FIELD_OUT_NUMBER, ((struct mlx5_umem *)umem)->id);
	return 0;
}
