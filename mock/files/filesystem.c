#include "mock/files/filesystem.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/sysmacros.h>

#include "base/sanitizer.h"
#include "mock/drm/drm.h"
#include "mock/files/dmabuf.h"
#include "mock/memory/memory.h"
#include "mock/providers/provider.h"

#define PATH_BYTES 256
#define VERBS "/sys/class/infiniband_verbs"
/* The device's name varies, so a lookup puts "*" in its place. */
#define DEVICES "/sys/class/infiniband/"
#define DEVICE DEVICES "*"

struct node_file {
	struct file file;
	const struct node *node;
	const char *text;
};

static bool device_present(void)
{
	return !machine.device_removed;
}

static bool has_system_heap(void)
{
	return kernel_since(5, 6);
}

static bool has_udmabuf(void)
{
	return kernel_since(4, 20);
}

static bool has_shared_heap(void)
{
	return kernel_since(7, 2) && configured(SETTING_CC_HEAP);
}

static const char *device_name(void)
{
	return machine.provider->device_name;
}

PRINTF_LIKE(1, 2) static const char *line_of(const char *format, ...)
{
	const size_t size = 64;
	char *text = pool_allocate(size);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, size, format, arguments);
	va_end(arguments);
	return text;
}

static const char *driver_abi(void)
{
	return line_of("%u\n", provider_hardware().abi_version);
}

static const char *node_kind(void)
{
	static const char *const names[] = {
		[1] = "1: CA\n", [4] = "4: RNIC\n", [7] = "7: unspecified\n"
	};

	return names[node_type()];
}

static bool has_modalias(void)
{
	return device_present() && provider_hardware().vendor;
}

static const char *modalias(void)
{
	struct hardware hardware = provider_hardware();

	return line_of("pci:v%08Xd%08Xsv%08Xsd00000000bc02sc07i00\n", hardware.vendor,
		       hardware.device, hardware.vendor);
}

static const char *huge_page_count(void)
{
	return line_of("%llu\n", (unsigned long long)configured(SETTING_HUGE_PAGES));
}

static const char *first_gid(void)
{
	return provider_hardware().link == LINK_ROCE ? "0000:0000:0000:0000:0000:ffff:c000:0201\n" :
						       "fe80:0000:0000:0000:0200:00ff:fe00:0001\n";
}

static ssize_t discard(struct file *file, const void *data, size_t size,
		       struct uverbs_request *request)
{
	(void)file, (void)data, (void)request;
	return (ssize_t)size;
}

static struct file *open_null(void)
{
	static const struct file_operations operations = { .write = discard };

	return file_init(POOL_NEW(struct file), &operations);
}

static const struct node nodes[] = {
	{ .path = VERBS },
	{ VERBS "/abi_version", .text = "6\n" },
	{ VERBS "/uverbs0", .exists = device_present },
	{ VERBS "/uverbs0/ibdev", device_present, .generate = device_name },
	{ VERBS "/uverbs0/dev", device_present, .text = "231:192\n" },
	{ VERBS "/uverbs0/abi_version", device_present, .generate = driver_abi },
	{ DEVICE, .exists = device_present },
	{ DEVICE "/node_type", device_present, .generate = node_kind },
	{ DEVICE "/node_guid", device_present, .text = "0200:00ff:fe00:0001\n" },
	{ DEVICE "/device/modalias", has_modalias, .generate = modalias },
	{ "/dev/infiniband/uverbs0", device_present, .open = uverbs_open, .major = UVERBS_MAJOR,
	  .minor = UVERBS_MINOR },
	{ "/dev/char/231:192", device_present, .open = uverbs_open, .major = UVERBS_MAJOR,
	  .minor = UVERBS_MINOR },
	{ .path = "/dev/char" },
	{ "/dev/null", .open = open_null, .major = 1, .minor = 3 },
	{ "/dev/dma_heap/system", has_system_heap, .open = dma_heap_open, .major = 249 },
	{ "/dev/dma_heap/system_cc_shared", has_shared_heap, .open = dma_heap_open, .major = 249,
	  .minor = 1 },
	{ "/proc/cpuinfo", .text = "processor\t: 0\ncpu family\t: 25\nmodel\t\t: 1\n" },
#ifndef MOCK_HOSTED
	{ "/proc/self/smaps", .generate = memory_smaps },
#endif
	{ DEVICE "/ports/1/gids/0", device_present, .generate = first_gid },
	{ "/dev/udmabuf", has_udmabuf, .open = udmabuf_open, .major = 10, .minor = 124 },
	/* Only other programs read these. */
	{ HUGE_PAGE_COUNT, .generate = huge_page_count },
	{ DEVICE "/board_id", device_present, .text = "verbsfuzz\n" },
	{ DEVICE "/fw_ver", device_present, .text = "28.40.1000\n" },
	{ DEVICE "/ports/1/pkeys/0", device_present, .text = "0xffff\n" },
	{},
};

static const struct node *table_of(const char *path)
{
	return gpu_nodes(path) ?: nodes;
}

static bool is_directory(const struct node *node)
{
	return !node->text && !node->generate && !node->major;
}

static bool exists(const struct node *node)
{
	return !node->exists || node->exists();
}

static ssize_t read_node(struct file *file, void *data, size_t size)
{
	struct node_file *opened = CONTAINER_OF(file, struct node_file, file);

	if (!opened->text)
		return -EISDIR;
	size = strnlen(opened->text, size);
	memcpy(data, opened->text, size);
	opened->text += size;
	return (ssize_t)size;
}

