/* An open GPU, which raw GEM calls and libdrm's buffer managers start from. */
#ifndef FUZZ_OPS_GPU_H
#define FUZZ_OPS_GPU_H

#include <fcntl.h>

#include <xf86drm.h>

#include "fuzz/ops/mapping.h"

/* The state of a GPU's resource. */
struct gpu {
	enum gpu_driver driver;
	unsigned int nth;
	bool is_card;
	enum kind user; /* who manages its handles */
};

/* A value holds the driver in its low byte, and which of its GPUs above that. */
extern const struct constant gpu_names[];
#define GPU_DRIVER CHOICE("driver", 16, gpu_names, GPU_AMDGPU)

/* The minor number for the call's "driver"; negative if the call is to be skipped. It is $.minor.
 */
int gpu_minor(struct step *step, bool render);

static inline struct gpu *gpu_of(const struct object *gpu)
{
	return gpu->resource->state;
}

/*
 * A re-import gives an uncounted handle, so two managers of one open file would close each
 * other's. The first to use a GPU keeps it. False if the call is to be skipped.
 */
bool gpu_claim(struct step *step, const struct object *gpu, enum kind user);

#endif
