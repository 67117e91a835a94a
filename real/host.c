#include "real/host.h"

#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "real/netlink.h"

#define MAX_PORTS 255
#define MAX_GIDS 256
#define NO_GID "0000:0000:0000:0000:0000:0000:0000:0000"
#define IPV4_GID "0000:0000:0000:0000:0000:ffff:"

static const char *sysfs(void)
{
	return getenv("SYSFS_PATH") ?: "/sys";
}

/* These three give text that lasts until their next call. */
PRINTF_LIKE(1, 2) static const char *print(const char *format, ...)
{
	static char text[PATH_MAX];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	return text;
}

static const char *first_line(const char *path)
{
	static char line[128];
	FILE *file = fopen(path, "re");

	if (!file || !fgets(line, sizeof(line), file))
		line[0] = '\0';
	if (file)
		fclose(file);
	line[strcspn(line, "\n")] = '\0';
	return line;
}

static const char *link_name(const char *path)
{
	static char target[PATH_MAX];

	return realpath(path, target) ? basename(target) : "";
}

static const char *port_attribute(const struct host_device *device, unsigned int port,
				  const char *name)
{
	return first_line(
		print("%s/class/infiniband/%s/ports/%u/%s", sysfs(), device->name, port, name));
}

static bool port_is_active(const struct host_device *device, unsigned int port)
{
	return strstr(port_attribute(device, port, "state"), ": ACTIVE");
}

static void read_device(struct host_device *device, const char *path)
{
	const char *description;

	snprintf(device->name, sizeof(device->name), "%s", first_line(print("%s/ibdev", path)));
	snprintf(device->node, sizeof(device->node), "/dev/infiniband/%s", basename(path));
	snprintf(device->driver, sizeof(device->driver), "%s",
		 link_name(print("%s/device/driver", path)));
	if (!fnmatch("*:??:??.?", link_name(print("%s/device", path)), 0))
		snprintf(device->bus_address, sizeof(device->bus_address), "%s",
			 link_name(print("%s/device", path)));
	/* A software device has no driver of its own in sysfs, or shows its network device's. */
	description = first_line(print("%s/class/infiniband/%s/node_desc", sysfs(), device->name));
	for (enum provider_id id = 0; id < PROVIDER_COUNT; id++)
		if (providers[id]->node_desc && !strcmp(description, providers[id]->node_desc))
			snprintf(device->driver, sizeof(device->driver), "%s", providers[id]->name);
	device->accessible = !access(device->node, R_OK | W_OK);
	for (unsigned int port = MAX_PORTS; port; port--)
		if (port_is_active(device, port))
			device->port = port;
}

static void read_gpu(struct host_gpu *gpu, const char *path)
{
	const char *driver = link_name(print("%s/device/driver", path));
	glob_t found = {};

	/* vgem is a bare device, which bears the driver's name. */
	if (!*driver || !strcmp(driver, "faux_driver"))
		driver = link_name(print("%s/device", path));
	snprintf(gpu->driver, sizeof(gpu->driver), "%s", driver);
	gpu->kind = gpu_driver_named(gpu->driver);
	gpu->card = (int)strtol(basename(path) + strlen("card"), NULL, 10);
	gpu->render = -1;
	if (!glob(print("%s/device/drm/renderD*", path), 0, NULL, &found))
		gpu->render =
			(int)strtol(basename(found.gl_pathv[0]) + strlen("renderD"), NULL, 10);
	globfree(&found);
	gpu->accessible = !access(gpu->render < 0 ? print("/dev/dri/card%d", gpu->card) :
						    print("/dev/dri/renderD%d", gpu->render),
				  R_OK | W_OK);
}

void host_survey(struct host *host)
{
	struct utsname system = {};
	glob_t found = {};

	memset(host, 0, sizeof(*host));
	uname(&system);
	snprintf(host->release, sizeof(host->release), "%s", system.release);
	glob(print("%s/class/infiniband_verbs/uverbs*", sysfs()), 0, NULL, &found);
	for (size_t i = 0; i < MIN(found.gl_pathc, MAX_HOST_DEVICES); i++)
		read_device(&host->devices[host->device_count++], found.gl_pathv[i]);
	globfree(&found);
	glob(print("%s/class/drm/card*", sysfs()), 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc && host->gpu_count < MAX_HOST_DEVICES; i++)
		if (!strchr(basename(found.gl_pathv[i]), '-')) /* a connector */
			read_gpu(&host->gpus[host->gpu_count++], found.gl_pathv[i]);
	globfree(&found);
}

static bool runs(const struct provider *provider, const struct host_device *device)
{
	const char *const *parents = provider->parent_drivers;

	for (size_t i = 0; i < ARRAY_SIZE(provider->parent_drivers) && parents[i]; i++)
		if (strstr(device->driver, parents[i]) == device->driver)
			return true;
	return provider->node_desc && !strcmp(device->driver, provider->name);
}

enum provider_id host_provider(const struct host_device *device)
{
	enum provider_id id = 0;

	while (id < PROVIDER_COUNT && !runs(providers[id], device))
		id++;
	return id;
}

static int device_rank(const struct host_device *device)
{
	return device ? 1 + 2 * device->accessible + !!device->port : 0;
}

static const char *choose_device(struct choice *choice, const struct selection *selection)
{
	for (size_t i = 0; i < choice->host.device_count; i++) {
		const struct host_device *device = &choice->host.devices[i];

		if (selection->device ? !strcmp(selection->device, device->name) :
					device_rank(device) > device_rank(choice->device))
			choice->device = device;
	}
	if (!choice->device && selection->device)
		return print("there is no RDMA device '%s'; 'verbsfuzz doctor' lists them",
			     selection->device);
	if (!choice->device && !selection->gpu)
		return "this host has no RDMA device; --backend vm runs a real kernel without one";
	if (choice->device && !choice->device->accessible)
		return print("%s is missing or may not be opened; 'verbsfuzz doctor' says more",
			     choice->device->node);
	return NULL;
}

