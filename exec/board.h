/*
 * How `verbsfuzz exec` and the preloaded library talk.
 *
 * EXEC_FOLDER names a folder that the command has made for one run. In it are:
 *   board     this struct, which every process of the run maps
 *   records   a line of JSON for each thing that a process has to tell; "record" says what kind
 *   root/     the fake parts of /sys and /dev, as real files; the first process to look writes them
 */
#ifndef EXEC_BOARD_H
#define EXEC_BOARD_H

#include <stdatomic.h>

#include "abi/drm.h"
#include "abi/settings.h"
#include "seam/fault.h"

#define EXEC_FOLDER "VERBSFUZZ_EXEC"

struct exec_board {
	struct settings settings;
	bool one_gpu;
	enum gpu_driver gpu; /* if there is only one; GPU_NONE for none at all */
	struct fault faults[MAX_FAULTS];
	unsigned int fault_count;
	bool lists_points, reports_crashes, traces;

	/* Kept by the processes. Fault points are numbered across all of them. */
	atomic_uint points[FAULT_KIND_COUNT];
	atomic_uint processes;
	atomic_bool looked;    /* for a fake device */
	atomic_uint unchecked; /* processes that have used one, and not been checked for leaks */
	atomic_int lost;       /* the errno of a write to the folder that failed */
};

#endif
