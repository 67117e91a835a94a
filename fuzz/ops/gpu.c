/* libdrm's calls on a device. */
#include "fuzz/ops/gpu.h"

#include <stdlib.h>

#include "fuzz/executor/executor.h"
#include "seam/libc/libc.h"
#include "seam/state/pool.h"

KIND(GPU, .noun = "GPU", .prefix = "gpu", .c_type = "int ");

#define MAX_GPUS 16

const struct constant gpu_names[] = {
	{ "AMDGPU", GPU_AMDGPU },
	{ "I915", GPU_I915 },
	{ "RADEON", GPU_RADEON },
	{ "VGEM", GPU_VGEM },
	{ "SECOND_AMDGPU", 0x100 | GPU_AMDGPU },
	{},
};

int gpu_minor(struct step *step, bool render)
{
	uint64_t driver = number(step, "driver") & 0xff;
	int minor =
		driver > GPU_NONE && driver < GPU_OTHER && !(execution.hidden_gpus & BIT(driver)) ?
			seam.backend->find_gpu(driver, number(step, "driver") >> 8, render) :
			-ENODEV;

	if (!skip_if(step, minor < 0, "there is no such GPU"))
		SAY("int $.minor = find_gpu(\"%s\", %s, %s);", gpu_driver_name(driver),
		    c_number(number(step, "driver") >> 8),
		    render ? "DRM_NODE_RENDER" : "DRM_NODE_PRIMARY");
	return minor;
}

bool gpu_claim(struct step *step, const struct object *gpu, enum kind user)
{
	enum kind earlier = gpu_of(gpu)->user;

	/* Only libdrm_amdgpu knows that two of its users share a device. */
	if (skip_if(step, earlier && (earlier != user || user == KIND_RADEON),
		    "something else manages this file's GEM handles"))
		return false;
	gpu_of(gpu)->user = user;
	return true;
}

static void open_gpu(struct step *step)
{
	bool is_card = number(step, "node");
	int minor = gpu_minor(step, !is_card), fd;
	char path[32];

	if (minor < 0)
		return;
	if (is_card)
		SAY_CALL("open_card($.minor)");
	/* libdrm opens a card only by a search that may make device nodes. */
	snprintf(path, sizeof(path), "/dev/dri/card%d", minor);
	fd = is_card ? seam_open(AT_FDCWD, path, O_RDWR | O_CLOEXEC) :
		       CALL(step, drmOpenRender(minor));
	step->error = -fd;
	if (!made_descriptor(step, fd))
		return;
	step->result->resource->state = POOL_NEW(struct gpu);
	*gpu_of(step->result) =
		(struct gpu){ number(step, "driver") & 0xff, number(step, "driver") >> 8, is_card };
}

OP(open_gpu, .number = 82,
   .summary = "open a GPU's render node with drmOpenRender(), or its card node",
   .areas = AREA_BUFFERS, .makes = KIND_GPU, .convention = RETURNS_STATUS,
   .arguments = { GPU_DRIVER, CHOICE("node", 1, CONSTANTS({ "RENDER", 0 }, { "CARD", 1 }), 0) },
   .source = "drmOpenRender($.minor)", .run = open_gpu);

static void close_gpu(struct step *step)
{
	struct descriptor *descriptor = descriptor_find(object(step, "gpu")->fd);

	descriptor->of_caller = false;
	returned_negative(step, CALL(step, drmClose(descriptor->fd)));
	verify(!descriptor->open, "state of the descriptor");
}

OP(drmClose, .number = 83, .summary = "close a GPU", .areas = AREA_BUFFERS,
   .convention = RETURNS_STATUS, .arguments = { OBJECT("gpu", GPU, USE_ENDS) },
   .source = "drmClose($gpu)", .run = close_gpu);

/* The harness frees what the library returns as the library, which allocated it. */
static int give_back(void *block)
{
	seam_free(block, 0);
	return 0;
}

static int free_version(drmVersionPtr version)
{
	drmFreeVersion(version);
	return 0;
}

static void get_version(struct step *step)
{
	const struct object *gpu = object(step, "gpu");
	drmVersionPtr version = CALL(step, drmGetVersion(gpu->fd));

	if (!returned(step, version ? 0 : step->error ?: EINVAL))
		return;
	verify_as(version->name && version->date && version->desc &&
			  !strcmp(version->name, gpu_driver_name(gpu_of(gpu)->driver)),
		  "version", "!$.version->name || !$.version->date || !$.version->desc");
	CALL_UNFAULTED(free_version(version));
}