/* 0 for an empty entry. RoCE v2 over IPv4 is the likeliest to loop back. */
static int gid_rank(const struct choice *choice, unsigned int index)
{
	char name[40];
	const char *gid;
	int rank;

	snprintf(name, sizeof(name), "gids/%u", index);
	gid = port_attribute(choice->device, choice->port, name);
	if (!*gid || !strcmp(gid, NO_GID))
		return 0;
	rank = 1 + !strncmp(gid, IPV4_GID, strlen(IPV4_GID));
	snprintf(name, sizeof(name), "gid_attrs/types/%u", index);
	return rank + 2 * !strcmp(port_attribute(choice->device, choice->port, name), "RoCE v2");
}

static const char *choose_port(struct choice *choice, const struct selection *selection)
{
	if (!choice->device)
		return NULL;
	choice->port = selection->port < 0 ? choice->device->port : (unsigned int)selection->port;
	if (!choice->port)
		return NULL;
	if (!port_is_active(choice->device, choice->port))
		return print("%s has no active port %u", choice->device->name, choice->port);
	if (selection->gid_index >= 0) {
		choice->gid_index = selection->gid_index;
		return gid_rank(choice, choice->gid_index) ?
			       NULL :
			       print("port %u of %s has no GID %u", choice->port,
				     choice->device->name, choice->gid_index);
	}
	for (unsigned int index = 1; index < MAX_GIDS; index++)
		if (gid_rank(choice, index) > gid_rank(choice, choice->gid_index))
			choice->gid_index = index;
	return NULL;
}

static bool gpu_is_named(const struct host_gpu *gpu, const char *name)
{
	return !strcmp(basename(name), print("card%d", gpu->card)) ||
	       !strcmp(basename(name), print("renderD%d", gpu->render)) ||
	       !strcasecmp(name, gpu->driver);
}

static const char *choose_gpus(struct choice *choice, const char *name)
{
	struct host *host = &choice->host;
	size_t kept = 0;
	int length = 0;

	choice->cuda = name ? -1 : 0;
	if (name && (!strcmp(name, "cuda") ||
		     // NOLINTNEXTLINE(cert-err34-c)
		     (sscanf(name, "cuda:%3u%n", &choice->cuda, &length) == 1 && !name[length]))) {
		choice->cuda = MAX(choice->cuda, 0);
		choice->cuda_for_heap = true;
	}
	for (size_t i = 0; i < host->gpu_count; i++)
		if (host->gpus[i].accessible && host->gpus[i].kind != GPU_OTHER &&
		    (!name || gpu_is_named(&host->gpus[i], name)))
			host->gpus[kept++] = host->gpus[i];
	host->gpu_count = kept;
	if (kept || !name || choice->cuda_for_heap || !strcmp(name, "none"))
		return NULL;
	return print("there is no GPU '%s' that can be used; 'verbsfuzz doctor' lists them", name);
}

/* The newest release in the settings' list that is no newer than the host's. */
static void describe_machine(struct choice *choice)
{
	struct settings *machine = &choice->machine;
	char *minor;
	unsigned long major = strtoul(choice->host.release, &minor, 10);
	unsigned long release = RELEASE(major, strtoul(minor + !!*minor, NULL, 10));

	for (uint64_t id = 0; id <= setting_maximum(SETTING_KERNEL); id++) {
		settings_set(machine, SETTING_KERNEL, id);
		if (settings_release(machine) <= release)
			break;
	}
	settings_set(machine, SETTING_PROVIDER,
		     choice->device ? host_provider(choice->device) : PROVIDER_COUNT);
	settings_set(machine, SETTING_COPY_ON_FORK, kernel_copies_on_fork());
	/* It is not known, so no length is sure to be too much. */
	settings_set(machine, SETTING_DEVICE_MEMORY, UINT64_MAX);
}

static const char *node_attribute(const struct host_device *device, const char *name)
{
	return first_line(
		print("%s/class/infiniband_verbs/%s/%s", sysfs(), basename(device->node), name));
}

/* The instrumented libibverbs has no libnl, so sysfs must tell what netlink would. */
static void describe_to_netlink(struct netlink_device *netlink, const struct host_device *device)
{
	const struct provider *provider = providers[host_provider(device)];
	const char *guid;
	char *rest;

	netlink->driver_id = provider->driver_id;
	netlink->name = device->name;
	netlink->node = basename(device->node);
	netlink->abi_version = strtoul(node_attribute(device, "abi_version"), NULL, 10);
	netlink->major = strtoul(node_attribute(device, "dev"), &rest, 10);
	netlink->minor = strtoul(rest + !!*rest, NULL, 10);
	netlink->node_type = strtoul(
		first_line(print("%s/class/infiniband/%s/node_type", sysfs(), device->name)), NULL,
		10);
	guid = first_line(print("%s/class/infiniband/%s/node_guid", sysfs(), device->name));
	for (; *guid; guid = rest + !!*rest)
		netlink->guid = netlink->guid << 16 | strtoul(guid, &rest, 16);
}

const char *host_choose(struct choice *choice, const struct selection *selection)
{
	const char *problem;

	memset(choice, 0, sizeof(*choice));
	host_survey(&choice->host);
	problem = choose_device(choice, selection);
	problem = problem ?: choose_port(choice, selection);
	problem = problem ?: choose_gpus(choice, selection->gpu);
	describe_machine(choice);
	if (choice->device && !problem)
		describe_to_netlink(&choice->netlink, choice->device);
	choice->risky = selection->risky;
	return problem;
}
