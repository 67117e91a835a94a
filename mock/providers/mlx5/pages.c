/* mlx5: UARs, and the other pages that a context may map. */
#include "mock/providers/mlx5/mlx5.h"

struct uar {
	struct uobject object;
	uint32_t page_id;
};

/* A page offset holds the command in its second byte, and the index around it. */
struct map_entry *mlx5_add_entry(struct uverbs_file *file, unsigned int command,
				 struct buffer *buffer, uint32_t *index)
{
	struct map_entry *entry;

	*index = mlx5_file(file)->next_entry++;
	entry = map_entry_add(
		file, ((uint64_t)*index >> 8 << 16 | command << 8 | (*index & 0xff)) * PAGE_BYTES,
		buffer);
	if (entry)
		entry->special = true;
	return entry;
}

int fake_mlx5_alloc_uar(struct uverbs_file *file, struct uverbs_request *request)
{
	struct device *device = file->device;
	uint64_t type = request_get(request, FIELD_TYPE);
	struct map_entry *entry;
	struct uar *uar;
	uint32_t index;
	int error;

	if (type != MLX5_IB_UAPI_UAR_ALLOC_TYPE_NC &&
	    (type != MLX5_IB_UAPI_UAR_ALLOC_TYPE_BF || !device_setting(device, SETTING_BLUEFLAME)))
		return -EOPNOTSUPP;
	uar = UOBJECT_NEW(file, OBJECT_UAR, struct uar);
	uar->page_id = device_setting(device, SETTING_FIRST_UAR) +
		       uobject_next_number(device, OBJECT_UAR) - 1;
	entry = mlx5_add_entry(file, FIRST_ENTRY_COMMAND, buffer_new(PAGE_BYTES), &index);
	uar->object.entries[0] = entry;
	if (!entry)
		return -ENOMEM;
	error = uobject_commit(&uar->object, request, 0);
	if (error)
		return error;
	request_put(request, FIELD_OUT_OFFSET, entry->offset);
	request_put(request, FIELD_OUT_LENGTH, PAGE_BYTES);
	request_put(request, FIELD_OUT_NUMBER, uar->page_id);
	return 0;
}

bool mlx5_owns_uar(const struct uverbs_file *file, uint32_t page_id)
{
	for (size_t handle = 0; handle < file->capacity; handle++) {
		const struct uobject *object = file->handles[handle];

		if (object && object->type == OBJECT_UAR &&
		    ((const struct uar *)object)->page_id == page_id)
			return true;
	}
	return false;
}

bool mlx5_owns_legacy_register(const struct uverbs_file *file, uint32_t index)
{
	uint32_t page = index / REGISTERS_PER_PAGE;

	return index < DYNAMIC_REGISTERS &&
	       mlx5_file(file)->legacy_pages[page / 64] & BIT(page % 64);
}

/* uar_mmap(): how UAR pages were mapped before they became objects. */
static int check_legacy_uar(struct uverbs_file *file, unsigned int command, uint32_t index)
{
	const struct device *device = file->device;
	struct mlx5_file *context = mlx5_file(file);

	if (!device_setting(device, SETTING_BLUEFLAME) &&
	    (command == MLX5_IB_MMAP_WC_PAGE || command == MLX5_IB_MMAP_ALLOC_WC))
		return -EPERM;
	if (context->dynamic_uars)
		return -EINVAL;
	if (command != MLX5_IB_MMAP_ALLOC_WC)
		return (index & 0xff) < context->static_registers / REGISTERS_PER_PAGE ? 0 :
											 -EINVAL;
	if (!kernel_since(4, 16))
		return -ENOSYS;
	if (index >= DYNAMIC_REGISTERS / REGISTERS_PER_PAGE ||
	    mlx5_owns_legacy_register(file, index * REGISTERS_PER_PAGE))
		return -EINVAL;
	context->legacy_pages[index / 64] |= BIT(index % 64);
	return 0;
}

/* mlx5_ib_mmap() */
int fake_mlx5_mmap(struct uverbs_file *file, struct map_request *request)
{
	uint64_t page = request->offset / PAGE_BYTES;
	unsigned int command = page >> 8 & 0xff;
	uint32_t index = (page >> 16 & 0xff) << 8 | (page & 0xff);
	const struct map_entry *entry;
	int error;

	if (command == MLX5_IB_MMAP_GET_CONTIGUOUS_PAGES)
		return -ENOSYS;
	if (command >= MLX5_IB_MMAP_DEVICE_MEM || command == 4 || request->length != PAGE_BYTES)
		return -EINVAL;
	if (command == MLX5_IB_MMAP_CORE_CLOCK || command == MLX5_IB_MMAP_CLOCK_INFO)
		error = request->writable ? -EPERM : 0;
	else
		error = check_legacy_uar(file, command, index);
	if (error)
		return error;
	/* The entry is only there to free the page with the file. */
	entry = map_entry_add(file, NO_OFFSET, buffer_new(PAGE_BYTES));
	if (!entry)
		return -ENOMEM;
	request->buffer = entry->buffer;
	request->special = true;
	return 0;
}
