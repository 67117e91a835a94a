/* What this machine has, going by sysfs, and which of it a run uses. Nothing here opens a device.
 */
#ifndef REAL_HOST_H
#define REAL_HOST_H

#include "abi/drm.h"
#include "abi/settings.h"
#include "seam/netlink.h"

#define MAX_HOST_DEVICES 64

struct host_device {
	char name[64];
	char driver[64];
	char node[96];
	char bus_address[32]; /* such as 0000:3b:00.0; empty for a software device */
	bool accessible;
	unsigned int port; /* the first that is active, or 0 */
};

struct host_gpu {
	char driver[64];
	enum gpu_driver kind;
	int card, render; /* minor numbers; -1 if there is no such node */
	bool accessible;
};

struct host {
	char release[72];
	size_t device_count, gpu_count;
	struct host_device devices[MAX_HOST_DEVICES];
	struct host_gpu gpus[MAX_HOST_DEVICES];
};

/* What the user asked for. NULL, or a negative number, leaves it to host_choose(). */
struct selection {
	const char *device, *gpu;
	int port, gid_index;
	bool risky;
};

struct choice {
	struct host host;		  /* with only the GPUs that may be used */
	const struct host_device *device; /* NULL in a run on a GPU alone */
	unsigned int port, gid_index;	  /* port 0: none is active, so there is no traffic */
	int cuda;	    /* the ordinal of the NVIDIA GPU; -1 if it is not to be used */
	bool cuda_for_heap; /* it stands in for the dma-heap */
	bool risky;	    /* hazards (hazard.h) may reach the kernel */
	struct netlink_device netlink;
	struct settings machine;
};

/* $SYSFS_PATH moves sysfs, as it does for libibverbs. */
void host_survey(struct host *host);
/* Returns NULL, or why the selection cannot be met. */
const char *host_choose(struct choice *choice, const struct selection *selection);
/* PROVIDER_COUNT for a driver that the mock has no model of. */
enum provider_id host_provider(const struct host_device *device);

#endif
