/* GEM objects: handles, names, PRIME, dumb buffers and mappings. */
#include "mock/drm/drm.h"

#define FIRST_MAP_OFFSET BIT(32)

static PROGRAM_STATE struct gem *objects;
static PROGRAM_STATE uint64_t offsets_used;

static struct gem *new_object(unsigned int gpu, struct buffer *buffer)
{
	struct gem *gem = POOL_NEW(struct gem);

	gem->gpu = gpu;
	gem->buffer = buffer;
	gem->next = objects;
	objects = gem;
	return gem;
}

static uint32_t add_handle(struct drm_file *file, struct gem *gem)
{
	uint32_t handle = 1;

	while (gem_lookup(file, handle))
		handle++;
	file->handles = pool_grow(file->handles, &file->capacity, handle, sizeof(*file->handles));
	file->handles[handle] = (struct gem_handle){ gem };
	gem->handles++;
	if (gem->buffer)
		buffer_get(gem->buffer);
	return handle;
}

struct gem *gem_lookup(const struct drm_file *file, uint32_t handle)
{
	return handle < file->capacity ? file->handles[handle].gem : NULL;
}

int gem_create(struct drm_file *file, uint64_t size, uint32_t *handle)
{
	struct buffer *buffer = size ? buffer_new_untouched(size) : NULL;

	if (size && !buffer)
		return -ENOMEM;
	*handle = add_handle(file, new_object(file->gpu, buffer));
	buffer_put(buffer);
	return 0;
}

/* drm_gem_handle_delete() */
static int delete_handle(struct drm_file *file, uint32_t handle)
{
	struct gem *gem = gem_lookup(file, handle);

	if (!gem)
		return -EINVAL;
	file->handles[handle] = (struct gem_handle){};
	buffer_put(gem->buffer);
	if (--gem->handles)
		return 0;
	gem->name = 0;
	if (gem->dmabuf)
		file_put(&gem->dmabuf->file);
	gem->dmabuf = NULL;
	return 0;
}

void gem_close_all(struct drm_file *file)
{
	for (uint32_t handle = 1; handle < file->capacity; handle++)
		delete_handle(file, handle);
}

/* Both GEM_CLOSE and DESTROY_DUMB start with the handle. */
static int close_handle(struct drm_file *file, void *argument)
{
	return delete_handle(file, *(const uint32_t *)argument);
}

static struct gem *named(unsigned int gpu, uint32_t name)
{
	struct gem *gem = objects;

	while (gem && (gem->gpu != gpu || gem->name != name))
		gem = gem->next;
	return name ? gem : NULL;
}

static int give_name(struct drm_file *file, void *argument)
{
	struct drm_gem_flink *flink = argument;
	struct gem *gem = gem_lookup(file, flink->handle);
	uint32_t name = 1;

	if (!file->authenticated)
		return -EACCES;
	if (!gem)
		return -ENOENT;
	while (!gem->name && named(file->gpu, name))
		name++;
	flink->name = gem->name = gem->name ?: name;
	return 0;
}

/* Unlike a PRIME import, this makes a new handle each time. */
static int open_name(struct drm_file *file, void *argument)
{
	struct drm_gem_open *open = argument;
	struct gem *gem = named(file->gpu, open->name);

	if (!file->authenticated)
		return -EACCES;
	if (!gem)
		return -ENOENT;
	open->handle = add_handle(file, gem);
	open->size = gem->buffer ? gem->buffer->size : gem->user_bytes;
	return 0;
}

/* drm_prime_add_buf_handle() */
static void note_shared(struct drm_file *file, uint32_t handle)
{
	if (!file->handles[handle].shared)
		file->handles[handle].shared = ++file->shares;
}

/* drm_prime_lookup_buf_handle(). A handle that was never exported or imported is not found. */
static uint32_t first_shared(const struct drm_file *file, const struct dmabuf *dmabuf)
{
	uint32_t first = 0;

	for (uint32_t handle = 1; handle < file->capacity; handle++) {
		const struct gem_handle *entry = &file->handles[handle];

		if (entry->shared && entry->gem->dmabuf == dmabuf &&
		    (!first || entry->shared < file->handles[first].shared))
			first = handle;
	}
	return first;
}

/* drm_gem_prime_handle_to_fd(). Every export of an object is the same open file. */
static int export_handle(struct drm_file *file, void *argument)
{
	struct drm_prime_handle *prime = argument;
	struct gem *gem = gem_lookup(file, prime->handle);
	int fd;

	if (prime->flags & ~(DRM_CLOEXEC | DRM_RDWR))
		return -EINVAL;
	if (!gem)
		return -ENOENT;
	if (gem->cannot_export)
		return -EPERM;
	if (!gem->dmabuf) {
		gem->dmabuf = dmabuf_export(gem->buffer);
		gem->dmabuf->exporter = gem;
		gem->dmabuf->read_only = !(prime->flags & DRM_RDWR);
		gem->dmabuf->map_refusal = gem->cannot_map ? -EINVAL : 0;
		gem->dmabuf->pin_refusal = gem->cannot_pin ? -EINVAL : 0;
	}
	note_shared(file, prime->handle);
	fd = file_install(file_get(&gem->dmabuf->file));
	if (fd < 0)
		return fd;
	prime->fd = fd;
	return 0;
}

