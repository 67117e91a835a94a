/* vgem: no hardware, and only dumb buffers. */
#include "mock/drm/drm.h"

const struct drm_driver drm_vgem = {
	.id = GPU_VGEM,
	.major = 1,
	.description = "Virtual GEM provider",
	.pitch_alignment = 1,
};
