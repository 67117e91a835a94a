/* mlx5: VARs, packet pacing, operations on device memory, and the driver's own queries. */
#include "mock/providers/mlx5/devx.h"

#define FIRST_COMPLETION_EQ 0x10
#define PACING_CONTEXT_BYTES 48
#define DM_OPERATIONS 2 /* increment, and test and set */

int fake_mlx5_alloc_var(struct uverbs_file *file, struct uverbs_request *request)
{
	struct uobject *var = UOBJECT_NEW(file, OBJECT_VAR, struct uobject);
	uint32_t index;
	int error;

	/* The one flag is for a device that emulates others. */
	if (request_get(request, FIELD_FLAGS))
		return request_get(request, FIELD_FLAGS) == 1 ? -EOPNOTSUPP : -EINVAL;
	var->entries[0] = mlx5_add_entry(file, FIRST_ENTRY_COMMAND, buffer_new(PAGE_BYTES), &index);
	error = uobject_commit(var, request, var->entries[0] ? 0 : -ENOMEM);
	if (error)
		return error;
	request_put(request, FIELD_OUT_OFFSET, var->entries[0]->offset);
	request_put(request, FIELD_OUT_LENGTH, PAGE_BYTES);
	request_put(request, FIELD_OUT_NUMBER, uobject_next_number(file->device, OBJECT_VAR));
	return 0;
}

int fake_mlx5_alloc_pacing(struct uverbs_file *file, struct uverbs_request *request)
{
	int error;

	if (!mlx5_file(file)->devx || request_size(request, FIELD_BODY) > PACING_CONTEXT_BYTES ||
	    request_get(request, FIELD_FLAGS) & ~MLX5_IB_UAPI_PP_ALLOC_FLAGS_DEDICATED_INDEX)
		return -EINVAL;
	error = uobject_commit(UOBJECT_NEW(file, OBJECT_PACING, struct uobject), request, 0);
	if (!error)
		request_put(request, FIELD_OUT_NUMBER,
			    uobject_next_number(file->device, OBJECT_PACING));
	return error;
}

/* Each operation has pages of its own. A store to them does nothing here. */
int fake_mlx5_map_dm_op(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t operation = request_get(request, FIELD_TYPE), page;
	struct map_entry **entry;
	struct dm *dm;
	uint32_t index;
	int error = uobject_find(file, request, FIELD_HANDLE, OBJECT_DM, &dm);

	if (error || operation >= DM_OPERATIONS)
		return error ?: -EOPNOTSUPP;
	entry = &dm->object.entries[1 + operation];
	if (!*entry)
		*entry = mlx5_add_entry(file, MLX5_IB_MMAP_DEVICE_MEM, buffer_new(dm->reserved),
					&index);
	if (!*entry)
		return -ENOMEM;
	page = (*entry)->offset / PAGE_BYTES;
	request_put(request, FIELD_OUT_OFFSET, dm->offset);
	request_put(request, FIELD_OUT_NUMBER, page >> 16 << 8 | (page & 0xff));
	return 0;
}

int fake_mlx5_query_eqn(struct uverbs_file *file, struct uverbs_request *request)
{
	uint64_t vector = request_get(request, FIELD_VECTOR);

	if (vector >= file->device->driver->num_comp_vectors)
		return -EINVAL;
	request_put(request, FIELD_OUT_NUMBER, FIRST_COMPLETION_EQ + vector);
	return 0;
}

/* bfregn_to_uar_index(), for a register of a page that was mapped before UARs became objects */
int fake_mlx5_query_uar(struct uverbs_file *file, struct uverbs_request *request)
{
	uint32_t index = request_get(request, FIELD_INDEX);

	if (!mlx5_owns_legacy_register(file, index))
		return -EINVAL;
	request_put(request, FIELD_OUT_NUMBER,
		    device_setting(file->device, SETTING_FIRST_UAR) + index / REGISTERS_PER_PAGE);
	return 0;
}

/* Only a port in switchdev mode has anything to tell. */
int fake_mlx5_query_vport(struct uverbs_file *file, struct uverbs_request *request)
{
	(void)file;
	if (request_get(request, FIELD_PORT) != 1)
		return -EINVAL;
	request_put(request, FIELD_OUT_BODY, 0);
	return 0;
}

int fake_mlx5_query_direct_path(struct uverbs_file *file, struct uverbs_request *request)
{
	static const char path[] = "/devices/pci0008:00/0008:00:00.0/0008:01:00.0";

	if (!device_setting(file->device, SETTING_DATA_DIRECT))
		return -ENODEV;
	if (request_size(request, FIELD_OUT_BODY) < sizeof(path))
		return -ENOSPC;
	request_write(request, FIELD_OUT_BODY, path, sizeof(path));
	return 0;
}
