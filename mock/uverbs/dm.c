/* Device memory, and its export as a dma-buf. */
#include "mock/providers/driver.h"

int alloc_dm(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct device *device = file->device;
	struct dm *dm = UOBJECT_NEW(file, OBJECT_DM, struct dm);

	dm->length = request_get(request, FIELD_LENGTH);
	return uobject_commit(&dm->object, request, device->driver->alloc_dm(dm, request));
}

/* The dma-buf is for peer devices only, and is revoked when the memory is freed. */
int export_dmabuf(struct uverbs_file *file, struct uverbs_request *request)
{
	const struct map_entry *entry = map_entry_find(file, request_get(request, FIELD_OFFSET));
	struct dmabuf *dmabuf;
	int fd;

	if (!entry)
		return -EINVAL;
	dmabuf = dmabuf_export(entry->buffer);
	dmabuf->read_only = true;
	dmabuf->map_refusal = -EINVAL;
	dmabuf->pin_refusal = -EOPNOTSUPP;
	dmabuf->revoked = &entry->removed;
	fd = file_install(&dmabuf->file);
	if (fd < 0)
		return fd;
	request_put(request, FIELD_NEW_FD, fd);
	return 0;
}
