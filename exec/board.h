/*
 * `verbsfuzz exec` has three parts: the command, the library that it preloads (client/), and the
 * kernel server (server/). Each run of a program is one *host*. The hosts that share a server are a
 * *fabric*.
 *
 * EXEC_FOLDER names a folder that the command has made for one host. In it are:
 *   board     this struct, which all three map
 *   records   a line of JSON for each thing that there is to tell; see records.h
 *   root/     the fake parts of /sys and /dev, as real files
 */
#ifndef EXEC_BOARD_H
#define EXEC_BOARD_H

#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "abi/drm.h"
#include "abi/settings.h"
#include "exec/incident.h"
#include "seam/fault.h"
#include "seam/netlink.h"

#define EXEC_FOLDER "VERBSFUZZ_EXEC"

struct board_device {
	struct netlink_device netlink; /* but for its two pointers */
	char name[24], node[16];
	atomic_bool removed;
};

struct exec_board {
	/* From the command */
	struct settings settings;
	bool one_gpu;
	enum gpu_driver gpu; /* if there is only one; GPU_NONE for none at all */
	struct fault faults[MAX_FAULTS];
	struct incident incidents[MAX_FAULTS];
	unsigned int fault_count, incident_count;
	bool lists_points, refuses_destroys, traces;
	struct sockaddr_un server; /* an abstract address, all of which counts */

	/* From the server. Points are numbered across all of the host's processes. */
	uint64_t host;
	struct board_device devices[MAX_DEVICES];
	unsigned int points[FAULT_KIND_COUNT], incident_points[INCIDENT_KIND_COUNT];
	unsigned int
		unchecked; /* processes that have used a device, and not been checked for leaks */
	bool ended_a_process; /* that would have waited for ever */

	/* From either */
	atomic_bool looked;  /* for a fake device */
	atomic_bool listens; /* on a socket or an rdma_cm id */
	atomic_int lost;     /* the errno of a write to the folder that failed */
};

#endif