OP(drmGetVersion, .number = 110,
   .summary = "ask for the driver's name and version, and free the answer", .areas = AREA_DRM,
   .convention = RETURNS_STATUS, .arguments = { OBJECT("gpu", GPU, 0) },
   .source = "drmVersionPtr $.version;\n"
	     ">!($.version = drmGetVersion($gpu))\n"
	     "drmFreeVersion($.version);",
   .run = get_version);

static void get_capability(struct step *step)
{
	uint64_t capability = number(step, "capability"), value = 0;

	unsure_if(step, capability != DRM_CAP_PRIME);
	if (returned_negative(step,
			      CALL(step, drmGetCap(object(step, "gpu")->fd, capability, &value))))
		verify(capability != DRM_CAP_PRIME || value & DRM_PRIME_CAP_EXPORT, "capability");
}

OP(drmGetCap, .number = 111, .summary = "ask for a capability", .areas = AREA_DRM,
   .convention = RETURNS_STATUS,
   .arguments = { OBJECT("gpu", GPU, 0), CHOICE("capability", 8,
						CONSTANTS({ "PRIME", DRM_CAP_PRIME },
							  { "DUMB_BUFFER", DRM_CAP_DUMB_BUFFER }),
						DRM_CAP_PRIME) },
   .source = "drmGetCap($gpu, $capability{DRM_CAP_}, &(uint64_t){ 0 })", .run = get_capability);

static void get_name(struct step *step)
{
	char *name = CALL(step, drmGetDeviceNameFromFd2(object(step, "gpu")->fd));

	if (!returned(step, name ? 0 : step->error ?: EINVAL))
		return;
	verify(!strstr(name, "card") == !gpu_of(object(step, "gpu"))->is_card, "name");
	CALL_UNFAULTED(give_back(name));
}

OP(drmGetDeviceNameFromFd2, .number = 112, .summary = "ask for a node's path, and free the answer",
   .areas = AREA_DRM, .convention = RETURNS_STATUS, .arguments = { OBJECT("gpu", GPU, 0) },
   .source = "char *$.name;\n"
	     ">!($.name = drmGetDeviceNameFromFd2($gpu))\n"
	     "free($.name);",
   .run = get_name);

static int free_devices(drmDevicePtr *devices, int count)
{
	drmFreeDevices(devices, count);
	return 0;
}

#define DEVICE_FLAGS \
	FLAGS("flags", 32, CONSTANTS({ "GET_PCI_REVISION", DRM_DEVICE_GET_PCI_REVISION }), 0)

static void get_device(struct step *step)
{
	drmDevicePtr device = NULL;

	invalid_if(step, number(step, "flags") & ~DRM_DEVICE_GET_PCI_REVISION, "a flag is unknown");
	if (!returned_negative(step, CALL(step, drmGetDevice2(object(step, "gpu")->fd,
							      number(step, "flags"), &device))))
		return;
	verify(device && device->available_nodes, "device");
	CALL_UNFAULTED(free_devices(&device, 1));
}

OP(drmGetDevice2, .number = 113, .summary = "describe a GPU from sysfs, and free the answer",
   .areas = AREA_DRM, .convention = RETURNS_STATUS,
   .arguments = { OBJECT("gpu", GPU, 0), DEVICE_FLAGS },
   .source = "drmDevicePtr $.device;\n"
	     ">drmGetDevice2($gpu, $flags{DRM_DEVICE_}, &$.device)\n"
	     "drmFreeDevice(&$.device);",
   .run = get_device);

static void get_devices(struct step *step)
{
	drmDevicePtr devices[MAX_GPUS];
	int room = (int)number(step, "room");
	int count = CALL(step, drmGetDevices2(number(step, "flags"), room ? devices : NULL, room));

	invalid_if(step, number(step, "flags") & ~DRM_DEVICE_GET_PCI_REVISION, "a flag is unknown");
	if (!returned_negative(step, count) || !room)
		return;
	verify(count <= room, "count");
	CALL_UNFAULTED(free_devices(devices, count));
}

OP(drmGetDevices2, .number = 114,
   .summary = "list the GPUs, and free the list; with no room, only count them", .areas = AREA_DRM,
   .convention = RETURNS_STATUS, .arguments = { NUMBER("room", 4, 15), DEVICE_FLAGS },
   .source = "drmDevicePtr $.devices[16] = { NULL };\n"
	     ">(drmGetDevices2($flags{DRM_DEVICE_}, $room ? $.devices : NULL, $room) < 0)\n"
	     "drmFreeDevices($.devices, 16);",
   .run = get_devices);
