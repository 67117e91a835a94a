/* A DRM node: which ioctls exist, and what a GPU says about itself. */
#include <string.h>

#include "mock/drm/drm.h"

/* Two run amdgpu, because libdrm_amdgpu must tell them apart. */
const struct drm_driver *gpus[GPU_COUNT] = { &drm_amdgpu, &drm_i915, &drm_radeon, &drm_vgem,
					     &drm_amdgpu };

static PROGRAM_STATE bool has_master[GPU_COUNT];

static struct drm_file *drm_file_of(struct file *file)
{
	return CONTAINER_OF(file, struct drm_file, file);
}

/* drm_copy_field(): the length always, and as much as there is room for, with no NUL. */
static void copy_field(char *to, __kernel_size_t *length, const char *text)
{
	if (to)
		copy_to_user((uintptr_t)to, text, MIN(*length, strlen(text)));
	*length = strlen(text);
}

static int get_version(struct drm_file *file, void *argument)
{
	const struct drm_driver *driver = file->driver;
	struct drm_version *version = argument;

	version->version_major = driver->major;
	version->version_minor = driver->minor;
	version->version_patchlevel = 0;
	copy_field(version->name, &version->name_len, gpu_driver_name(driver->id));
	copy_field(version->date, &version->date_len, "0");
	copy_field(version->desc, &version->desc_len, driver->description);
	return 0;
}

/* drm_getcap(). vgem has no display, and so answers only the capabilities that need none. */
static int get_capability(struct drm_file *file, void *argument)
{
	struct drm_get_cap *capability = argument;

	capability->value = 0;
	if (capability->capability == DRM_CAP_PRIME)
		capability->value = DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT;
	else if (capability->capability != DRM_CAP_DUMB_BUFFER)
		return unmodelled(-EINVAL, "DRM capability %llu", capability->capability);
	else if (file->driver->id == GPU_VGEM)
		return -EOPNOTSUPP;
	else
		capability->value = 1;
	return 0;
}

static int get_client(struct drm_file *file, void *argument)
{
	struct drm_client *client = argument;

	if (client->idx)
		return -EINVAL;
	client->auth = file->authenticated;
	return 0;
}

static const struct drm_ioctl core_ioctls[] = {
	{ DRM_IOCTL_VERSION, get_version },
	{ DRM_IOCTL_GET_CAP, get_capability },
	{ DRM_IOCTL_GET_CLIENT, get_client, .card_only = true },
	{},
};

static const struct drm_ioctl *find_ioctl(const struct drm_ioctl *row, unsigned long number)
{
	while (row && row->handler && row->number != (uint32_t)number)
		row++;
	return row && row->handler ? row : NULL;
}

static int handle_ioctl(struct file *base, unsigned long number, void *argument,
			struct uverbs_request *request)
{
	struct drm_file *file = drm_file_of(base);
	const struct drm_ioctl *row =
		find_ioctl(core_ioctls, number) ?: find_ioctl(gem_ioctls, number);

	(void)request;
	if (!row)
		row = find_ioctl(file->driver->ioctls, number);
	if (!row)
		return unmodelled(-EINVAL, "%s ioctl %#lx", gpu_driver_name(file->driver->id),
				  number);
	if (!argument)
		return -EFAULT;
	return row->card_only && !file->is_card ? -EACCES : row->handler(file, argument);
}

static void release(struct file *base)
{
	struct drm_file *file = drm_file_of(base);

	gem_close_all(file);
	if (file->is_master)
		has_master[file->gpu] = false;
}

static const struct file_operations operations = { .ioctl = handle_ioctl,
						   .mmap = gem_map,
						   .release = release };

enum gpu_driver file_gpu(const struct file *file)
{
	return file->operations == &operations ?
		       CONTAINER_OF(file, struct drm_file, file)->driver->id :
		       GPU_NONE;
}

struct file *drm_open_minor(unsigned int minor)
{
	struct drm_file *file = POOL_NEW(struct drm_file);

	file->gpu = minor % FIRST_RENDER_MINOR;
	file->driver = gpus[file->gpu];
	file->is_card = minor < FIRST_RENDER_MINOR;
	file->is_master = file->is_card && !has_master[file->gpu];
	/* The first to open a card is its master. drm_file_alloc() trusts CAP_SYS_ADMIN too. */
	file->authenticated = file->is_master || configured(SETTING_PRIVILEGED);
	has_master[file->gpu] |= file->is_master;
	return file_init(&file->file, &operations);
}

int gpu_find(enum gpu_driver driver, unsigned int nth, bool render)
{
	for (int gpu = 0; gpu < GPU_COUNT; gpu++)
		if (gpus[gpu] && gpus[gpu]->id == driver && !nth--)
			return gpu + (render ? FIRST_RENDER_MINOR : 0);
	return -ENODEV;
}

void gpus_choose(enum gpu_driver driver)
{
	int gpu = gpu_find(driver, 0, false);
	const struct drm_driver *chosen = gpu < 0 ? NULL : gpus[gpu];

	memset(gpus, 0, sizeof(gpus));
	gpus[0] = chosen;
}