/* drm_gem_prime_fd_to_handle() */
static int import_descriptor(struct drm_file *file, void *argument)
{
	struct drm_prime_handle *prime = argument;
	struct dmabuf *dmabuf;
	struct gem *gem;
	int error = dmabuf_lookup(prime->fd, &dmabuf);

	if (error)
		return error;
	prime->handle = first_shared(file, dmabuf);
	if (prime->handle)
		return 0;
	if (dmabuf->revoked)
		return unmodelled(-EOPNOTSUPP, "a GPU importing a NIC's device memory");
	gem = dmabuf->exporter;
	if (!gem || gem->gpu != file->gpu) {
		gem = new_object(file->gpu, dmabuf->buffer);
		gem->imported = true;
	}
	if (!gem->dmabuf)
		gem->dmabuf = CONTAINER_OF(file_get(&dmabuf->file), struct dmabuf, file);
	prime->handle = add_handle(file, gem);
	note_shared(file, prime->handle);
	return 0;
}

static uint64_t pitch_of(const struct drm_driver *driver, uint64_t width, uint64_t pixel_bytes)
{
	if (driver->pitch_alignment)
		return align_up(width * pixel_bytes, driver->pitch_alignment);
	if (pixel_bytes < ARRAY_SIZE(driver->width_alignments))
		width = align_up(width, driver->width_alignments[pixel_bytes]);
	return width * pixel_bytes;
}

/* drm_mode_create_dumb() */
static int create_dumb(struct drm_file *file, void *argument)
{
	struct drm_mode_create_dumb *dumb = argument;
	uint64_t row = (dumb->bpp + 7ULL) / 8 * dumb->width;

	if (!row || !dumb->height || dumb->bpp > UINT32_MAX - 8 || row > UINT32_MAX ||
	    row * dumb->height > UINT32_MAX - PAGE_BYTES + 1)
		return -EINVAL;
	dumb->pitch = pitch_of(file->driver, dumb->width, (dumb->bpp + 7) / 8);
	dumb->size = align_up((uint64_t)dumb->pitch * dumb->height, PAGE_BYTES);
	return dumb->size ? gem_create(file, dumb->size, &dumb->handle) : -EINVAL;
}

int gem_map_offset(const struct drm_file *file, uint32_t handle, __u64 *offset)
{
	struct gem *gem = gem_lookup(file, handle);

	if (!gem)
		return -ENOENT;
	if (gem->cannot_map)
		return -EPERM;
	/* drm_gem_dumb_map_offset() sends the caller to the dma-buf. The real GPUs differ. */
	if (gem->imported)
		return file->driver->id == GPU_VGEM ?
			       -EINVAL :
			       unmodelled(-EINVAL, "mapping an imported GEM object");
	if (!gem->map_offset) {
		gem->map_offset = FIRST_MAP_OFFSET + offsets_used;
		offsets_used += gem->buffer->size;
	}
	*offset = gem->map_offset;
	return 0;
}

static int map_dumb(struct drm_file *file, void *argument)
{
	struct drm_mode_map_dumb *map = argument;

	return gem_map_offset(file, map->handle, &map->offset);
}

/* drm_gem_mmap(): only from its start, and only for a file that has a handle for it. */
int gem_map(struct file *base, struct map_request *request)
{
	const struct drm_file *file = CONTAINER_OF(base, struct drm_file, file);

	for (uint32_t handle = 1; handle < file->capacity; handle++) {
		const struct gem *gem = file->handles[handle].gem;

		if (gem && gem->map_offset && gem->map_offset == request->offset) {
			request->buffer = gem->buffer;
			request->special = true;
			return 0;
		}
	}
	for (const struct gem *gem = objects; gem; gem = gem->next)
		if (gem->gpu == file->gpu && gem->handles && gem->map_offset &&
		    gem->map_offset == request->offset)
			return -EACCES;
	return -EINVAL;
}

const struct drm_ioctl gem_ioctls[] = {
	{ DRM_IOCTL_GEM_CLOSE, close_handle },
	{ DRM_IOCTL_PRIME_HANDLE_TO_FD, export_handle },
	{ DRM_IOCTL_PRIME_FD_TO_HANDLE, import_descriptor },
	{ DRM_IOCTL_GEM_FLINK, give_name, .card_only = true },
	{ DRM_IOCTL_GEM_OPEN, open_name, .card_only = true },
	{ DRM_IOCTL_MODE_CREATE_DUMB, create_dumb, .card_only = true },
	{ DRM_IOCTL_MODE_MAP_DUMB, map_dumb, .card_only = true },
	{ DRM_IOCTL_MODE_DESTROY_DUMB, close_handle, .card_only = true },
	{},
};
