/* What lies in /sys, /dev and /proc, but for the GPUs' own tables. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "mock/cm/cm.h"
#include "mock/files/filesystem.h"
#include "mock/uverbs/uverbs.h"

#define VERBS "/sys/class/infiniband_verbs"
#define DEVICE "/sys/class/infiniband/" DEVICE_NAME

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

static ssize_t discard(struct file *file, const void *data, size_t size,
		       struct uverbs_request *request)
{
	(void)file, (void)data, (void)request;
	return (ssize_t)size;
}

static struct file *open_null(struct device *device)
{
	static const struct file_operations operations = { .write = discard };

	(void)device;
	return file_init(POOL_NEW(struct file), &operations);
}

static struct file *open_heap(struct device *device)
{
	(void)device;
	return dma_heap_open();
}

static struct file *open_udmabuf(struct device *device)
{
	(void)device;
	return udmabuf_open();
}

static bool has_shared_heap(const struct device *device)
{
	(void)device;
	return configured(SETTING_CC_HEAP);
}

static bool has_smaps(const struct device *device)
{
	(void)device;
	return caller->memory->smaps;
}

static const char *smaps(const struct device *device)
{
	(void)device;
	return caller->memory->smaps();
}

static const char *huge_page_count(const struct device *device)
{
	(void)device;
	return line_of("%" PRIu64 "\n", configured(SETTING_HUGE_PAGES));
}

static const char *name(const struct device *device)
{
	return device->name;
}

static const char *numbers(const struct device *device)
{
	return line_of("%u:%u\n", UVERBS_MAJOR, FIRST_UVERBS_MINOR + device->index);
}

static const char *driver_abi(const struct device *device)
{
	return line_of("%u\n", device->hardware.abi_version);
}

static const char *node_type(const struct device *device)
{
	static const char *const names[] = {
		[1] = "1: CA\n", [4] = "4: RNIC\n", [7] = "7: unspecified\n"
	};

	return names[device_node_type(device)];
}

static bool is_on_pci(const struct device *device)
{
	return device->hardware.vendor;
}

static bool has_pkeys(const struct device *device)
{
	return device->hardware.link != LINK_IWARP;
}

static bool is_on_roce_network(const struct device *device)
{
	return network && device->hardware.link == LINK_ROCE;
}

static const char *modalias(const struct device *device)
{
	return line_of("pci:v%08Xd%08Xsv%08Xsd00000000bc02sc07i00\n", device->hardware.vendor,
		       device->hardware.device, device->hardware.vendor);
}

#define GROUPS "%04hx:%04hx:%04hx:%04hx"
#define GROUPS_OF(value)                                                                 \
	(uint16_t)((value) >> 48), (uint16_t)((value) >> 32), (uint16_t)((value) >> 16), \
		(uint16_t)(value)

static const char *guid(const struct device *device)
{
	return line_of(GROUPS "\n", GROUPS_OF(device->guid));
}

/* An entry of the table that is not in use. */
#define NO_GID(index)                                                       \
	{                                                                   \
		DEVICE "/ports/1/gids/" #index,                             \
			.text = "0000:0000:0000:0000:0000:0000:0000:0000\n" \
	}

static const char *first_gid(const struct device *device)
{
	return line_of(GROUPS ":" GROUPS "\n", GROUPS_OF(device->gid[0]),
		       GROUPS_OF(device->gid[1]));
}

const struct node system_nodes[] = {
	{ .path = VERBS },
	{ VERBS "/abi_version", .text = "6\n" },
	{ .path = VERBS "/" DEVICE_NODE },
	{ VERBS "/" DEVICE_NODE "/ibdev", .generate = name },
	{ VERBS "/" DEVICE_NODE "/dev", .generate = numbers },
	{ VERBS "/" DEVICE_NODE "/abi_version", .generate = driver_abi },
	{ .path = DEVICE },
	{ DEVICE "/node_type", .generate = node_type },
	{ DEVICE "/node_guid", .generate = guid },
	{ DEVICE "/device/modalias", is_on_pci, .generate = modalias },
	{ "/dev/infiniband/" DEVICE_NODE, .open = uverbs_open, .major = UVERBS_MAJOR,
	  .minor = FIRST_UVERBS_MINOR },
	{ "/dev/char/231:" DEVICE_MINOR, .open = uverbs_open, .major = UVERBS_MAJOR,
	  .minor = FIRST_UVERBS_MINOR },
	{ .path = "/dev/char" },
	{ "/dev/null", .open = open_null, .major = 1, .minor = 3 },
	{ "/dev/dma_heap/system", .since = RELEASE(5, 6), .open = open_heap, .major = 249 },
	{ "/dev/dma_heap/system_cc_shared", has_shared_heap, RELEASE(7, 2), .open = open_heap,
	  .major = 249, .minor = 1 },
	{ "/proc/cpuinfo", .text = "processor\t: 0\ncpu family\t: 25\nmodel\t\t: 1\n" },
	{ "/proc/self/smaps", has_smaps, .generate = smaps },
	{ DEVICE "/ports/1/gids/0", .generate = first_gid },
	NO_GID(1),
	NO_GID(2),
	NO_GID(3),
	NO_GID(4),
	NO_GID(5),
	NO_GID(6),
	NO_GID(7),
	{ DEVICE "/ports/1/pkeys/0", has_pkeys, .text = "0xffff\n" },
	{ "/dev/udmabuf", .since = RELEASE(4, 20), .open = open_udmabuf, .major = 10,
	  .minor = 124 },
	/* Only other programs read these. */
	{ HUGE_PAGE_COUNT, .generate = huge_page_count },
	{ DEVICE "/board_id", .text = "verbsfuzz\n" },
	{ CM_NODE, .open = cm_open, .major = CM_MAJOR, .minor = CM_MINOR },
	{ "/sys/class/misc/rdma_cm/abi_version", .text = "4\n" },
	{ DEVICE "/ports/1/gid_attrs/types/0", is_on_roce_network, .text = "RoCE v2\n" },
	{ DEVICE "/ports/1/gid_attrs/ndevs/0", is_on_roce_network, .text = "lo\n" },
	{ DEVICE "/fw_ver", .text = "28.40.1000\n" },
	{},
};