/* What follows @prefix in @path, or NULL. Both are our own, and ASan's strcmp() is slow. */
UNCHECKED static const char *after(const char *path, const char *prefix)
{
	for (; *prefix; path++, prefix++)
		if (*path != *prefix)
			return NULL;
	return path;
}

static int list_node(struct file *file, unsigned int index, char *name, size_t size)
{
	const char *parent = CONTAINER_OF(file, struct node_file, file)->node->path;

	for (const struct node *node = table_of(parent); node->path; node++) {
		const char *rest = after(node->path, parent);

		if (!rest || *rest != '/' || strchr(rest + 1, '/'))
			continue;
		if (exists(node) && !index--) {
			name[0] = '\0';
			strncat(name, rest + 1, size - 1);
			return 0;
		}
	}
	return -ENOENT;
}

static const struct file_operations node_operations = {
	.read = read_node,
	.list = list_node,
};

/* Replaces the component after @prefix with @replacement, if it is @name; a NULL @name is any
 * number. */
static void generalise(char *path, const char *prefix, const char *name, const char *replacement)
{
	char *component = (char *)after(path, prefix);
	size_t length, new_length;

	if (!component)
		return;
	new_length = strlen(replacement);
	length = strcspn(component, "/");
	if (name ? strlen(name) != length || strncmp(component, name, length) != 0 :
		   !length || strspn(component, "0123456789") != length)
		return;
	memmove(component + new_length, component + length, strlen(component + length) + 1);
	memcpy(component, replacement, new_length); // NOLINT(bugprone-not-null-terminated-result)
}

static int find_node(int directory, const char *path, const struct node **result)
{
	char full[PATH_BYTES + sizeof("self")];
	size_t length = 0, given = strlen(path);

	if (path[0] != '/') {
		struct file *parent = file_lookup(directory);

		if (!parent || parent->operations != &node_operations)
			return directory == AT_FDCWD ? -ENOENT : -EBADF;
		length = stpcpy(full, CONTAINER_OF(parent, struct node_file, file)->node->path) -
			 full;
		full[length++] = '/';
	}
	if (length + given >= PATH_BYTES)
		return -ENOENT;
	memcpy(full + length, path, given + 1);
	length += given;
	if (length > 1 && full[length - 1] == '/')
		full[length - 1] = '\0';
	generalise(full, DEVICES, device_name(), "*");
	generalise(full, "/proc/", NULL, "self");

	for (const struct node *node = table_of(full); node->path; node++) {
		const char *rest = after(full, node->path);

		if (rest && !*rest && exists(node)) {
			*result = node;
			return 0;
		}
	}
	return -ENOENT;
}

static mode_t mode_of(const struct node *node)
{
	if (node->major)
		return S_IFCHR | 0666;
	return is_directory(node) ? S_IFDIR | 0755 : S_IFREG | 0444;
}

int filesystem_open(int directory, const char *path, int flags)
{
	const struct node *node;
	struct file *file;
	int error = find_node(directory, path, &node);

	if (error)
		return error;
	if (flags & O_DIRECTORY && !is_directory(node))
		return -ENOTDIR;
	if (node->open || node->open_minor) {
		file = node->open ? node->open() : node->open_minor(node->minor);
	} else if ((flags & O_ACCMODE) != O_RDONLY) {
		return -EACCES;
	} else {
		struct node_file *opened = POOL_NEW(struct node_file);

		opened->node = node;
		opened->text = node->generate ? node->generate() : node->text;
		file = file_init(&opened->file, &node_operations);
	}
	file->mode = mode_of(node);
	file->device = makedev(node->major, node->minor);
	return file_install(file);
}

int filesystem_stat(int fd, const char *path, struct stat *status)
{
	const struct file *file = file_lookup(fd);
	const struct node *node;
	int error;

	if (!path) {
		if (!file)
			return -EBADF;
		*status = (struct stat){ .st_mode = file->mode, .st_rdev = file->device };
		return 0;
	}
	error = find_node(fd, path, &node);
	if (!error)
		*status = (struct stat){ .st_mode = mode_of(node),
					 .st_rdev = makedev(node->major, node->minor) };
	return error;
}

int filesystem_read_link(const char *path, bool resolve, char *target, size_t size)
{
	const struct node *node;
	int error = find_node(AT_FDCWD, path, &node);
	const char *text;

	if (error)
		return error;
	text = node->link ?: resolve ? path : NULL;
	if (!text)
		return -EINVAL;
	size = strnlen(text, size);
	memcpy(target, text, size);
	return (int)size;
}

static void list_table(const struct node *node, void (*visit)(const char *path, const char *text))
{
	char path[PATH_BYTES];

	for (; node && node->path; node++) {
		const char *star = strchr(node->path, '*');

		if (!exists(node))
			continue;
		snprintf(path, sizeof(path), "%s%s%s", star ? DEVICES : node->path,
			 star ? device_name() : "", star ? star + 1 : "");
		visit(path, is_directory(node) ? NULL :
			    node->generate     ? node->generate() :
			    node->text	       ?:
						 "");
	}
}

void filesystem_list(void (*visit)(const char *path, const char *text))
{
	list_table(nodes, visit);
	for (unsigned int i = 0; i <= GPU_COUNT; i++)
		list_table(gpu_table(i), visit);
}
