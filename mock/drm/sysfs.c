/* The GPUs' nodes in /dev/dri, and what libdrm reads of them in /sys. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mock/drm/drm.h"

#define BY_NUMBER "/sys/dev/char/226:"
#define BY_PLACE "/sys/devices/gpu"
#define NODES_PER_TABLE 48

/* A table for each GPU keeps lookups short. They never change, so they outlive the pool. */
struct table {
	struct node nodes[NODES_PER_TABLE];
	size_t count;
};

static struct table device_files, sysfs[GPU_COUNT];
static const struct drm_driver *tabled[GPU_COUNT]; /* the GPUs that those are of */
/* Not on the heap, where a leak checker would find them. */
static char texts[32768], *next;

__attribute__((format(printf, 1, 2))) static const char *lasting(const char *format, ...)
{
	size_t room = texts + sizeof(texts) - next;
	const char *text = next;
	va_list arguments;
	size_t length;

	va_start(arguments, format);
	length = vsnprintf(next, room, format, arguments);
	va_end(arguments);
	if (length >= room)
		abort();
	next += length + 1;
	return text;
}

static struct node *add(struct table *table, const char *folder, const char *name)
{
	if (table->count == NODES_PER_TABLE - 1)
		abort();
	table->nodes[table->count].path = lasting("%s%s", folder, name);
	return &table->nodes[table->count++];
}

static void add_device_folder(unsigned int gpu, const char *folder)
{
	const struct drm_driver *driver = gpus[gpu];
	struct table *table = &sysfs[gpu];

	add(table, folder, "")->link = lasting(BY_PLACE "%u", gpu);
	add(table, folder, "/subsystem")->link =
		driver->vendor ? "/sys/bus/pci" : "/sys/bus/platform";
	add(table, folder, "/drm");
	add(table, folder, lasting("/drm/card%u", gpu));
	add(table, folder, lasting("/drm/renderD%u", FIRST_RENDER_MINOR + gpu));
	if (!driver->vendor) {
		add(table, folder, "/uevent")->text =
			lasting("MODALIAS=platform:%s\n", gpu_driver_name(driver->id));
		return;
	}
	add(table, folder, "/uevent")->text = lasting("DRIVER=%s\nPCI_SLOT_NAME=0000:%02x:00.0\n",
						      gpu_driver_name(driver->id), 3 + gpu);
	add(table, folder, "/revision")->text = "0xc1\n";
	add(table, folder, "/vendor")->text = lasting("%#x\n", driver->vendor);
	add(table, folder, "/device")->text = lasting("%#x\n", driver->device);
	add(table, folder, "/subsystem_vendor")->text = lasting("%#x\n", driver->vendor);
	add(table, folder, "/subsystem_device")->text = "0x0001\n";
}

static void add_minor(unsigned int minor, const char *kind)
{
	unsigned int gpu = minor % FIRST_RENDER_MINOR;
	const char *folder = lasting(BY_NUMBER "%u", minor), *name = lasting("%s%u", kind, minor);
	struct node *node = add(&device_files, "/dev/dri/", name);

	node->major = DRM_MAJOR_NUMBER;
	node->minor = minor;
	node->open_minor = drm_open_minor;
	add(&sysfs[gpu], folder, "/uevent")->text =
		lasting("MAJOR=%u\nMINOR=%u\nDEVNAME=dri/%s\n", DRM_MAJOR_NUMBER, minor, name);
	add_device_folder(gpu, lasting("%s/device", folder));
}

static void build_tables(void)
{
	memcpy(tabled, gpus, sizeof(gpus));
	memset(sysfs, 0, sizeof(sysfs));
	device_files = (struct table){};
	next = texts;
	add(&device_files, "/dev/dri", "");
	for (unsigned int gpu = 0; gpu < GPU_COUNT && gpus[gpu]; gpu++) {
		add_minor(gpu, "card");
		add_minor(FIRST_RENDER_MINOR + gpu, "renderD");
		add_device_folder(gpu, lasting(BY_PLACE "%u", gpu));
	}
}

static const char *after(const char *path, const char *prefix)
{
	while (*prefix && *path == *prefix)
		path++, prefix++;
	return *prefix ? NULL : path;
}

const struct node *gpu_table(unsigned int index)
{
	if (!next || memcmp(tabled, gpus, sizeof(gpus)) != 0)
		build_tables();
	return index < GPU_COUNT ? sysfs[index].nodes : device_files.nodes;
}

const struct node *gpu_nodes(const char *path)
{
	const char *number = after(path, BY_NUMBER) ?: after(path, BY_PLACE);
	unsigned long gpu = number ? strtoul(number, NULL, 10) % FIRST_RENDER_MINOR : 0;

	if (number ? gpu >= GPU_COUNT : !after(path, "/dev/dri"))
		return NULL;
	return gpu_table(number ? gpu : GPU_COUNT);
}
