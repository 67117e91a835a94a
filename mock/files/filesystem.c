#include "mock/files/filesystem.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/sysmacros.h>

#include "base/sanitizer.h"
#include "mock/drm/drm.h"

#define PATH_BYTES 256

/* A row of a table, and the RDMA device that it stands for if it is for each. */
struct place {
	const struct node *node;
	struct device *device;
};

struct node_file {
	struct file file;
	char *path; /* of a directory */
	const char *text;
};

static const struct node *table_of(const char *path)
{
	return gpu_nodes(path) ?: system_nodes;
}

static bool is_directory(const struct node *node)
{
	return !node->text && !node->generate && !node->major;
}

static bool exists(struct place place)
{
	return !(place.device && place.device->removed) && place.node->since <= kernel.release &&
	       (!place.node->exists || place.node->exists(place.device));
}

static const char *text_at(struct place place)
{
	return place.node->generate ? place.node->generate(place.device) : place.node->text;
}

static dev_t number_at(struct place place)
{
	return makedev(place.node->major,
		       place.node->minor + (place.device ? place.device->index : 0));
}

UNCHECKED static const char *find_mark(const char *path)
{
	while (*path && *path != *DEVICE_NAME && *path != *DEVICE_NODE && *path != *DEVICE_MINOR)
		path++;
	return *path ? path : NULL;
}

static const char *spell_mark(char mark, const struct device *device)
{
	static const char *const minors[] = { "192", "193" };

	static_assert(ARRAY_SIZE(minors) == MAX_DEVICES, "each device has a minor number");
	return mark == *DEVICE_NAME ? device->name :
	       mark == *DEVICE_NODE ? device->node :
				      minors[device->index];
}

/* Gives the path of @place, in @buffer if need be. */
static const char *spell(struct place place, char buffer[static PATH_BYTES])
{
	const char *path = place.node->path, *mark = find_mark(path);

	if (!mark || !place.device)
		return path;
	stpcpy(stpcpy(mempcpy(buffer, path, mark - path), spell_mark(*mark, place.device)),
	       mark + 1);
	return buffer;
}

/* Moves to the next place of a table; to its first, if @place has no node. False at the end. */
static bool advance(struct place *place, const struct node *table)
{
	if (place->device && ++place->device < &devices[device_count])
		return true;
	place->node = place->node ? place->node + 1 : table;
	place->device = place->node->path && find_mark(place->node->path) ? devices : NULL;
	return place->node->path;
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
	const char *parent = CONTAINER_OF(file, struct node_file, file)->path;
	char buffer[PATH_BYTES];

	for (struct place place = {}; parent && advance(&place, table_of(parent));) {
		const char *rest = after(spell(place, buffer), parent);

		if (!rest || *rest != '/' || strchr(rest + 1, '/'))
			continue;
		if (exists(place) && !index--) {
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

/* Makes /proc/NUMBER into /proc/self. */
static void name_own_process(char *path)
{
	char *number = (char *)after(path, "/proc/");
	size_t length = number ? strspn(number, "0123456789") : 0;

	if (!length || number[length] != '/')
		return;
	memmove(number + strlen("self"), number + length, strlen(number + length) + 1);
	memcpy(number, "self", strlen("self")); // NOLINT(bugprone-not-null-terminated-result)
}

/* Whether @path is that of @place's node. Sets the device that it names. */
UNCHECKED static bool matches(struct place *place, const char *path)
{
	const char *pattern = place->node->path;

	for (; *pattern && *pattern == *path; pattern++)
		path++;
	if (*pattern != *DEVICE_NAME && *pattern != *DEVICE_NODE && *pattern != *DEVICE_MINOR)
		return !*pattern && !*path && !find_mark(place->node->path);
	for_each_device(device) {
		const char *rest = after(path, spell_mark(*pattern, device));

		rest = rest ? after(rest, pattern + 1) : NULL;
		place->device = device;
		if (rest && !*rest)
			return true;
	}
	return false;
}

static int find_node(int directory, const char *path, struct place *result)
{
	char full[PATH_BYTES + sizeof("self")];
	size_t length = 0, given = strlen(path);

	if (path[0] != '/') {
		struct file *parent = file_lookup(directory);

		if (!parent || parent->operations != &node_operations)
			return directory == AT_FDCWD ? -ENOENT : -EBADF;
		if (!S_ISDIR(parent->mode))
			return -ENOTDIR;
		length = stpcpy(full, CONTAINER_OF(parent, struct node_file, file)->path) - full;
		full[length++] = '/';
	}
	if (length + given >= PATH_BYTES)
		return -ENOENT;
	memcpy(full + length, path, given + 1);
	length += given;
	if (length > 1 && full[length - 1] == '/')
		full[length - 1] = '\0';
	name_own_process(full);

	for (const struct node *node = table_of(full); node->path; node++) {
		*result = (struct place){ node };
		if (matches(result, full) && exists(*result))
			return 0;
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
	struct place place;
	struct file *file;
	int error = find_node(directory, path, &place);

	if (error)
		return error;
	if (flags & O_DIRECTORY && !is_directory(place.node))
		return -ENOTDIR;
	if (place.node->open || place.node->open_minor) {
		file = place.node->open ? place.node->open(place.device) :
					  place.node->open_minor(place.node->minor);
	} else if ((flags & O_ACCMODE) != O_RDONLY) {
		return -EACCES;
	} else {
		struct node_file *opened = POOL_NEW(struct node_file);
		char buffer[PATH_BYTES];
		const char *whole = spell(place, buffer);

		opened->text = text_at(place);
		if (!opened->text)
			opened->path =
				memcpy(pool_allocate(strlen(whole) + 1), whole, strlen(whole));
		file = file_init(&opened->file, &node_operations);
	}
	file->mode = mode_of(place.node);
	file->device = number_at(place);
	return file_install(file);
}

int filesystem_stat(int fd, const char *path, struct stat *status)
{
	const struct file *file = file_lookup(fd);
	struct place place;
	int error;

	if (!path) {
		if (!file)
			return -EBADF;
		*status = (struct stat){ .st_mode = file->mode, .st_rdev = file->device };
		return 0;
	}
	error = find_node(fd, path, &place);
	if (!error)
		*status = (struct stat){ .st_mode = mode_of(place.node),
					 .st_rdev = number_at(place) };
	return error;
}

int filesystem_read_link(const char *path, bool resolve, char *target, size_t size)
{
	struct place place;
	int error = find_node(AT_FDCWD, path, &place);
	const char *text;

	if (error)
		return error;
	text = place.node->link ?: resolve ? path : NULL;
	if (!text)
		return -EINVAL;
	size = strnlen(text, size);
	memcpy(target, text, size);
	return (int)size;
}

static void list_table(const struct node *table, void (*visit)(const char *path, const char *text))
{
	char buffer[PATH_BYTES];

	for (struct place place = {}; advance(&place, table);)
		if (exists(place))
			visit(spell(place, buffer), is_directory(place.node) ? NULL :
						    text_at(place)	     ?:
									       "");
}

void filesystem_list(void (*visit)(const char *path, const char *text))
{
	list_table(system_nodes, visit);
	for (unsigned int i = 0; i <= GPU_COUNT; i++)
		list_table(gpu_table(i), visit);
}
