/*
 * The ioctls of DRM, dma-buf and the dma-buf exporters. Each takes one struct, so a table can say
 * where the handle or the descriptor lies that it makes or destroys.
 */
#ifndef ABI_DRM_H
#define ABI_DRM_H

#include "abi/event.h"

/* The order is part of the binary format. */
enum gpu_driver {
	GPU_NONE,
	GPU_AMDGPU,
	GPU_I915,
	GPU_RADEON,
	GPU_VGEM,
	GPU_OTHER,
};

enum buffer_effect {
	EFFECT_NONE,
	EFFECT_MAKES_HANDLE,
	EFFECT_DESTROYS_HANDLE,
	EFFECT_MAKES_DESCRIPTOR,
	EFFECT_RETURNS_DESCRIPTOR,
};

struct buffer_ioctl {
	const char *name;
	unsigned long number;
	enum gpu_driver driver; /* GPU_NONE for any file */
	bool allocates;		/* so it can fail with ENOMEM */
	enum buffer_effect effect;
	size_t place; /* of the handle or the descriptor */
};

/* NULL if no table has it. A driver's own numbers mean something else to each driver. */
const struct buffer_ioctl *buffer_ioctl_find(enum gpu_driver driver, unsigned long number);
uint32_t buffer_ioctl_value(const struct buffer_ioctl *ioctl, const void *argument);
/* Whether it asks for O_CLOEXEC on the descriptor that it makes. */
bool buffer_ioctl_closes_on_exec(const struct buffer_ioctl *ioctl, const void *argument);
/* What it has done, if it gave @result, which is not negative. */
void buffer_ioctl_event(const struct buffer_ioctl *ioctl, const void *argument, int result,
			struct event *event);

const char *gpu_driver_name(enum gpu_driver driver);
enum gpu_driver gpu_driver_named(const char *name);

#endif
